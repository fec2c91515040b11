import type { CodeIndex } from '../code-index.js';
import { CALL, type Chain, FOREIGN, SUPER, UNKNOWN } from '../languages/chain.js';
import { shortName, type SymbolFact, WHOLE_MODULE } from '../languages/facts.js';
import { EXTERNAL } from '../store/targets.js';
import { FactsReader, type Module } from './facts-reader.js';

export interface SymbolRef {
  module: Module;
  position: number;
}

/** `unbound` is a name that nothing in reach defines: a global. */
export type Value =
  | { is: 'module'; path: string; from: string }
  | ({ is: 'symbol' | 'instance' | 'super' } & SymbolRef)
  | { is: 'foreign' | 'unknown' | 'unbound' };

const foreign: Value = { is: 'foreign' };
const unknown: Value = { is: 'unknown' };

/** Ends cycles of re-exports, aliases and base classes. */
const MAX_DEPTH = 24;

const TYPE_KINDS = new Set(['class', 'interface', 'enum', 'type']);

export function symbolOf({ module, position }: SymbolRef): SymbolFact {
  return module.symbols[position] as SymbolFact;
}

/** Declarations of one name in one file, such as the branches of an `if`, are one symbol. */
export function isSameSymbol(a: SymbolRef, b: SymbolRef): boolean {
  if (a.module.path !== b.module.path) return false;
  return a.position === b.position || (symbolOf(a).name === symbolOf(b).name && symbolOf(a).visibility !== 'local');
}

/** Follows chains across files. It knows no language: plugins say everything in chains. */
export class Evaluator {
  readonly #index: CodeIndex;
  readonly #reader: FactsReader;
  readonly #values = new Map<string, Value>();
  readonly #exports = new Map<string, Value | undefined>();

  constructor(index: CodeIndex) {
    this.#index = index;
    this.#reader = FactsReader.of(index);
  }

  async evaluate(module: Module, chain: Chain, depth = 0): Promise<Value> {
    const key = `${module.path}\0${chain}`;
    const known = this.#values.get(key);
    if (known || depth > MAX_DEPTH) return known ?? unknown;
    this.#values.set(key, unknown);
    const dot = chain.lastIndexOf('.');
    const value =
      dot === -1
        ? await this.#root(module, chain, depth + 1)
        : await this.#step(await this.evaluate(module, chain.slice(0, dot), depth), chain.slice(dot + 1), depth + 1);
    this.#values.set(key, value);
    return value;
  }

