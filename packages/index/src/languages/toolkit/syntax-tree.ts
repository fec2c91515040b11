import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type * as TreeSitter from 'web-tree-sitter';

/** A tree-sitter node copied out of wasm memory, where every property read is a call. */
export interface SyntaxNode {
  type: string;
  /** The name that the parent's rule gives this child. */
  field: string | null;
  /** False for keywords, punctuation and comments. */
  isNamed: boolean;
  start: number;
  end: number;
  children: readonly SyntaxNode[];
  /** Set once an extractor has dealt with the node, so that no use is reported twice. */
  isRead: boolean;
}

export interface SyntaxTree {
  root: SyntaxNode;
  /** The offset of the first syntax error. */
  errorAt: number | undefined;
}

/** `offset` is where `source` stands in its file. */
export type ParseSyntax = (source: string, offset?: number) => SyntaxTree;

type CursorOperation =
  | `goto_${'first_child' | 'next_sibling' | 'parent'}`
  | `current_${'node_type_id' | 'field_id'}`
  | `${'start' | 'end'}_index`
  | 'new'
  | 'delete';
type Wasm = Record<`_ts_tree_cursor_${CursorOperation}_wasm`, (tree: number) => number>;

const NO_CHILDREN: readonly SyntaxNode[] = [];

let runtime: Promise<typeof TreeSitter & { wasm: Wasm }> | undefined;

async function loadRuntime() {
  // A copy of its own: only the first caller of `init` is handed the wasm exports.
  const library = (await import(`${import.meta.resolve('web-tree-sitter')}?tg`)) as typeof TreeSitter;
  const wasm = {};
  await library.Parser.init(wasm);
  return { ...library, wasm: wasm as Wasm };
}

export async function loadGrammar(file: URL): Promise<ParseSyntax> {
  const { Language, Parser, wasm } = await (runtime ??= loadRuntime());
  const language = await Language.load(readFileSync(file));
  const parser = new Parser().setLanguage(language);
  const copy = copier(wasm, language);
  return (source, offset = 0) => {
    const tree = parser.parse(source);
    if (!tree) throw new Error('tree-sitter gave no tree');
    try {
      const errorAt = tree.rootNode.hasError ? offset + firstError(tree.rootNode) : undefined;
      return { root: copy(tree, offset), errorAt };
    } finally {
      tree.delete();
    }
  };
}

/**
 * `TreeCursor` moves its state in and out of wasm around every call, which costs more than parsing.
 * Calling the same functions directly leaves it there, and is about three times as fast.
 */
function copier(wasm: Wasm, language: TreeSitter.Language): (tree: TreeSitter.Tree, offset: number) => SyntaxNode {
  const { types, fields } = language;
  const named = Array.from(types, (type, id) => language.nodeTypeIsNamed(id) && !type?.endsWith('comment'));
  const {
    _ts_tree_cursor_new_wasm: open,
    _ts_tree_cursor_delete_wasm: close,
    _ts_tree_cursor_current_node_type_id_wasm: typeId,
    _ts_tree_cursor_current_field_id_wasm: fieldId,
    _ts_tree_cursor_start_index_wasm: start,
    _ts_tree_cursor_end_index_wasm: end,
    _ts_tree_cursor_goto_first_child_wasm: down,
    _ts_tree_cursor_goto_next_sibling_wasm: next,
    _ts_tree_cursor_goto_parent_wasm: up,
  } = wasm;

  function copyNode(tree: number, offset: number): SyntaxNode {
    const id = typeId(tree);
    const node: SyntaxNode = {
      type: types[id] ?? 'ERROR',
      field: fields[fieldId(tree)] ?? null,
      isNamed: named[id] ?? true,
      start: start(tree) + offset,
      end: end(tree) + offset,
      children: NO_CHILDREN,
      isRead: false,
    };
    if (down(tree)) {
      const children = [copyNode(tree, offset)];
      while (next(tree)) children.push(copyNode(tree, offset));
      up(tree);
      node.children = children;
    }
    return node;
  }

  return (tree, offset) => {
    // Reading the root also leaves it where the new cursor looks for its node.
    const address = (tree.rootNode.tree as unknown as [number])[0];
    open(address);
    try {
      return copyNode(address, offset);
    } finally {
      close(address);
    }
  };
}

function firstError(root: TreeSitter.Node): number {
  let node = root;
  for (let next: TreeSitter.Node | undefined = root; next; next = node.children.find((c) => c.hasError)) node = next;
  return node.startIndex;
}

/** A digest of the tokens that the parser skipped or made up, whatever their places. */
export function fingerprintOfErrors(root: SyntaxNode, source: string): string {
  const hash = createHash('sha256');
  const add = ({ type, children, start, end }: SyntaxNode, isSkipped: boolean): void => {
    if (type.endsWith('comment')) return;
    if (children.length === 0 && (isSkipped || type === 'ERROR' || start === end))
      hash.update(`${type} ${source.slice(start, end)}\0`);
    for (const part of children) add(part, isSkipped || type === 'ERROR');
  };
  add(root, false);
  return hash.digest('base64url');
}

export function child(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((candidate) => candidate.field === field);
}
