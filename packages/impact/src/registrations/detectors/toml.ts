import { parse, TomlError } from 'smol-toml';
import type { SourceFile } from '../../syntax/source-file.js';
import type { DetectorPlugin, MemberSet } from '../types.js';

/** The tables and lists of a TOML manifest, such as `project.scripts` and `workspace.members`. */
export const toml: DetectorPlugin = {
  name: 'toml',
  detect(file) {
    try {
      return file.path.endsWith('.toml') ? setsIn(file, parse(file.text), [], 0) : [];
    } catch (error) {
      if (error instanceof TomlError) return [];
      throw error;
    }
  },
};

/** The parser gives no positions, so each name is looked for after its table's. */
function setsIn(file: SourceFile, value: unknown, path: string[], from: number): MemberSet[] {
  if (typeof value !== 'object' || value === null) return [];
  const offsetOf = (name: string) => Math.max(from, file.text.indexOf(name, from));
  const names = Array.isArray(value) ? value.map((item) => item?.name ?? item) : Object.keys(value);
  const members = names
    .filter((name) => typeof name === 'string')
    .map((name) => ({ name, line: file.lines.lineAt(offsetOf(name)), start: 0, end: 0, symbols: [] }));
  const inner = Array.isArray(value) ? [] : Object.entries(value);
  return [
    ...(path.length > 0 ? [{ kind: 'manifest', name: path.join('.'), line: file.lines.lineAt(from), members }] : []),
    ...inner.flatMap(([key, item]) => setsIn(file, item, [...path, key], offsetOf(key))),
  ];
}
