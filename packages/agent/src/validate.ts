import { CoreError } from '@tg/core';
import type * as z from 'zod';
import type { Operation } from './operation.js';

/** Checks `input` and fills in defaults. `label` gives a field the name that the caller knows it by. */
export function validateInput(
  operation: Operation,
  input: unknown,
  label = (field: string) => field,
): Record<string, unknown> {
  // Compiling a parser costs more than it saves on one input.
  const parsed = operation.input.safeParse(input, { jitless: true, reportInput: true });
  if (parsed.success) return parsed.data;
  throw new CoreError('invalid_input', parsed.error.issues.map((issue) => explain(issue, label)).join(' '));
}

function explain(issue: z.core.$ZodIssue, label: (field: string) => string): string {
  const [field] = issue.path;
  if (field === undefined) return `${issue.message}.`;
  const name = label(String(field));
  if (issue.input === undefined) return `${name} is required.`;
  const reason = issue.message.replace(/^(Invalid \w+|Too \w+): /, '');
  return `${name} cannot be ${JSON.stringify(issue.input)}: ${reason}.`;
}
