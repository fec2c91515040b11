import { categoryOf } from '@tg/index';
import * as z from 'zod';
import type { Edit } from '../changes/edit.js';
import { types } from '../syntax/shapes.js';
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

/** Expects the error that a misuse gives, silences it, or first asks whether the thing is there. */
const GUARD =
  /\b(Import|ModuleNotFound|Attribute|Name|Type|ArgumentCount)Error\b|\.toThrow|\.(throws|rejects)\b|@ts-(expect-error|ignore)|\b(hasattr|typeof|(method|function|class)_exists)\b/;
const GUARDED = types('try_statement with_statement if_statement IfStatement');

/** True where failing may be the point: a rewritten test, an expected error, or a probe that has a fallback. */
export async function mayBeIntended(edit: Edit, path: string, line: number): Promise<boolean> {
  if (categoryOf(path) === 'test' && edit.changes.has(path)) return true;
  const file = await edit.after.get(path);
  if (!file) return false;
  const holds = (node: Node | undefined) => node && node.line <= line && line <= file.lines.lineAt(node.end - 1);
  const isGuard = ({ type, field, text }: Node) =>
    (['except_clause', 'with_clause'].includes(type) || field === 'condition' || field === 'test') && GUARD.test(text);
  const previous = file.lines.slice(Math.max(1, line - 1));
  return (
    GUARD.test(file.lines.slice(line)) ||
    (/^\s*\/[/*]/.test(previous) && GUARD.test(previous)) ||
    file
      .find(GUARDED)
      .some((node) => holds(node.child('body', 'consequence', 'consequent')) && node.children.some(isGuard))
  );
}
