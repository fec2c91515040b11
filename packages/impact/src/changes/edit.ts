import { diffTrees, type FileChange, isRegularFile, readOne, type Tree } from '@tg/core';
import type { CodeIndex } from '@tg/index';
import { Sources } from '../syntax/source-file.js';
import { diffSource, type SourceDiff, type Unparsed } from './source-diff.js';

export interface CodeChange extends FileChange {
  code: SourceDiff | Unparsed;
}

/** How the indexed tree differs from a base, with the syntax of both. */
export class Edit {
  readonly base: Tree;
  readonly index: CodeIndex;
  readonly changes: ReadonlyMap<string, CodeChange>;
  readonly before: Sources;
  readonly after: Sources;

  constructor(base: Tree, index: CodeIndex, changes: readonly CodeChange[]) {
    [this.base, this.index] = [base, index];
    this.changes = new Map(changes.map((change) => [change.path, change]));
    const trees = (side: 'before' | 'after') => new Map(this.parsed.map(({ path, code }) => [path, code.trees[side]]));
    this.before = new Sources(base, index.languages, trees('before'));
    this.after = new Sources(index.snapshot, index.languages, trees('after'));
  }

  static async between(base: Tree, index: CodeIndex): Promise<Edit> {
    const changes: CodeChange[] = [];
    for (const change of await diffTrees(base, index.snapshot)) {
      const read = (tree: Tree) =>
        index.languages.forPath(change.path) && isRegularFile(tree.files.get(change.path))
          ? readOne(tree, change.path)
          : undefined;
      changes.push({
        ...change,
        code: await diffSource(index.languages, change.path, await read(base), await read(index.snapshot)),
      });
    }
    return new Edit(base, index, changes);
  }

  /** The changed files that parse on both sides. */
  get parsed(): (FileChange & { code: SourceDiff })[] {
    return [...this.changes.values()].flatMap(({ code, ...change }) => ('symbols' in code ? { ...change, code } : []));
  }
}