  /** What calling `value` calls: a module may be a function. */
  async callee(value: Value): Promise<Value> {
    return value.is === 'module' ? ((await this.#export(value, WHOLE_MODULE, 0)) ?? unknown) : value;
  }

  /** The classes and interfaces that `type` extends or implements, at any distance. */
  async ancestors(type: SymbolRef, found: SymbolRef[] = []): Promise<SymbolRef[]> {
    for (const chain of symbolOf(type).bases ?? []) {
      const base = await this.evaluate(type.module, chain);
      if (base.is !== 'symbol' || found.some((other) => isSameSymbol(other, base))) continue;
      found.push(base);
      await this.ancestors(base, found);
    }
    return found;
  }

  async #root(module: Module, root: string, depth: number): Promise<Value> {
    if (root === UNKNOWN) return unknown;
    if (root === FOREIGN) return foreign;
    if (root.startsWith(':')) return { is: 'symbol', module, position: Number(root.slice(1)) };
    if (root.startsWith('@')) {
      const path = module.targets[Number(root.slice(1))] ?? '/';
      return path.startsWith('/') ? (path === EXTERNAL ? foreign : unknown) : { is: 'module', path, from: module.path };
    }
    return (await this.#firstExport(module, module.opens, root, depth)) ?? { is: 'unbound' };
  }

  async #step(value: Value, step: string, depth: number): Promise<Value> {
    if (depth > MAX_DEPTH || value.is === 'unknown') return unknown;
    if (value.is === 'module') {
      if (step === CALL) return this.#step(await this.callee(value), step, depth + 1);
      return (await this.#export(value, step, depth)) ?? (await this.#wholeModuleMember(value, step, depth));
    }
    if (!('module' in value)) return step === CALL ? unknown : foreign;
    if (step === SUPER) return { ...value, is: 'super' };
    if (step !== CALL) return (await this.#member(value, step, depth)) ?? unknown;

    const { kind, returns, value: held } = symbolOf(value);
    if (value.is !== 'symbol') return unknown;
    if (TYPE_KINDS.has(kind)) return { ...value, is: 'instance' };
    if (returns) return this.evaluate(value.module, returns, depth);
    return held ? this.#step(await this.evaluate(value.module, held, depth), CALL, depth + 1) : unknown;
  }

  /** Undefined when the symbol is known not to have such a member. */
  async #member(owner: SymbolRef & { is: string }, name: string, depth: number): Promise<Value | undefined> {
    const { module } = owner;
    const { name: ownerName, visibility, fields, bases = [], value } = symbolOf(owner);
    if (owner.is !== 'super') {
      const qualified = `${ownerName}.${name}`;
      const position = module.symbols.findIndex(
        (member) => member.name === qualified && (visibility !== 'local' || member.parent === owner.position),
      );
      const field = fields?.find(([fieldName]) => fieldName === name)?.[1];
      if (position !== -1) {
        // An undeclared type is learned from what the constructor assigns.
        if (field) (module.symbols[position] as SymbolFact).value ??= field;
        return { is: 'symbol', module, position };
      }
      if (field) return this.evaluate(module, field, depth);
    }
    let inherited: Value | undefined;
    for (const chain of bases) {
      const base = await this.evaluate(module, chain, depth);
      const found =
        'module' in base && depth < MAX_DEPTH
          ? await this.#member(base, name, depth + 1)
          : await this.#step(base, name, depth + 1);
      if (found && 'module' in found) return found;
      if (inherited?.is !== 'unknown') inherited = found ?? inherited;
    }
    // A subclass of a foreign class may still add the member.
    if (inherited?.is === 'foreign' && owner.is !== 'super') return unknown;
    return inherited ?? (value ? this.#step(await this.evaluate(module, value, depth), name, depth + 1) : undefined);
  }

  async #export({ path, from }: Value & { is: 'module' }, name: string, depth: number): Promise<Value | undefined> {
    const key = `${path}\0${name}`;
    if (this.#exports.has(key) || depth > MAX_DEPTH) return this.#exports.get(key);
    // While this is worked out, a cycle finds only the submodule: `from . import x` in a package's own file.
    const submodule = this.#submodule(path, name, from);
    this.#exports.set(key, submodule);
    const module = await this.#reader.module(path);
    const chain = module?.exports.findLast(([exported]) => exported === name)?.[1];
    let value: Value | undefined;
    if (module && chain !== undefined) value = await this.#evaluateAfresh(module, chain, depth);
    else if (module && name !== 'default') value = await this.#firstExport(module, module.reexports, name, depth);
    this.#exports.set(key, value ?? submodule);
    return value ?? submodule;
  }

  /** Like `evaluate`, but also while that very chain is being evaluated. */
  async #evaluateAfresh(module: Module, chain: Chain, depth: number): Promise<Value> {
    const dot = chain.lastIndexOf('.');
    if (dot === -1) return this.#root(module, chain, depth + 1);
    return this.#step(await this.evaluate(module, chain.slice(0, dot), depth + 1), chain.slice(dot + 1), depth + 1);
  }

  async #firstExport(module: Module, sources: Chain[], name: string, depth: number): Promise<Value | undefined> {
    for (const chain of sources) {
      const source = await this.evaluate(module, chain, depth);
      const value = source.is === 'module' ? await this.#export(source, name, depth + 1) : undefined;
      if (value) return value;
    }
    return undefined;
  }

  /** CommonJS: the default export is the module's value, and that value's members are its exports. */
  async #wholeModuleMember(module: Value & { is: 'module' }, name: string, depth: number): Promise<Value> {
    const whole = await this.#export(module, WHOLE_MODULE, depth);
    if (name === 'default') return whole ?? module;
    return whole ? this.#step(whole, name, depth + 1) : unknown;
  }

  #submodule(path: string, name: string, from: string): Value | undefined {
    const candidates = this.#index.languages.forPath(from)?.submodulePaths?.(path, name) ?? [];
    const found = candidates.find((candidate) => this.#index.snapshot.files.has(candidate));
    return found === undefined ? undefined : { is: 'module', path: found, from };
  }
}

export function shortNameOf(ref: SymbolRef): string {
  return shortName(symbolOf(ref).name);
}
