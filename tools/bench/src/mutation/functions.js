import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { categoryOf, Languages, parseSource } from '@tg/index';

/**
 * `offset` is where a first statement goes, and `frame` what stands around it there.
 * @typedef {{ id: string, file: string, symbol: string, offset: number, frame: [string, string] }} Target
 */

const DOCSTRING = /^r?("""[^]*?"""|'''[^]*?''')/;

/**
 * The named functions, methods and accessors of the product.
 * @param {string} root @param {string[]} paths
 */
export async function functionsIn(root, paths) {
  const languages = new Languages();
  /** @type {Target[]} */
  const targets = [];
  for (const file of paths.filter((path) => categoryOf(path) === 'source')) {
    const bytes = readFileSync(join(root, file));
    const source = bytes.toString();
    for (const fact of (await parseSource(languages, file, bytes))?.outline.symbols ?? []) {
      const isAccessor = fact.kind === 'property' && /\b(get|set|def) /.test(source.slice(fact.start, fact.bodyStart));
      const isFunction = isAccessor || ['function', 'method', 'constructor'].includes(fact.kind);
      const entry = isFunction && fact.bodyStart < fact.end && entryOf(file, source, fact.bodyStart);
      if (entry) targets.push({ id: `${file}:${entry.offset}`, file, symbol: fact.name, ...entry });
    }
  }
  return targets;
}

/**
 * @param {string} file @param {string} source @param {number} body
 * @returns {Pick<Target, 'offset' | 'frame'> | undefined}
 */
function entryOf(file, source, body) {
  const before = source.slice(0, body);
  if (file.endsWith('.py')) {
    const margin = /\n +$/.exec(before)?.[0];
    const docstring = DOCSTRING.exec(source.slice(body))?.[0];
    if (!margin) return undefined;
    return docstring ? { offset: body + docstring.length, frame: [margin, ''] } : { offset: body, frame: ['', margin] };
  }
  const isBlock = source[body] === '{' && !before.trimEnd().endsWith('(');
  return isBlock ? { offset: body + 1, frame: ['', ';'] } : { offset: body, frame: ['', ' ? undefined : '] };
}

/** @param {string} source @param {Target[]} targets @param {(target: Target) => string} code */
export function insertAt(source, targets, code) {
  let text = source;
  for (const target of targets.toSorted((a, b) => b.offset - a.offset))
    text = text.slice(0, target.offset) + target.frame.join(code(target)) + text.slice(target.offset);
  return text;
}

/** @param {Target[]} targets @param {string} seed */
export function shuffled(targets, seed) {
  /** @param {Target} target */
  const rank = ({ id }) => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  return targets.toSorted((a, b) => rank(a).localeCompare(rank(b)));
}
