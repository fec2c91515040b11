import { categoryOf, findUses, type Reference, type SymbolFact } from '@tg/index';
import type { Edit } from '../changes/edit.js';
import type { SourceDiff } from '../changes/source-diff.js';
import { type Call, callsIn } from '../syntax/shapes.js';
import { groupBy } from '../syntax/source-file.js';
import { isBoundCall, type Misfit, misfitOf } from './arguments.js';
import { type BrokenUse, mayBeIntended } from './broken-uses.js';
import { type Declared, isCompatible, signaturesOf } from './signatures.js';

const CALLABLE = new Set(['function', 'method', 'constructor']);

/** The calls that a function's new signature breaks and, unless it is compatible, those that tg cannot check. */
export async function brokenCallers(edit: Edit, path: string, code: SourceDiff, symbol: string): Promise<BrokenUse[]> {
  const [old, current] = [code.before.symbols.get(symbol), code.after.symbols.get(symbol)];
  const [oldFile, newFile] = [await edit.before.get(path), await edit.after.get(path)];
  if (!old || !current || !oldFile || !newFile || !CALLABLE.has(current.fact.kind)) return [];
  const { languages } = edit.index;
  const signaturesFor = (caller: string) =>
    [
      signaturesOf(languages, oldFile, old.declarations, caller),
      signaturesOf(languages, newFile, current.declarations, caller),
    ] as const;
  const [before, after] = signaturesFor(path);
  if (before.length > 0 && before.every((one) => after.some((other) => isCompatible(one, other)))) return [];

  const { references, gaps } = await findUses(edit.index, { name: symbol, file: path });
  const use = (file: string, line: number, problem: string, is_certain = false) => ({
    file,
    line,
    symbol,
    problem,
    is_certain,
  });
  const found = gaps.map(({ file }) => use(file, 1, 'names it, and was not parsed'));
  for (const { file, line, kind, isCertain } of references) {
    if (categoryOf(file) === 'test') continue;
    if (kind === 'call' && !isCertain) found.push(use(file, line, 'may call it'));
    if (kind === 'read' && isCertain) found.push(use(file, line, 'passes it on as a value'));
  }
  const certain = references.filter(({ kind, isCertain }) => kind === 'call' && isCertain);
  for (const [file, uses] of groupBy(certain, (reference) => reference.file)) {
    const source = await edit.after.get(file);
    const calls = groupBy(source ? callsIn(source) : [], ({ line }) => line);
    const signatures = signaturesFor(file);
    for (const [line, onLine] of groupBy(uses, (reference) => reference.line)) {
      const misfit = misfitOnLine(calls.get(line) ?? [], onLine, current.fact, signatures);
      if (misfit)
        found.push(use(file, line, misfit.problem, misfit.isCertain && !(await mayBeIntended(edit, file, line))));
    }
  }
  return found;
}

/** The index knows a call only by its line, where calls of a namesake may stand too. */
function misfitOnLine(
  calls: Call[],
  uses: Reference[],
  fact: SymbolFact,
  [before, after]: readonly [Declared[], Declared[]],
): Misfit | undefined {
  const names = fact.name.split('.').slice(fact.kind === 'constructor' ? -2 : -1);
  const named = calls.filter((call) => names.includes(call.name));
  // A call under another name is known only when it has the line to itself.
  const candidates = named.length > 0 || calls.length !== uses.length ? named : calls;
  const misfits = candidates.flatMap((call) => newMisfit(call, before, after, isBoundCall(call, fact)) ?? []);
  const certain = misfits.filter(({ isCertain }) => isCertain);
  if (certain.length > Math.max(0, candidates.length - uses.length)) return certain[0];
  return misfits[0] && { ...misfits[0], isCertain: false };
}

/** A call that did not fit the old signature either may be one that tg misreads, so that is never certain. */
function newMisfit(call: Call, before: Declared[], after: Declared[], isBound: boolean): Misfit | undefined {
  const misfits = after.map((overload) => misfitOf(call, overload, isBound));
  if (!misfits[0] || !misfits.every(Boolean)) return undefined;
  const fitted = before.some((overload) => !misfitOf(call, { ...overload, isWrapped: false }, isBound)?.isCertain);
  return { ...misfits[0], isCertain: fitted && misfits.every((misfit) => misfit?.isCertain) };
}
