import { join } from 'node:path';
import { isRegularFile, type Manifest, parentOf, readTextIfPresent } from '@tg/core';
import { resolve } from 'resolve.exports';

export const CONDITIONS = ['source', 'development', 'import', 'require', 'node'];

export interface Package {
  folder: string;
  manifest: Record<string, unknown>;
}

export interface Packages {
  byName: Map<string, Package>;
  byFolder: Map<string, Package>;
  /** Every name that some package depends on. */
  dependencies: Set<string>;
}

export function readPackages(root: string, files: Manifest): Packages {
  const packages: Packages = { byName: new Map(), byFolder: new Map(), dependencies: new Set() };
  const paths = [...files.keys()].filter((path) => /(^|\/)package\.json$/.test(path) && isRegularFile(files.get(path)));
  // Of two packages with one name, the deeper is most likely a fixture.
  for (const path of paths.toSorted((a, b) => b.length - a.length || (a < b ? 1 : -1))) {
    try {
      const manifest = JSON.parse(readTextIfPresent(join(root, path)) ?? '') as Package['manifest'];
      const found = { folder: parentOf(path), manifest };
      if (typeof manifest['name'] === 'string') packages.byName.set(manifest['name'], found);
      packages.byFolder.set(found.folder, found);
      for (const [field, names] of Object.entries(manifest)) {
        if (/dependencies$/i.test(field)) for (const name of Object.keys(names ?? {})) packages.dependencies.add(name);
      }
    } catch {
      // A broken manifest declares nothing, so its imports show up as unresolved.
    }
  }
  return packages;
}

/** Where a package's entry point could have its source, likeliest first. */
export function entrySources({ manifest }: Package, specifier: string): string[] {
  const subpath = specifier.startsWith('#') ? undefined : `.${specifier.slice(String(manifest['name']).length)}`;
  const main = subpath === '.' ? [manifest['module'], manifest['main']] : [];
  return [...mapped(manifest, subpath ?? specifier), ...main, subpath].flatMap(sourcesOf);
}

/**
 * Manifests often name build output, which repeats the source's path below one or more folders:
 * `dist/esm/a/b.js` comes from `src/a/b.ts` or `a/b.ts`.
 */
export function sourcesOf(built: unknown): string[] {
  if (typeof built !== 'string') return [];
  const parts = built
    .replace(/^\.\//, '')
    .replace(/(\.d)?\.[cm]?[jt]sx?$/, '')
    .split('/');
  return parts.map((_, i) => parts.slice(i).join('/')).flatMap((tail) => [`./${tail}`, `./src/${tail}`]);
}

function mapped(manifest: Package['manifest'], entry: string): string[] {
  try {
    return resolve(manifest, entry, { conditions: [...CONDITIONS, 'types'] }) ?? [];
  } catch {
    // The manifest does not map this entry.
    return [];
  }
}
