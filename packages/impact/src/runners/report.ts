import { isAbsolute } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { compareText, readDocument } from '@tg/core';
import { inside } from './paths.js';
import { type Report, reportSchema } from './schema.js';

const MAX_REPORT_BYTES = 256 * 2 ** 20;
const MAX_MESSAGE_LENGTH = 500;

/** The folder in scratch space that holds a copy of the tree, for a runner that builds beside the source. */
export const PRIVATE_COPY = 'tree';

export interface RunFolders {
  directory: string;
  root: string;
  scratch: string;
}

/** Undefined when the report is absent, cut short or not a report. */
export function readReport(file: string): Report | undefined {
  try {
    return reportSchema.parse(JSON.parse(readDocument(file, MAX_REPORT_BYTES)));
  } catch {
    return undefined;
  }
}

/** A run that went wrong although its report shows nothing wrong did not get as far as its tests. */
export function withExit(report: Report | undefined, exitCode: number | null, message: string): Report | undefined {
  const { tests = [], load_errors = [] } = report ?? {};
  if (exitCode === 0 || load_errors.length > 0 || tests.some(({ status }) => status === 'failed')) return report;
  return { tests, load_errors: [{ file: '', message: message.trim() || `Ended with ${exitCode ?? 'a signal'}.` }] };
}

/** The text from the first line that matches, or all of it. */
export function fromLine(text: string, line: RegExp): string {
  return text.slice(Math.max(0, text.search(line)));
}

/** Removes colour, and the paths that differ between equal runs. */
export function scrub(text: string, { directory, root, scratch }: RunFolders): string {
  let plain = stripVTControlCharacters(text).replaceAll(`${scratch}/${PRIVATE_COPY}/`, '').replaceAll(scratch, '<tmp>');
  for (const folder of [directory, root].toSorted((a, b) => b.length - a.length)) {
    plain = plain.replaceAll(`file://${folder}/`, '').replaceAll(`${folder}/`, '').replaceAll(folder, '.');
  }
  return plain;
}

/** Makes a report comparable with that of another run. */
export function normalise({ tests, load_errors }: Report, folders: RunFolders): Report {
  const fileOf = (file: string) =>
    isAbsolute(file) ? (inside(folders.directory, file) ?? inside(folders.root, file) ?? '') : file;
  const shorten = (message: string) =>
    scrub(message, folders)
      .replace(/\n\s+at .*/g, '')
      .trim()
      .slice(0, MAX_MESSAGE_LENGTH);
  const uniqueName = nameGiver();
  return {
    tests: tests
      .map(({ file, name, status, message }) => ({
        file: fileOf(file),
        name: uniqueName(fileOf(file), scrub(name, folders)),
        status,
        ...(message && { message: shorten(message) }),
      }))
      .toSorted(byFile),
    load_errors: load_errors
      .map(({ file, message }) => ({ file: fileOf(file), message: shorten(message) }))
      .toSorted(byFile),
  };
}

function byFile(a: { file: string }, b: { file: string }): number {
  return compareText(a.file, b.file);
}

/** Numbers repeats as `name #2`, passing over a number that a test has taken by its own name. */
function nameGiver(): (file: string, name: string) => string {
  const counts = new Map<string, number>();
  return function give(file, name): string {
    const key = `${file}\0${name}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count === 1 ? name : give(file, `${name} #${count}`);
  };
}
