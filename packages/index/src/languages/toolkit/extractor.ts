import { type Chain, follow, INSTANCE, overload, symbolChain, UNKNOWN } from '../chain.js';
import type { SymbolFact, SymbolKind, UseKind } from '../facts.js';
import { Block } from './block.js';
import type { FactsBuilder } from './facts-builder.js';
import type { ParseSyntax, SyntaxNode } from './syntax-tree.js';

/** How the code around a node uses it. `count` is the number of arguments of a call. */
export interface Use {
  kind: UseKind;
  count?: number | undefined;
}

export const READ: Use = { kind: 'read' };
export const AS_TYPE: Use = { kind: 'type' };

/** Reports what a node defines and uses, and returns its value. Children that it leaves unread are read after it. */
export type Rule = (x: Extractor, node: SyntaxNode, block: Block, use: Use) => Chain | void;

/** Rules by node type. A key may list several types, separated by white space. */
export type Rules = Record<string, Rule>;

export interface ExtractionRules {
  rules: Rules;
  /** For type syntax that is more than a name. These return a value of the type. */
  types: Rules;
  /** True when a bare name may be a member of the type around it. */
  hasImplicitThis?: boolean;
  /** A node type that stands before a declaration and belongs to it. */
  attribute?: string;
  isPrivate(x: Extractor, declaration: SyntaxNode, name: string, block: Block): boolean;
  /** True for a top-level declaration that the other files of its namespace cannot see. */
  isFileLocal?(x: Extractor, declaration: SyntaxNode): boolean;
  begin?(x: Extractor, root: SyntaxNode): void;
  finish?(x: Extractor): void;
}

export interface Declared {
  node: SyntaxNode;
  nameNode: SyntaxNode | undefined;
  /** Instead of the text of `nameNode`. */
  name?: string | undefined;
  kind: SymbolKind;
  body?: SyntaxNode | undefined;
  arity?: SymbolFact['arity'];
}

const tables = new WeakMap<Rules, Map<string, Rule>>();

function tableOf(rules: Rules): Map<string, Rule> {
  const table =
    tables.get(rules) ??
    new Map(Object.entries(rules).flatMap(([types, rule]) => types.split(/\s+/).map((type) => [type, rule] as const)));
  tables.set(rules, table);
  return table;
}

/** Walks a file once, in order, and lets the language's rules report its definitions, imports and uses. */
export class Extractor {
  readonly grammar: ExtractionRules;
  readonly facts: FactsBuilder;
  readonly parse: ParseSyntax;
  readonly top = new Block();
  /** The `part` import of the namespace that top-level definitions now go into. */
  home: number | undefined;
  readonly #source: string;
  readonly #rules: Map<string, Rule>;
  readonly #types: Map<string, Rule>;
  readonly #attributeStarts = new Map<SyntaxNode, number>();

  constructor(grammar: ExtractionRules, facts: FactsBuilder, source: string, parse: ParseSyntax) {
    this.grammar = grammar;
    this.facts = facts;
    this.parse = parse;
    this.#source = source;
    this.#rules = tableOf(grammar.rules);
    this.#types = tableOf(grammar.types);
  }

  file(root: SyntaxNode): void {
    this.grammar.begin?.(this, root);
    this.children(root, this.top);
    this.grammar.finish?.(this);
    for (const [name, { value }] of this.top.bindings) this.facts.outline.exports.push([name, value]);
  }

  text(node: SyntaxNode | undefined): string {
    return node ? this.#source.slice(node.start, node.end) : '';
  }

  /** The text of a node that only spells a name, and is no use of it. */
  take(node: SyntaxNode | undefined): string {
    if (node) node.isRead = true;
    return this.text(node);
  }

  /** The text of the attributes before a declaration. */
  attributesOf(node: SyntaxNode): string {
    return this.#source.slice(this.#attributeStarts.get(node) ?? node.start, node.start);
  }

