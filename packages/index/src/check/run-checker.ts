import { setImmediate as nextTurn } from 'node:timers/promises';
import { isOutOfTime } from '@tg/core';
import { sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import type { Checker, Declaration } from '../languages/checker.js';
import { shortName } from '../languages/facts.js';
import type { LanguagePlugin } from '../languages/plugin.js';
import { FactsReader, type Module } from '../query/facts-reader.js';
import { files } from '../store/schema.js';
import type { Answer, CheckedUse, Member, Question } from './answers.js';

/** A compiler needs about thirty times its input in memory. */
const MAX_PROGRAM_BYTES = 48 * 2 ** 20;

interface Session {
  checker: Checker;
  added: Set<string>;
}

/** Further questions about one snapshot reuse what its checkers have parsed. */
const sessions = new WeakMap<CodeIndex, Map<LanguagePlugin, Session>>();

/** Answers as many of the questions, all about files of `language`, as the deadline allows. */
export async function runChecker(index: CodeIndex, language: LanguagePlugin, questions: Question[]): Promise<Answer[]> {
  if (!language.loadChecker || isOutOfTime(index.work)) return [];
  const ambient = await index.rowsByFile(sql`id`, sql`FROM ${files} WHERE is_ambient`);
  const modules = await withImports(index, language, [
    ...ambient.map(([path]) => path),
    ...questions.map(({ file }) => file),
  ]);
  const bytes = [...modules.keys()].reduce((sum, path) => sum + (index.snapshot.files.get(path)?.size ?? 0), 0);
  if (bytes > MAX_PROGRAM_BYTES) return [];

  const ofIndex = sessions.get(index) ?? new Map<LanguagePlugin, Session>();
  const { checker, added } = ofIndex.get(language) ?? {
    checker: await language.loadChecker(),
    added: new Set<string>(),
  };
  sessions.set(index, ofIndex.set(language, { checker, added }));
  for (const { path, imports, targets } of modules.values()) {
    if (isOutOfTime(index.work)) return [];
    if (added.has(path)) continue;
    const found = imports.map(({ specifier }, i): [string, string] => [specifier, targets[i] ?? '']);
    const text = (await index.lines(path)).slice(1, Infinity);
    checker.add(path, { text, imports: new Map(found.filter(([, target]) => modules.has(target))) });
    added.add(path);
  }

  const answers: Answer[] = [];
  for (const { file, name } of questions) {
    await nextTurn();
    if (isOutOfTime(index.work)) break;
    answers.push([file, name, usesOf(checker, { file, name }, modules)]);
    index.work.onProgress?.({ stage: 'Checking types', done: answers.length, total: questions.length });
  }
  return answers;
}

function usesOf(checker: Checker, { file, name }: Question, modules: Map<string, Module>): CheckedUse[] {
  const toMember = ({ path, offset, isStructural }: Declaration): Member => {
    const position = modules
      .get(path)
      ?.symbols.findLastIndex(
        (symbol) => symbol.start <= offset && offset < symbol.bodyStart && shortName(symbol.name) === name,
      );
    return [path, position ?? -1, isStructural];
  };
  try {
    return checker
      .usesOf(file, name)
      .map(({ line, isCall, declarations }) => [line, isCall, declarations?.map(toMember) ?? null]);
  } catch {
    // Odd code can overflow a compiler's stack or trip its assertions. Its uses then stay possible.
    return [];
  }
}

/** The files that parse among `roots` and all that they import. */
async function withImports(index: CodeIndex, language: LanguagePlugin, roots: string[]): Promise<Map<string, Module>> {
  const modules = new Map<string, Module>();
  for (let paths = roots; paths.length > 0;) {
    const fresh = [...new Set(paths)].filter(
      (path) => !modules.has(path) && index.languages.forPath(path) === language,
    );
    const found = (await FactsReader.of(index).modules(fresh)).filter(({ syntaxError }) => !syntaxError);
    for (const module of found) modules.set(module.path, module);
    paths = found.flatMap(({ targets }) => targets);
  }
  return modules;
}
