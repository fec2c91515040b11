import { type Command, type CommandLimits, type CommandResult, type Environment, runCommand } from '@tg/core';
import { EvidenceError } from '../errors.js';
import { reachableSecrets, refuseBroadMounts } from './exposure.js';
import { layoutRefusal, type SandboxLayout } from './layout.js';
import { mountArguments } from './mount-arguments.js';
import { clearMountPoints } from './mount-points.js';
import { planMounts } from './plan.js';

/** Never looked up: npx puts the project's own programs first on PATH, and this one runs beside the key. */
export const BWRAP = '/usr/bin/bwrap';
const MAX_BWRAP_ARGUMENTS = 9000;
const HOME = '/home/sandbox';

// --unshare-all only tries for a user namespace, and root keeps its capabilities unless they are dropped.
const ISOLATION = ['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--new-session', '--die-with-parent'];
const FRESH_FOLDERS = ['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--tmpfs', HOME];
// Root needs no capability to write the kernel's settings under /proc/sys.
const SEALS = ['--remount-ro', '/proc', '--remount-ro', '/'];

/** Runs a command that sees only `layout`, and has `command.env` with a fresh HOME and TMPDIR. */
export async function runSandboxed(
  command: Command,
  limits: CommandLimits,
  layout: SandboxLayout,
): Promise<CommandResult> {
  const mounts = planMounts(layout);
  refuseBroadMounts(mounts, command.env);
  refuseReachableSecrets(layout);
  const args = [
    ...ISOLATION,
    ...FRESH_FOLDERS,
    ...mountArguments(mounts, layout),
    ...SEALS,
    ...environmentArguments({ ...command.env, HOME, TMPDIR: '/tmp' }),
    '--chdir',
    command.cwd,
    '--',
    ...command.argv,
  ];
  if (args.length >= MAX_BWRAP_ARGUMENTS) {
    const problem = `it needs ${args.length} arguments, and bubblewrap takes ${MAX_BWRAP_ARGUMENTS}`;
    throw layoutRefusal('this layout', problem);
  }
  clearMountPoints(mounts);
  // bwrap's own environment can be read inside, at /proc/1/environ.
  const result = await runCommand({ argv: [BWRAP, ...args], cwd: '/', env: {} }, limits);
  return isSetupFailure(result) ? { ...result, outcome: 'not_started', exitCode: null } : result;
}

function refuseReachableSecrets(layout: SandboxLayout): void {
  const reachable = reachableSecrets(layout);
  if (reachable.length === 0) return;
  throw new EvidenceError('secret_reachable', `A command in the sandbox could read ${reachable.join(', ')}.`, {
    hint: 'Keep keys outside the checkout, its dependencies and its toolchains, with no hard links.',
  });
}

function environmentArguments(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : ['--setenv', name, value]));
}

/** bwrap reports its own failure as exit 1 with one line, which must not be taken for a red test. */
function isSetupFailure({ exitCode, outputTail }: CommandResult): boolean {
  return exitCode === 1 && /^bwrap: .*\n?$/.test(outputTail);
}
