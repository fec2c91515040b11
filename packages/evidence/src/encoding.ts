import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { errorMessage } from '@tg/core';
import canonicalize from 'canonicalize';
import type { z } from 'zod';
import { EvidenceError, type EvidenceErrorCode } from './errors.js';

export function sha256Hex(content: Uint8Array | string): string {
  return bytesToHex(sha256(typeof content === 'string' ? Buffer.from(content) : content));
}

/** `sha256:` and 64 hex digits. */
export function digestOf(content: Uint8Array | string): string {
  return `sha256:${sha256Hex(content)}`;
}

/** RFC 8785: equal values give equal text. NaN, cycles and lone surrogates are refused. */
export function canonicalJson(value: object): string {
  try {
    return canonicalize(value) as string;
  } catch (cause) {
    throw new EvidenceError('value_not_json', `This value has no canonical JSON: ${errorMessage(cause)}.`, { cause });
  }
}

export function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('base64');
}

export function fromBase64(text: string): Buffer {
  return Buffer.from(text, 'base64');
}

/** Standard or URL-safe, padded or not. Node's decoder alone would pass over stray characters and bits. */
export function isBase64(text: string): boolean {
  const bytes = fromBase64(text);
  const standard = bytes.toString('base64');
  const urlSafe = bytes.toString('base64url');
  return [standard, standard.slice(0, urlSafe.length), urlSafe, urlSafe.padEnd(standard.length, '=')].includes(text);
}

export interface Refusal {
  code: EvidenceErrorCode;
  /** What is being read, to begin a sentence. */
  what: string;
}

export function parseJson(text: string, { code, what }: Refusal): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may be a key given by mistake.
    throw new EvidenceError(code, `${what} is not valid JSON.`);
  }
}

export function parseWith<T>(schema: z.ZodType<T>, value: unknown, { code, what }: Refusal): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || 'top level'}: ${message}`);
  throw new EvidenceError(code, `${what} is malformed (${problems.join('; ')}).`);
}
