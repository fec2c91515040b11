import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestorsOf, type CommandLimits, type Repository, runCommand } from '@tg/core';
import { RunnerError } from '../errors.js';
import { prefixOf } from '../toolchain.js';

/** The interpreter of the nearest `.venv` or `venv`, else of the active environment. */
export function virtualEnvPython({ root, env }: Repository, cwd: string): string | undefined {
  const local = [cwd, ...ancestorsOf(cwd)].flatMap((folder) =>
    ['.venv', 'venv'].map((name) => join(root, folder, name)),
  );
  const active = env['VIRTUAL_ENV'] ? [env['VIRTUAL_ENV']] : [];
  return [...local, ...active].map((folder) => join(folder, 'bin', 'python')).find((program) => existsSync(program));
}

/** The project's interpreter by absolute path, and the folders that it reads. */
export async function findPython(repository: Repository, cwd: string, limits: CommandLimits) {
  const program = virtualEnvPython(repository, cwd) ?? (await pythonOnPath(repository, limits));
  return { program, readOnly: pythonFolders(program, repository) };
}

/** The environment around an interpreter, and the installation that it links to. */
export function pythonFolders(program: string, repository: Repository): string[] {
  const real = realpathSync(program);
  const isInstallation = existsSync(join(dirname(dirname(real)), 'lib'));
  return [...new Set([prefixOf(program, repository), isInstallation ? prefixOf(real, repository) : real])];
}

/** Asks `python3` where it is, since it may be a version manager's shim. -I and -S keep project code out. */
async function pythonOnPath({ root, env }: Repository, limits: CommandLimits): Promise<string> {
  const argv = ['python3', '-I', '-S', '-c', 'import sys; print(sys.executable)'];
  const probeLimits = { timeoutMs: 30_000, maxOutputBytes: 2 ** 16, signal: limits.signal };
  const { exitCode, outputTail } = await runCommand({ argv, cwd: root, env }, probeLimits);
  const program = outputTail.trim().split('\n').at(-1) ?? '';
  if (exitCode === 0 && existsSync(program)) return program;
  throw new RunnerError(
    'runner_missing',
    `Python 3 did not start (${outputTail.trim()}). Install it, and pytest in a .venv.`,
  );
}
