import type * as TreeSitter from 'web-tree-sitter';
import { interned, NO_CHILDREN, type SyntaxNode } from './syntax-tree.js';

type CursorOperation =
  | `goto_${'first_child' | 'next_sibling' | 'parent'}`
  | `current_${'node_type_id' | 'field_id'}`
  | `${'start' | 'end'}_index`
  | 'new'
  | 'delete';
export type Wasm = Record<`_ts_tree_cursor_${CursorOperation}_wasm`, (tree: number) => number>;

/** A large share of all nodes, of which only the position need be read. */
const PUNCTUATION = /^[()[\]{},]$/;

/** Deeper trees would overflow the stack, at a point that differs between threads. */
export const MAX_NESTING = 1000;

/**
 * `TreeCursor` moves its state in and out of wasm around every call, which costs more than parsing.
 * Calling the same functions directly leaves it there, and is about three times as fast.
 */
export function copier(
  wasm: Wasm,
  language: TreeSitter.Language,
): (tree: TreeSitter.Tree, offset: number) => SyntaxNode | undefined {
  const types = Array.from(language.types, (type) => type && interned(type));
  const fields = Array.from(language.fields, (field) => field && interned(field));
  const isPunctuation = types.map((type) => PUNCTUATION.test(type));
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

  let isTooDeep = false;

  function copyNode(tree: number, offset: number, depth: number): SyntaxNode {
    const id = typeId(tree);
    const node: SyntaxNode = {
      type: types[id] ?? 'ERROR',
      field: isPunctuation[id] ? null : (fields[fieldId(tree)] ?? null),
      isNamed: named[id] ?? true,
      start: start(tree) + offset,
      end: end(tree) + offset,
      children: NO_CHILDREN,
      isRead: false,
    };
    isTooDeep ||= depth === MAX_NESTING;
    if (!isTooDeep && !isPunctuation[id] && down(tree)) {
      const children = [copyNode(tree, offset, depth + 1)];
      while (next(tree)) children.push(copyNode(tree, offset, depth + 1));
      up(tree);
      node.children = children;
    }
    return node;
  }

  return (tree, offset) => {
    // Reading the root also leaves it where the new cursor looks for its node.
    const address = (tree.rootNode.tree as unknown as [number])[0];
    open(address);
    isTooDeep = false;
    const root = copyNode(address, offset, 0);
    close(address);
    return isTooDeep ? undefined : root;
  };
}
