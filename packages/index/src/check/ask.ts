import { incomplete, isOutOfTime } from '@tg/core';
import { sql } from 'drizzle-orm';
import { wasCut } from '../build/plan.js';
import type { CodeIndex } from '../code-index.js';
import { insertRows, list } from '../store/bulk.js';
import { checked } from '../store/schema.js';
import type { Answer, CheckedUse, Question } from './answers.js';

/** Looks up a question's answer, which is empty when there is none. */
export type Answers = (question: Question) => CheckedUse[];

/** Takes answers from the index, and starts a type checker only for those that it lacks. */
export async function askCheckers(index: CodeIndex, asked: readonly Question[]): Promise<Answers> {
  const keyOf = ({ file, name }: Question) => `${file}\0${name}`;
  const known = new Map<string, CheckedUse[]>();
  const learn = (answers: Answer[]) => answers.forEach(([file, name, uses]) => known.set(keyOf({ file, name }), uses));
  const answers: Answers = (question) => known.get(keyOf(question)) ?? [];
  const questions = [...new Map(asked.map((question) => [keyOf(question), question])).values()].filter(
    ({ file }) => index.languages.forPath(file)?.loadChecker,
  );
  if (questions.length === 0 || wasCut(index.snapshot)) return answers;

  const names = list([...new Set(questions.map(({ name }) => name))]);
  learn(await index.rowsByFile(sql`file_id, name, json(uses)`, sql`FROM ${checked} WHERE name IN ${names}`));
  const open = () => questions.filter((question) => !known.has(keyOf(question)));
  for (const language of index.languages.all) {
    const own = open().filter(({ file }) => index.languages.forPath(file) === language);
    if (own.length === 0) continue;
    const { runChecker } = await import('./run-checker.js');
    const found = await runChecker(index, language, own);
    learn(found);
    const rows = found.map(([file, name, uses]) => [name, index.file(file)?.id, JSON.stringify(uses)]);
    await index.remember((db) => insertRows(db, checked, ['name', 'file_id', 'uses'], rows));
  }
  if (open().length > 0 && isOutOfTime(index.work)) {
    const message =
      'The deadline passed while checking types, so some uses are only listed as possible; the next call continues.';
    index.status.incomplete ??= incomplete('deadline', message);
  }
  return answers;
}
