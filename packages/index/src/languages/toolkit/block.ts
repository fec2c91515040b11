import { type Chain, FILE_SCOPE, scopeChain } from '../chain.js';

export interface Binding {
  value: Chain;
  /** A variable only holds its value, so reading it is no use of any symbol. */
  isVariable: boolean;
}

/** The type whose body, or block of further members, the code is in. */
export interface EnclosingType {
  chain: Chain;
  /** Set when members are written outside the type's own declaration. */
  qualifier?: string;
}

/**
 * The names that a stretch of code has bound so far. A later binding replaces an earlier one.
 * Members and top-level definitions need no order, so they are left to the evaluator, through `outside`.
 */
export class Block {
  readonly parent: Block | undefined;
  /** The position of the innermost symbol around the block, or -1. */
  owner: number;
  /** True inside a function. */
  isLocal: boolean;
  /** Where the names that no block binds are looked up. */
  outside: Chain;
  type: EnclosingType | undefined;
  /** True when the block's definitions are members of `type`. */
  holdsMembers = false;
  #bindings: Map<string, Binding> | undefined;

  constructor(parent?: Block) {
    this.parent = parent;
    this.owner = parent?.owner ?? -1;
    this.isLocal = parent?.isLocal ?? false;
    this.outside = parent?.outside ?? FILE_SCOPE;
    this.type = parent?.type;
  }

  get bindings(): Map<string, Binding> {
    return (this.#bindings ??= new Map());
  }

  /** A block inside the symbol at `position`. With `seesMembers`, a bare name may be a member of it or of its type. */
  inside(position: number, seesMembers = false): Block {
    const block = new Block(this);
    block.owner = position;
    if (seesMembers) block.outside = scopeChain(position);
    return block;
  }

  /** A block for local variables. */
  local(owner = this.owner): Block {
    const block = this.inside(owner);
    block.isLocal = true;
    return block;
  }

  bind(name: string, value: Chain, isVariable = true): void {
    this.bindings.set(name, { value, isVariable });
  }

  lookup(name: string): Binding | undefined {
    let binding = this.#bindings?.get(name);
    // An inherited member hides a name of the file, and only the evaluator knows what is inherited.
    for (
      let block = this.parent;
      !binding && block && (block.parent || this.outside === FILE_SCOPE);
      block = block.parent
    ) {
      binding = block.#bindings?.get(name);
    }
    return binding;
  }
}
