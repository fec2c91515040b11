import { errorMessage } from '@tg/core';
import type * as z from 'zod';

/** Parses JSON that a user may have edited. `refuse` gets one phrase that names the cause. */
export function parseDocument<T>(text: string, schema: z.ZodType<T>, refuse: (problem: string) => Error): T {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse(text.trim() === '' ? 'it is empty' : `it is not JSON (${errorMessage(error)})`);
  }
  const parsed = schema.safeParse(json, { jitless: true, reportInput: true });
  if (parsed.success) return parsed.data;
  const [{ path, message, input }] = parsed.error.issues as [z.core.$ZodIssue];
  if (path.length === 0) throw refuse(message);
  throw refuse(input === undefined ? `${path.join('.')} is missing` : `${path.join('.')}: ${message}`);
}
