import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CoreError } from '../errors.js';
import { ancestorsOf, parentOf } from '../paths.js';
import { entryOf, type FileKind, readInBatches, type Tree } from './tree.js';

/** Creates one file or link. Fails if anything is already there. */
export function createEntry(file: string, kind: FileKind, bytes: Buffer): void {
  if (kind === 'symlink') symlinkSync(bytes, file);
  else writeFileSync(file, bytes, { flag: 'wx', mode: kind === 'executable' ? 0o777 : 0o666 });
}

/** Writes a tree into an empty folder. Submodules are left out. */
export async function writeTree(tree: Tree, directory: string): Promise<void> {
  const paths = [...tree.files].filter(([, { kind }]) => kind !== 'submodule').map(([path]) => path);
  for (const folder of new Set(paths.map(parentOf))) {
    // Were a folder also a link, its files would land wherever that points.
    const clash = [folder, ...ancestorsOf(folder)].find((path) => tree.files.has(path));
    if (clash !== undefined) throw new CoreError('invalid_input', `${clash} is both a file and a folder in this tree.`);
    mkdirSync(join(directory, folder), { recursive: true });
  }
  for await (const batch of readInBatches(tree, paths)) {
    for (const [path, bytes] of batch) createEntry(join(directory, path), entryOf(tree.files, path).kind, bytes);
  }
}
