import type { CodeIndex } from '../code-index.js';
import { splitOverload, UNKNOWN } from '../languages/chain.js';
import type { LanguagePlugin } from '../languages/plugin.js';
import { FactsReader, type Module } from './facts-reader.js';
import type { Members } from './members.js';
import {
  choose,
  type Evaluation,
  fits,
  isSameSymbol,
  isType,
  MAX_DEPTH,
  namespaceOf,
  symbolOf,
  type SymbolRef,
  symbolsCalled,
  unknown,
  type Value,
} from './values.js';

/** Finds functions that are called as if they were members of their first argument. */
export class ExtensionMethods {
  readonly #index: CodeIndex;
  readonly #evaluation: Evaluation;
  readonly #members: Members;

  constructor(index: CodeIndex, evaluation: Evaluation, members: Members) {
    this.#index = index;
    this.#evaluation = evaluation;
    this.#members = members;
  }

  /** Undefined when `member`, which the receiver's own type gave, stands. Unknown when one only may be meant. */
  async find(caller: Module, receiver: Value, step: string, member: Value, depth: number): Promise<Value | undefined> {
    const language = this.#index.languages.forPath(caller.path);
    const [name, count] = splitOverload(step);
    if (!language?.fitsReceiver || count === undefined) return undefined;
    if (member.is === 'symbol' && (fits(member, count) || !symbolOf(member).arity)) return undefined;
    if (receiver.is === 'scope' || receiver.is === 'module' || (receiver.is === 'symbol' && isType(receiver)))
      return undefined;

    const reader = FactsReader.of(this.#index);
    const candidates = (await reader.modules(await reader.filesWith('defines', [name])))
      .flatMap((module) => symbolsCalled(module, name))
      .filter((ref) => symbolOf(ref).receiver !== undefined && fits(ref, count + 1));
    if (candidates.length === 0) return undefined;
    const [actual, inReach] = [await this.#members.held(receiver, depth), await this.#namespacesOpenIn(caller, depth)];
    const fitting: SymbolRef[] = [];
    for (const ref of candidates.filter((one) => inReach.has(namespaceOf(one) ?? ''))) {
      if (await this.#takes(ref, actual, language, depth)) fitting.push(ref);
    }
    return choose(fitting, count + 1) ?? unknown;
  }

  async #takes(method: SymbolRef, actual: Value, language: LanguagePlugin, depth: number): Promise<boolean> {
    const { receiver = UNKNOWN } = symbolOf(method);
    // A library's type may have a method of that name itself.
    if (receiver === UNKNOWN) return actual.is === 'instance';
    const wanted = await this.#evaluation.evaluate(method.module, receiver, depth);
    if (wanted.is === 'foreign' && actual.is === 'foreign')
      return Boolean(actual.typeName && wanted.typeName && language.fitsReceiver?.(actual.typeName, wanted.typeName));
    if (wanted.is !== 'instance' || actual.is !== 'instance') return false;
    return [actual, ...(await this.#members.ancestors(actual))].some((type) => isSameSymbol(type, wanted));
  }

  async #namespacesOpenIn(module: Module, depth: number, chains = module.opens): Promise<Set<string>> {
    const found = new Set<string>();
    for (const chain of depth > MAX_DEPTH ? [] : chains) {
      const source = await this.#evaluation.evaluate(module, chain, depth);
      if (source.is !== 'module') continue;
      found.add(source.path);
      const file = await FactsReader.of(this.#index).module(source.path);
      for (const path of file ? await this.#namespacesOpenIn(file, depth + 1, file.reexports) : []) found.add(path);
    }
    return found;
  }
}
