import { isAbsolute, posix } from 'node:path';
import { isWithin, type Tree } from '@tg/core';
import { isCode } from '@tg/index';
import { inside, nameOf } from '../paths.js';
import { readTexts } from '../projects.js';

/** What a report says of a test's place. `module` is the root-relative folder of the project that ran it. */
export interface TestPlace {
  file?: string | undefined;
  className: string;
  module?: string | undefined;
}

/** The root-relative file of a test, or `''` when it cannot be told. */
export type Locate = (place: TestPlace) => string;

const DECLARATION = /\b(?:class|object|record)\s+(\w+)/g;

/** Finds tests in `tree`, which the runner saw at `directory`. The files that pass `isTest` are searched for classes. */
export async function testLocator(
  tree: Tree,
  directory: string,
  cwd: string,
  isTest: (path: string) => boolean = () => false,
): Promise<Locate> {
  const paths = [...tree.files.keys()].filter((path) => isWithin(cwd, path) && isCode(path)).toSorted();
  const byName = new Map<string, string[]>();
  const note = (name: string, path: string) => byName.get(name)?.push(path) ?? byName.set(name, [path]);
  for (const path of paths) note(stemOf(nameOf(path)), path);
  for (const [path, text] of await readTexts(tree, paths.filter(isTest)))
    for (const [, name = ''] of text.matchAll(DECLARATION)) note(name, path);

  return ({ file, className, module = cwd }) => {
    const stated = file && (isAbsolute(file) ? inside(directory, file) : posix.join(cwd, file));
    if (stated && tree.files.has(stated)) return stated;
    if (tree.files.has(className)) return className;
    // Nested classes follow `$` or `+`. In Python the class follows its module.
    const parts = className.replace(/[$+(].*/s, '').split(/[.\\]/);
    const named = (count: number) =>
      (byName.get(parts[count - 1] ?? '') ?? []).filter((path) => isWithin(module, path));
    for (let count = parts.length; count > 0; count--) {
      const exact = named(count).find((path) => `/${stemOf(path)}`.endsWith(`/${parts.slice(0, count).join('/')}`));
      if (exact) return exact;
    }
    const others = named(parts.length).filter(isTest);
    const isInNamespace = (path: string) => path.replaceAll('/', '.').includes(parts.slice(-2).join('.'));
    return others.find(isInNamespace) ?? others[0] ?? '';
  };
}

function stemOf(path: string): string {
  return path.replace(/\.\w+$/, '');
}
