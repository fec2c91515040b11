import { basename, join } from 'node:path/posix';
import { ancestorsOf, childOf, type Manifest, parentOf } from '@tg/core';
import type { ImportResolver, Resolution } from '../plugin.js';
import { textOf } from '../toolkit/manifests.js';
import { asIdentifier, type CargoPackage, readPackages } from './cargo.js';
import { CHILD, CRATE, FILE, MACROS, MODULE, PARENT } from './specifiers.js';

/** The crate roots that Cargo finds by itself, relative to the package. */
const CONVENTIONAL_ROOT = /^(build|(src\/bin|tests|examples|benches)\/[^/]+)\.rs$/;
const ROOT_NAMES = ['lib.rs', 'main.rs'];

export function createResolver(root: string, files: Manifest): ImportResolver {
  const packages = readPackages(root, files);
  const packagesAbove = (path: string) => ancestorsOf(path).flatMap((folder) => packages.get(folder) ?? []);
  const firstOf = (paths: string[]) => paths.find((path) => files.has(path));
  const declaredModules = new Map<string, Set<string | undefined>>();

  function isRoot(path: string): boolean {
    const [own] = packagesAbove(path);
    const relative = own?.folder ? path.slice(own.folder.length + 1) : path;
    return (
      ROOT_NAMES.includes(basename(path)) || CONVENTIONAL_ROOT.test(relative) || (own?.roots.includes(path) ?? false)
    );
  }

  function declares(path: string, name: string): boolean {
    const names =
      declaredModules.get(path) ??
      new Set(Array.from(textOf(root, files, path).matchAll(/\bmod\s+(\w+)/g), ([, found]) => found));
    declaredModules.set(path, names);
    return names.has(name);
  }

  function parentModule(path: string | undefined): string | undefined {
    if (path === undefined || isRoot(path)) return undefined;
    const stem = basename(path) === 'mod.rs' ? parentOf(path) : path.replace(/\.rs$/, '');
    const folder = parentOf(stem);
    // A library and a program may share a folder.
    const roots = ROOT_NAMES.map((name) => childOf(folder, name));
    const spelled = packagesAbove(path)[0]?.roots.filter((candidate) => parentOf(candidate) === folder) ?? [];
    const candidates = [
      childOf(folder, 'mod.rs'),
      `${folder}.rs`,
      ...roots.filter((one) => declares(one, basename(stem))),
      ...roots,
      ...spelled,
    ];
    return firstOf(candidates.filter((candidate) => candidate !== path));
  }

  function crateRoot(path: string | undefined): string | undefined {
    return path === undefined || isRoot(path) ? path : crateRoot(parentModule(path));
  }

  function childModule(path: string, name: string): string | undefined {
    const folder = isRoot(path) || basename(path) === 'mod.rs' ? parentOf(path) : path.replace(/\.rs$/, '');
    return firstOf([childOf(folder, `${name}.rs`), childOf(folder, `${name}/mod.rs`)]);
  }

  function crateNamed(path: string, name: string): CargoPackage | undefined {
    const above = packagesAbove(path);
    if (above[0]?.crateName === name) return above[0];
    const entries = above.flatMap(({ dependencies }) => dependencies.get(name) ?? []);
    const folder = entries.find((entry) => entry.folder !== undefined)?.folder;
    if (folder !== undefined) return packages.get(folder);
    const renamed = entries.find((entry) => entry.package)?.package;
    return [...packages.values()].find((other) =>
      renamed
        ? other.name === asIdentifier(renamed)
        : other.crateName === name && above[0]?.dependencies.has(other.name ?? ''),
    );
  }

  function target(path: string, specifier: string): string | undefined {
    if (specifier.startsWith(CHILD)) return childModule(path, specifier.slice(CHILD.length));
    if (specifier.startsWith(FILE)) return join(parentOf(path), specifier.slice(FILE.length));
    if (specifier.endsWith(MODULE)) return crateNamed(path, specifier.slice(0, -MODULE.length))?.library;
    if (specifier === CRATE) return crateRoot(path);
    return specifier.startsWith(PARENT) ? specifier.split('/').reduce(parentModule, path) : undefined;
  }

  return (path, specifier): Resolution => {
    if (specifier === MACROS) return { namespace: `rust:${packagesAbove(path)[0]?.folder ?? ''}:` };
    const found = target(path, specifier);
    return found !== undefined && files.has(found) ? { target: found } : 'unresolved';
  };
}
