import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { readDocument } from '@tg/core';
import type { Report } from '../schema.js';

export const UNREADABLE: Report = {
  tests: [],
  load_errors: [{ file: '', message: 'The report of the tests is cut short, too large or not XML.' }],
};

const MAX_REPORT_BYTES = 128 * 2 ** 20;
// Runners copy a test's output into the report as it is, with characters that XML 1.0 forbids.
const FORBIDDEN = /[^\t\n\r\P{Cc}]|[\uFFFE\uFFFF]|&#(x0*1?[\da-f]|0*([12]?\d|3[01]));/giu;

/**
 * The root elements of the file at `path`, or of the files below it that match `name`. Undefined when
 * one cannot be read: a part of the results must not pass for all of them. The parser expands no declared entity.
 */
export async function readXml(path: string, name: RegExp): Promise<XmlElement[] | undefined> {
  const { parseXml } = await import('./parser.js');
  if (!existsSync(path)) return [];
  try {
    // The tests can write here, and must not make this process read what they cannot.
    if (realpathSync(path) !== path) return undefined;
    const files = lstatSync(path).isFile() ? [path] : filesBelow(path).filter((file) => name.test(file));
    const texts = files.map((file) => readDocument(file, MAX_REPORT_BYTES).replace(FORBIDDEN, withoutControl));
    // PHPUnit creates its report when it starts, and fills it when it ends.
    return texts.filter((text) => text !== '').flatMap((text) => parseXml(text).root ?? []);
  } catch {
    return undefined;
  }
}

function withoutControl(found: string): string {
  return /^&#(x0*[ad]|0*1[03]);$/i.test(found) ? found : ' ';
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesBelow(path) : entry.isFile() ? [path] : [];
    })
    .toSorted();
}

/** The children with one of `names`. */
export function childrenOf(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter((child): child is XmlElement => 'name' in child && names.includes(String(child.name)));
}
