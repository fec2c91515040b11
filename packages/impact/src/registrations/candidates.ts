import { type CodeIndex, filesContaining } from '@tg/index';
import type { Place } from './places.js';
import { literally } from './spelling.js';

const MAX_PROBES = 10;
const MIN_SHARE = 0.6;

/** Finds, through the text index, the files that name most members of a set. Only those need parsing. */
export class Candidates {
  readonly #index: CodeIndex;
  readonly #answers = new Map<string, string[] | undefined>();

  constructor(index: CodeIndex) {
    this.#index = index;
  }

  async for({ before, after }: Place): Promise<string[]> {
    // Longer names are rarer.
    const probes = [...before]
      .filter(([key]) => after.has(key))
      .map(([, { words }]) => words.join(' '))
      .toSorted((a, b) => b.length - a.length)
      .slice(0, MAX_PROBES);
    const hits = new Map<string, number>();
    let asked = 0;
    for (const probe of probes) {
      if (!this.#answers.has(probe)) this.#answers.set(probe, await filesContaining(this.#index, probe));
      const paths = this.#answers.get(probe);
      if (paths) asked++;
      for (const path of paths ?? []) hits.set(path, (hits.get(path) ?? 0) + 1);
    }
    // The index knows only that a passage has the words. Looking for the names costs less than a parse.
    const names = [...before.values()].map(({ words }) => new RegExp(words.map(literally).join('[\\W_]{0,3}'), 'i'));
    const found: string[] = [];
    for (const [path, count] of hits) {
      const lines = count >= asked * MIN_SHARE ? await this.#index.lines(path) : undefined;
      const text = lines?.slice(1, lines.count);
      if (text && names.filter((name) => name.test(text)).length >= names.length * MIN_SHARE) found.push(path);
    }
    return found;
  }
}
