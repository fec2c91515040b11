import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Tree } from '@tg/core';
import { readTexts } from '../projects.js';
import { existing } from '../toolchain.js';

/**
 * The `bin/PROGRAM` that a wrapper script has downloaded into `dists`, for the version that `properties` names.
 * The script itself is project code, and would download it again.
 */
export async function wrappedProgram(
  tree: Tree,
  properties: string,
  dists: string,
  program: string,
): Promise<string | undefined> {
  const [text = ''] = (await readTexts(tree, [properties])).values();
  const [, archive, name] = /^distributionUrl\s*=.*\/((\w[\w.-]*)-(?:bin|all))\.(?:zip|tar\.gz)\s*$/m.exec(text) ?? [];
  if (archive === undefined || name === undefined) return undefined;
  const downloads = existing([join(dists, archive), join(dists, name)]).flatMap((folder) =>
    readdirSync(folder).flatMap((hash) => [join(folder, hash, name), join(folder, hash)]),
  );
  return existing(downloads.map((home) => join(home, 'bin', program)))[0];
}
