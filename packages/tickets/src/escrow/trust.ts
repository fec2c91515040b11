import type { Repository } from '@tg/core';
import { heldKeyIds, type PublicKey } from '@tg/evidence';
import type { Ticket } from '../ticket/schema.js';

export interface Trust {
  /** The pinned keys. */
  trustedKeys: readonly PublicKey[];
  /** Keys that this process can sign with, or that the editor could. Nothing they sign is evidence. */
  editorKeyIds: ReadonlySet<string>;
}

export function trustOf(
  { env }: Pick<Repository, 'env'>,
  tickets: readonly Ticket[],
  trustedKeys: readonly PublicKey[] = [],
): Trust {
  return {
    trustedKeys,
    editorKeyIds: new Set([...heldKeyIds({ env }), ...tickets.flatMap((ticket) => ticket.editor_key_ids)]),
  };
}
