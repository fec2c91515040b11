import { compareText } from '@tg/core';
import { categoryOf, type CodeIndex, findUses, GAP_REASONS, importSites } from '@tg/index';
import * as z from 'zod';

const dependentSchema = z.object({
  file: z.string(),
  /** Null for a use at the top of the file, such as an import. */
  symbol: z.string().nullable(),
  line: z.int(),
});

/** The least that an edit of some symbols can affect: what uses them directly. */
export const floorSchema = z.object({
  /** Uses outside tests, once for each using symbol. */
  dependents: z.array(dependentSchema),
  /** The same, where only the name ties the use to the symbol. For a whole file, its importers. */
  possible_dependents: z.array(dependentSchema),
  /** The test files that use the symbols. */
  tests: z.array(z.string()),
  resolution_gaps: z.array(z.object({ file: z.string(), reason: z.enum(GAP_REASONS), detail: z.string() })),
});

export type Floor = z.infer<typeof floorSchema>;
export type Dependent = z.infer<typeof dependentSchema>;

export const EMPTY_FLOOR: Floor = { dependents: [], possible_dependents: [], tests: [], resolution_gaps: [] };

export async function blastRadiusFloor(
  index: CodeIndex,
  targets: readonly { file: string; symbol: string | null }[],
): Promise<Floor> {
  const floors: Floor[] = [];
  for (const { file, symbol } of targets) {
    if (symbol === null) {
      const importers = (await importSites(index, file)).filter((site) => categoryOf(site.file) !== 'test');
      floors.push({ ...EMPTY_FLOOR, possible_dependents: importers.map((site) => ({ ...site, symbol: null })) });
      continue;
    }
    const { references, gaps } = await findUses(index, { name: symbol, file });
    const isTest = (use: { file: string }) => use.file !== file && categoryOf(use.file) === 'test';
    const others = references.filter((use) => !isTest(use) && !(use.file === file && use.symbol === symbol));
    floors.push({
      dependents: others.filter(({ isCertain }) => isCertain),
      possible_dependents: others.filter(({ isCertain, kind }) => !isCertain && kind === 'call'),
      tests: references.filter((use) => isTest(use) && use.isCertain).map((use) => use.file),
      resolution_gaps: gaps,
    });
  }
  return mergeFloors(floors);
}

export function mergeFloors(floors: readonly Floor[]): Floor {
  const distinct = (uses: Dependent[]) =>
    firstOfEach(uses, ({ file, symbol }) => `${file}\0${symbol}`)
      .map(({ file, symbol, line }) => ({ file, symbol, line }))
      .toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line);
  return {
    dependents: distinct(floors.flatMap((floor) => floor.dependents)),
    possible_dependents: distinct(floors.flatMap((floor) => floor.possible_dependents)),
    tests: [...new Set(floors.flatMap((floor) => floor.tests))].toSorted(),
    resolution_gaps: firstOfEach(
      floors.flatMap((floor) => floor.resolution_gaps),
      ({ file }) => file,
    ),
  };
}

function firstOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
