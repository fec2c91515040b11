import { isBuiltin } from 'node:module';
import { join, relative, sep } from 'node:path';
import { isRegularFile, type Manifest, parentOf, readTextIfPresent } from '@tg/core';
import { type NapiResolveOptions, ResolverFactory, type ResolveResult } from 'oxc-resolver';
import type { ImportResolver, Resolution } from '../plugin.js';
import { JSX_RUNTIME } from './specifiers.js';

const OPTIONS: NapiResolveOptions = {
  extensions: ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.json'],
  extensionAlias: {
    '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
    '.jsx': ['.tsx', '.jsx'],
    '.mjs': ['.mts', '.mjs'],
    '.cjs': ['.cts', '.cjs'],
  },
  conditionNames: ['source', 'development', 'import', 'require', 'node'],
  mainFields: ['source', 'module', 'main'],
  // What is installed must not change an answer: workspace packages are found by their manifests.
  modules: [],
  nodePath: false,
};

/** Built-in modules through which code can run any file. */
const STARTS_PROGRAMS = /^(node:)?(child_process|worker_threads|cluster|vm)$|^(execa|cross-spawn|tinyexec|shelljs|zx)$/;

interface Packages {
  /** The folder of each package in the repository, by name. */
  folders: Map<string, string>;
  dependencies: Set<string>;
}

export function createResolver(root: string, files: Manifest): ImportResolver {
  const plain = new ResolverFactory(OPTIONS);
  let configured: ResolverFactory | undefined;
  let packages: Packages | undefined;
  let hasJsxRuntime: boolean | undefined;
  const relatives = new Map<string, Resolution>();

  function inRepository({ path }: ResolveResult): Resolution | undefined {
    const target = path && relative(root, path).split(sep).join('/').replace(/\?.*$/, '');
    return target && files.has(target) ? { target } : undefined;
  }

  function from(folder: string, specifier: string): Resolution | undefined {
    return inRepository(plain.sync(join(root, folder), specifier));
  }

  function resolveRelative(folder: string, specifier: string): Resolution {
    const key = `${folder}\0${specifier}`;
    const resolution = relatives.get(key) ?? from(folder, specifier) ?? 'unresolved';
    relatives.set(key, resolution);
    return resolution;
  }

  function resolvePackage(specifier: string): Resolution {
    packages ??= readPackages(root, files);
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const folder = packages.folders.get(name);
    if (folder === undefined) return packages.dependencies.has(name) ? 'external' : 'unresolved';
    // A package's entry points often name build output, whose source is the same path under `src`.
    return from(folder, specifier) ?? from(folder, `.${subpath}`) ?? from(folder, `./src${subpath}`) ?? 'unresolved';
  }

  return (path, specifier) => {
    if (specifier.startsWith('.')) return resolveRelative(parentOf(path), specifier);
    if (specifier === JSX_RUNTIME) {
      hasJsxRuntime ??= [...files.keys()].some((file) => /(^|\/)jsx-(dev-)?runtime[./]/.test(file));
      return hasJsxRuntime ? 'dynamic' : 'external';
    }
    if (STARTS_PROGRAMS.test(specifier)) return 'dynamic';
    if (isBuiltin(specifier) || /^(node|bun|npm|jsr|https?|cloudflare):/.test(specifier)) return 'external';
    configured ??= new ResolverFactory({ ...OPTIONS, tsconfig: 'auto' });
    return (
      inRepository(configured.resolveFileSync(join(root, path), specifier)) ??
      (specifier.startsWith('#') ? from(parentOf(path), specifier) : undefined) ??
      resolvePackage(specifier)
    );
  };
}

function readPackages(root: string, files: Manifest): Packages {
  const packages: Packages = { folders: new Map(), dependencies: new Set() };
  const manifests = [...files.keys()].filter(
    (path) => /(^|\/)package\.json$/.test(path) && isRegularFile(files.get(path)),
  );
  // Of two packages with one name, the deeper is most likely a fixture.
  for (const path of manifests.toSorted((a, b) => b.length - a.length || (a < b ? 1 : -1))) {
    try {
      const manifest = JSON.parse(readTextIfPresent(join(root, path)) ?? '') as Record<string, unknown>;
      if (typeof manifest['name'] === 'string') packages.folders.set(manifest['name'], parentOf(path));
      for (const [field, names] of Object.entries(manifest)) {
        if (/dependencies$/i.test(field)) for (const name of Object.keys(names ?? {})) packages.dependencies.add(name);
      }
    } catch {
      // A broken manifest declares nothing, so its imports show up as unresolved.
    }
  }
  return packages;
}
