import { errorMessage, TgError } from '@tg/core';
import { type Line, paint, style } from './text/spans.js';

// JSON leaves these controls as they are, and a terminal obeys them.
const C1_CONTROLS = /[\u007f-\u009f]/g;

let printed = false;

/** Prints the run's one document. The process must end by itself, or a slow pipe would lose the tail. */
export function printJson(document: object): void {
  const json = JSON.stringify(document, undefined, 2);
  printed = true;
  process.stdout.write(`${json.replace(C1_CONTROLS, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)}\n`);
}

export function printLines(lines: readonly Line[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(paint(lines, stream.isTTY && stream.hasColors()));
}

/** An unknown symbol is thrown like a failure, but it is a complete answer. */
export function isNotFound(error: unknown): boolean {
  return error instanceof TgError && error.code === 'not_found';
}

export function printError(error: unknown, json: boolean): void {
  const { code, message, hint, data } = error instanceof TgError ? error : unexpected(error);
  const answer = isNotFound(error) ? { not_found: true, ...data } : code === 'result_incomplete' && data;
  if (json && !printed) return printJson({ ...answer, error: { code, message, hint: hint ?? null, ...data } });
  printLines([[style.bad('error'), ' ', message, ' ', style.dim(`(${code})`)], hint && ['  ', hint]], process.stderr);
}

function unexpected(error: unknown): TgError {
  if (error instanceof Error && 'syscall' in error)
    return new TgError('io_failed', error.message, { hint: 'Check that path, its permissions and the free space.' });
  return new TgError('internal_error', errorMessage(error), { hint: 'This is a fault in tg. Please report it.' });
}
