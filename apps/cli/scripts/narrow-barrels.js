import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseSync } from 'oxc-parser';

const NAMESPACE = 'narrowed';

/**
 * esbuild puts everything behind a library's index into the chunks of anyone who imports that index: asking
 * `@tg/core` for an error class would load the database. This gives each importer an index of only its own names.
 * @type {import('esbuild').Plugin}
 */
export const narrowBarrels = {
  name: 'narrow-barrels',
  setup(build) {
    build.onResolve({ filter: /^@tg\/[^/]+$/ }, async ({ path, importer, kind, resolveDir, namespace }) => {
      if (namespace !== 'file' || kind !== 'import-statement') return undefined;
      const barrel = (await build.resolve(path, { kind, resolveDir, namespace: NAMESPACE })).path;
      const contents = barrel && narrow(barrel, namesTaken(importer, path));
      if (!contents) return undefined;
      const pluginData = { contents, resolveDir: dirname(barrel) };
      return { path: `${path} for ${importer}`, namespace: NAMESPACE, sideEffects: false, pluginData };
    });
    build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ pluginData }) => pluginData);
  },
};

/**
 * The values that `file` imports or re-exports from a library; null stands for a namespace or a default.
 * @type {(file: string, library: string) => (string | null)[]}
 */
function namesTaken(file, library) {
  const { staticImports, staticExports } = moduleOf(file);
  return [
    ...staticImports.filter(({ moduleRequest }) => moduleRequest.value === library).flatMap(({ entries }) => entries),
    ...staticExports.flatMap(({ entries }) => entries).filter(({ moduleRequest }) => moduleRequest?.value === library),
  ]
    .filter(({ isType }) => !isType)
    .map(({ importName }) => importName.name);
}

/**
 * Undefined unless the barrel re-exports each of `names` by name.
 * @type {(barrel: string, names: (string | null)[]) => string | undefined}
 */
function narrow(barrel, names) {
  const exported = moduleOf(barrel).staticExports.flatMap(({ entries }) => entries);
  let source = 'export {};';
  for (const name of new Set(names)) {
    const entry = exported.find(({ exportName }) => exportName.name === name);
    if (!entry?.moduleRequest || !entry.importName.name) return undefined;
    source += `export { ${entry.importName.name} as ${name} } from '${entry.moduleRequest.value}';`;
  }
  return source;
}

/** @param {string} file */
function moduleOf(file) {
  return parseSync(file, readFileSync(file, 'utf8')).module;
}
