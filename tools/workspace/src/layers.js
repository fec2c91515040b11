import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

/**
 * The layers directly below each layer. A layer may import any that it reaches through them.
 * @type {Record<string, string[]>}
 */
const BELOW = {
  e2e: ['cli', 'testing'],
  tooling: ['cli'],
  testing: ['core'],
  cli: ['agent'],
  agent: ['tickets'],
  tickets: ['retrieval', 'impact', 'evidence', 'ledger'],
  retrieval: ['index'],
  impact: ['index'],
  index: ['core'],
  evidence: ['core'],
  ledger: ['core'],
  core: [],
};

/** @typedef {{ name: string, folder: string, layer: string, declared: string[] }} Project */

/**
 * Every import in the workspace at `root` that goes against the layers, as a message.
 * @param {string} root
 */
export function layerViolations(root) {
  const projects = readProjects(root);
  return projects.flatMap((project) => {
    if (!Object.hasOwn(BELOW, project.layer)) return [`${project.name} has no known layer:* tag.`];
    return sourceFiles(project.folder).flatMap((file) =>
      importsOf(file).flatMap((specifier) => {
        const problem = judge(project, file, specifier, projects);
        return problem ? [`${relative(root, file)} imports ${specifier}: ${problem}.`] : [];
      }),
    );
  });
}

/** @type {(project: Project, file: string, specifier: string, projects: Project[]) => string | undefined} */
function judge(project, file, specifier, projects) {
  if (specifier.startsWith('.')) {
    const staysInside = (join(dirname(file), specifier) + sep).startsWith(project.folder + sep);
    return staysInside ? undefined : 'another project is imported by its package name';
  }
  const target = projects.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
  const isTest = file.startsWith(join(project.folder, 'test') + sep);
  if (!target || target === project || (isTest && target.layer === 'testing')) return undefined;
  if (!reaches(project.layer, target.layer)) return `layer:${project.layer} may not import layer:${target.layer}`;
  return isTest || project.declared.includes(target.name) ? undefined : `${project.name} does not declare it`;
}

/** @type {(from: string, to: string) => boolean} */
function reaches(from, to) {
  return (BELOW[from] ?? []).some((layer) => layer === to || reaches(layer, to));
}

/** @type {(root: string) => Project[]} */
function readProjects(root) {
  /** @type {string[]} */
  const patterns = readManifest(root).workspaces;
  return patterns
    .map((pattern) => join(root, pattern))
    .flatMap((path) =>
      path.endsWith('*') ? readdirSync(dirname(path)).map((name) => join(dirname(path), name)) : path,
    )
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => {
      const { name, nx, dependencies, devDependencies } = readManifest(folder);
      /** @type {string[]} */
      const tags = nx?.tags ?? [];
      const layer = tags.find((tag) => tag.startsWith('layer:'))?.slice('layer:'.length) ?? '';
      return { name, folder, layer, declared: Object.keys({ ...dependencies, ...devDependencies }) };
    });
}

/** @param {string} folder */
function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** @param {string} folder */
function sourceFiles(folder) {
  return ['src', 'test', 'scripts', 'bin']
    .map((name) => join(folder, name))
    .filter((top) => existsSync(top))
    .flatMap((top) => readdirSync(top, { recursive: true, encoding: 'utf8' }).map((file) => join(top, file)))
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && !/[\\/]fixtures?[\\/]/.test(relative(folder, file)));
}

/** @param {string} file */
function importsOf(file) {
  /** @type {string[]} */
  const specifiers = [];
  /** @param {{ source: object | null }} node */
  const collect = ({ source }) => {
    if (source && 'value' in source) specifiers.push(String(source.value));
  };
  new Visitor({
    ImportDeclaration: collect,
    ImportExpression: collect,
    ExportAllDeclaration: collect,
    ExportNamedDeclaration: collect,
    TSImportType: collect,
  }).visit(parseSync(file, readFileSync(file, 'utf8')).program);
  return specifiers;
}
