import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '@tg/testing';
import { WORKSPACE } from './tg.js';

const run = promisify(execFile);

/** Packs the workspace, installs the tarball into a temporary prefix and returns the path of its `tg`. */
export async function installFromTarball(): Promise<string> {
  const [packed, prefix] = [temporaryFolder(), temporaryFolder()];
  // Building again would replace the bundle under the other suites.
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', packed], { cwd: WORKSPACE });
  const tarballs = readdirSync(packed).map((name) => join(packed, name));
  await run('npm', ['install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', ...tarballs], {
    cwd: packed,
  });
  return join(prefix, 'bin/tg');
}
