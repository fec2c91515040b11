import { decodeText, isRegularFile, readOne, type Tree } from '@tg/core';
import { MANIFEST_HEADER } from '@tg/evidence';
import { isCode } from '@tg/index';
import { isCarriedPath, MAX_TICKET_BYTES } from '../ticket/files.js';
import { ticketSchema } from '../ticket/schema.js';

const MAX_DOCUMENT_BYTES = 32 * 2 ** 20;

/** The fields by which a ticket, a command's result, a receipt and a command's error are known. */
const SIGNATURES = [
  ['ticket_id', 'base_sha'],
  ['schema_version', 'root'],
  ['payloadType', 'signatures'],
  ['bundle_version', 'receipts'],
];
const FIRST_FIELD = /^\s*\{\s*"(ticket_id|schema_version|payload|payloadType|signatures|bundle_version|error)"/;

async function jsonAt(tree: Tree, path: string, maxBytes: number): Promise<object | undefined> {
  const entry = tree.files.get(path);
  if (!isRegularFile(entry) || entry.size > maxBytes) return undefined;
  const text = decodeText(await readOne(tree, path));
  // Most JSON in a repository is not tg's, and some of it is large.
  if (!isCarriedPath(path) && !FIRST_FIELD.test(text.slice(0, 200)) && text.length > 65_536) return undefined;
  try {
    const json: unknown = JSON.parse(text);
    return typeof json === 'object' && json !== null ? json : undefined;
  } catch {
    return undefined;
  }
}

async function isTreeManifest(tree: Tree, path: string): Promise<boolean> {
  const entry = tree.files.get(path);
  if (isCode(path) || entry?.kind !== 'file' || entry.size > MAX_DOCUMENT_BYTES) return false;
  return (await readOne(tree, path)).toString('latin1', 0, MANIFEST_HEADER.length) === MANIFEST_HEADER;
}

/** True for a file that tg wrote. */
export async function isOwnDocument(tree: Tree, path: string): Promise<boolean> {
  if (await isTreeManifest(tree, path)) return true;
  const json = path.endsWith('.json') ? await jsonAt(tree, path, MAX_DOCUMENT_BYTES) : undefined;
  if (!json) return false;
  const error = 'error' in json && Object.keys(json.error ?? {});
  return (
    SIGNATURES.some((fields) => fields.every((field) => field in json)) ||
    (error && error.slice(0, 3).join() === 'code,message,hint')
  );
}

/** The paths in `.tg/tickets` that really hold a ticket. Anything else there is an ordinary file. */
export async function carriedTickets(tree: Tree): Promise<string[]> {
  const found: string[] = [];
  for (const path of tree.files.keys()) {
    if (isCarriedPath(path) && ticketSchema.safeParse(await jsonAt(tree, path, MAX_TICKET_BYTES)).success)
      found.push(path);
  }
  return found;
}

export function without<T extends Tree>(tree: T, paths: Iterable<string>): T {
  const files = new Map(tree.files);
  for (const path of paths) files.delete(path);
  return { ...tree, files };
}

/** A commit's tree as a verdict sees it. */
export async function withoutTickets<T extends Tree>(tree: T): Promise<T> {
  return without(tree, await carriedTickets(tree));
}
