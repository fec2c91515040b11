import { loadOperation, type OperationResult } from '@tg/agent';
import { flagsIn, wantsJson } from '../argv.js';
import type { BaseCommand } from '../oclif/base-command.js';
import { defineCommand } from '../oclif/define-command.js';
import { printLines } from '../output.js';
import { perform } from '../process.js';
import { indent, location } from '../text/layout.js';
import { type Line, style } from '../text/spans.js';

type Result = OperationResult<'find'>;

const PREVIEW_LINES = 5;

function matchLines({ file, line, symbol, text, text_start_line, why_ranked }: Result['matches'][number]): Line[] {
  const numbered = text.split(/\r?\n/).map((code, offset) => ({ code, at: text_start_line + offset }));
  const preview = numbered.filter(({ code, at }) => at >= line - 1 && code.trim() !== '').slice(0, PREVIEW_LINES);
  const width = String(preview.at(-1)?.at).length;
  return [
    [location(file, line), symbol !== null && ['  ', style.strong(symbol)]],
    ...indent([
      style.dim(why_ranked.join('; ')),
      ...preview.map(({ code, at }) => [style.dim(String(at).padStart(width)), '  ', code]),
    ]),
    '',
  ];
}

const command = defineCommand('find', {
  description: 'Ranks passages by their words, symbols and paths. Exits 1 when nothing matches.',
  examples: ['tg find "where are cookies signed"', 'tg find mergePath src --limit 3 --json'],
  render: ({ matches, omitted, rank_fallback_reason }) => [
    ...matches.flatMap(matchLines),
    matches.length === 0 && 'No matches.',
    omitted.matches > 0 && style.dim(`and ${omitted.matches} more (--limit 0 --max-tokens 0 shows all)`),
    style.dim('Ranked by words and structure. ', rank_fallback_reason),
  ],
});

/** Adds `--ndjson`. `printLines` writes control characters as `\uXXXX`, which is JSON too. */
export default command.then(
  (Plain) =>
    class extends (Plain as unknown as new (...args: never[]) => BaseCommand) {
      override async run(): Promise<void> {
        if (wantsJson(this.argv) || !flagsIn(this.argv).includes('--ndjson')) return Plain.prototype.run.call(this);
        const { matches, ...summary } = (await perform(await loadOperation('find'), await this.readLine())) as Result;
        const records = [...matches.map((match) => ({ type: 'match', ...match })), { type: 'summary', ...summary }];
        printLines(records.map((record) => JSON.stringify(record)));
      }
    } as unknown as typeof Plain,
);