  visit(node: SyntaxNode | undefined, block: Block, use = READ): Chain {
    if (!node?.isNamed || node.isRead) return UNKNOWN;
    const rule = this.#rules.get(node.type);
    if (rule) return this.#apply(rule, node, block, use);
    if (this.#types.has(node.type)) return this.type(node, block);
    node.isRead = true;
    this.children(node, block);
    return UNKNOWN;
  }

  /** Reads a node that stands for a type, and returns a value of that type. */
  type(node: SyntaxNode | undefined, block: Block, use = AS_TYPE): Chain {
    const rule = node && !node.isRead ? this.#types.get(node.type) : undefined;
    return node && rule ? this.#apply(rule, node, block, use) : follow(this.visit(node, block, use), INSTANCE);
  }

  /** Reads the children that are still unread. */
  children({ children }: SyntaxNode, block: Block): void {
    let attributeStart: number | undefined;
    for (const node of children) {
      if (!node.isNamed) continue;
      if (node.type === this.grammar.attribute) {
        attributeStart ??= node.start;
      } else if (attributeStart !== undefined) {
        this.#attributeStarts.set(node, attributeStart);
        attributeStart = undefined;
      }
      this.visit(node, block);
    }
  }

  /** Reports the use of a bare name. */
  name(name: string, offset: number, block: Block, use: Use): Chain {
    const binding = block.lookup(name);
    if (binding?.isVariable) return binding.value;
    // A definition of the file may have overloads further down, or in other files.
    if (!binding || (binding.value.startsWith(':') && this.top.bindings.get(name) === binding)) {
      return this.member(block.outside, name, offset, block, use);
    }
    this.facts.useNow(block, offset, use.kind, binding.value);
    return binding.value;
  }

  /** Reports the use of a member. The name is kept even when the receiver is unknown or foreign. */
  member(receiver: Chain, name: string, offset: number, block: Block, { kind, count }: Use): Chain {
    const step = overload(name, count);
    this.facts.useNow(block, offset, kind, `${receiver}.${step}`);
    return follow(receiver, step);
  }

  /** Adds a symbol, makes its name known, and returns its position. */
  define(block: Block, { node, nameNode, name = this.text(nameNode), kind, body, arity }: Declared): number {
    this.take(nameNode);
    const outside = block.holdsMembers && block.type?.qualifier !== undefined ? block.type : undefined;
    const position = this.facts.define(block, {
      name,
      kind,
      nameStart: (nameNode ?? node).start,
      start: this.#attributeStarts.get(node) ?? node.start,
      bodyStart: body?.start,
      end: node.end,
      isPrivate: this.grammar.isPrivate(this, node, name, block),
      arity,
      qualifier: outside?.qualifier,
    });
    const symbol = this.facts.symbol(position);
    if (outside) symbol.memberOf = outside.chain;
    if (block.owner === -1 && !this.grammar.isFileLocal?.(this, node)) symbol.home = this.home;
    if (!block.holdsMembers && (block.isLocal || block.owner === -1)) {
      (block.isLocal ? block : this.top).bind(name, symbolChain(position), false);
    }
    return position;
  }

  /** Puts the definitions that follow into a namespace, and brings its names into reach before any others. */
  enter(specifier: string, offset: number): Chain {
    const namespace = this.facts.import(specifier, offset, 'part');
    this.home = Number(namespace.slice(1));
    const { opens } = this.facts.outline;
    if (!opens.includes(namespace)) opens.unshift(namespace);
    return namespace;
  }

  /** Makes `base` a base of a type that is declared elsewhere. */
  extend(type: Chain, base: Chain): void {
    (this.facts.outline.extensions ??= []).push([type, base]);
  }

  #apply(rule: Rule, node: SyntaxNode, block: Block, use: Use): Chain {
    node.isRead = true;
    const value = rule(this, node, block, use) ?? UNKNOWN;
    this.children(node, block);
    return value;
  }
}
