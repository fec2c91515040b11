import { categoryOf } from '@tg/index';
import * as z from 'zod';
import type { Edit } from '../changes/edit.js';
import type { Node } from '../syntax/source-file.js';

export const brokenUseSchema = z.object({
  file: z.string(),
  line: z.int(),
  /** What changed: a symbol, or a deleted file. */
  symbol: z.string(),
  problem: z.string(),
  /** False when the use may be fine, and tg cannot tell. */
  is_certain: z.boolean(),
});

/** A use that an edit left behind. */
export type BrokenUse = z.infer<typeof brokenUseSchema>;

const CATCHES_MISUSE = /\b(Import|ModuleNotFound|Attribute|Name|Type)Error\b/;

/** True where failing may be the point: a rewritten test, a silenced compiler, or a probe that has a fallback. */
export async function mayBeIntended(edit: Edit, path: string, line: number): Promise<boolean> {
  if (categoryOf(path) === 'test' && edit.changes.has(path)) return true;
  const file = await edit.after.get(path);
  if (!file) return false;
  if (/@ts-(expect-error|ignore)|\bhasattr\(|\btypeof /.test(file.lines.slice(Math.max(1, line - 1), line)))
    return true;
  const holds = (node: Node | undefined) => node && node.line <= line && line <= file.lines.lineAt(node.end - 1);
  return file
    .find(['try_statement'])
    .some(
      (node) =>
        holds(node.child('body')) &&
        node.children.some(({ type, text }) => type === 'except_clause' && CATCHES_MISUSE.test(text)),
    );
}
