// Prints an oracle for callers.js from the TypeScript language service, with the checkout's own tsconfig.
import { createHash } from 'node:crypto';
import { relative, resolve } from 'node:path';
import ts from 'typescript';

const [checkout, tsconfig, sourceFolder, count = '60'] = process.argv.slice(2);
if (!checkout || !tsconfig || !sourceFolder) {
  console.error('Usage: node tools/bench/src/typescript-oracle.js CHECKOUT TSCONFIG SOURCE_FOLDER [COUNT]');
  process.exit(2);
}

const { fileNames, options } = ts.parseJsonConfigFileContent(
  ts.readConfigFile(resolve(checkout, tsconfig), ts.sys.readFile).config,
  ts.sys,
  resolve(checkout, tsconfig, '..'),
);
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getScriptFileNames: () => fileNames,
  getScriptVersion: () => '1',
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ''),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});
const program = /** @type {ts.Program} */ (service.getProgram());
const pathOf = (/** @type {string} */ file) => relative(checkout, file);

/** Functions at the top of a file and the methods of its classes. */
function callables(/** @type {ts.SourceFile} */ file) {
  return file.statements.flatMap((node) => {
    if (ts.isFunctionDeclaration(node) && node.name && node.body)
      return { file, symbol: node.name.text, name: node.name };
    if (!ts.isClassDeclaration(node) || !node.name) return [];
    return node.members
      .filter(ts.isMethodDeclaration)
      .flatMap(({ name, body }) =>
        body && ts.isIdentifier(name) ? { file, symbol: `${node.name?.text}.${name.text}`, name } : [],
      );
  });
}

/** @type {(node: ts.Node, at: number) => ts.Node} */
const innermost = (node, at) =>
  ts.forEachChild(node, (child) => (child.pos <= at && at < child.end ? innermost(child, at) : undefined)) ?? node;

/** References include calls through a base class or an interface, which name another declaration. */
function isDirectCall(/** @type {ts.ReferenceEntry} */ { fileName, textSpan }, /** @type {ts.Node} */ declaration) {
  const name = innermost(/** @type {ts.SourceFile} */ (program.getSourceFile(fileName)), textSpan.start);
  const callee = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  if (!ts.isCallExpression(callee.parent) || callee.parent.expression !== callee) return false;
  const checker = program.getTypeChecker();
  const symbol = checker.getSymbolAtLocation(name);
  const called = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  return called?.declarations?.some((each) => each === declaration) ?? false;
}

// Ordered by a hash, so that the sample is arbitrary and repeatable.
const candidates = program
  .getSourceFiles()
  .filter(({ fileName }) => pathOf(fileName).startsWith(`${sourceFolder}/`))
  .flatMap(callables)
  .map((each) => ({ ...each, rank: createHash('sha1').update(each.symbol).digest('hex') }))
  .toSorted((a, b) => a.rank.localeCompare(b.rank));

const symbols = [];
for (const { file, symbol, name } of candidates) {
  if (symbols.length === Number(count)) break;
  const references = service.getReferencesAtPosition(file.fileName, name.getStart()) ?? [];
  const filesOf = (/** @type {ts.ReferenceEntry[]} */ list) => [
    ...new Set(list.map(({ fileName }) => pathOf(fileName))),
  ];
  const calling = filesOf(references.filter((reference) => isDirectCall(reference, name.parent)));
  if (calling.length < 2) continue;
  symbols.push({ symbol, file: pathOf(file.fileName), calling_files: calling, other_references: filesOf(references) });
}
const files = program.getSourceFiles().map(({ fileName }) => pathOf(fileName));
console.log(JSON.stringify({ root: '', files, symbols }));
