import * as z from 'zod';

/** The output fields of what `bounded` returns, from the schema of each list's entries. */
export function boundedLists<Entries extends Record<string, z.ZodType>>(entries: Entries) {
  const each = (schemaOf: (entry: z.ZodType) => z.ZodType) =>
    Object.fromEntries(Object.entries(entries).map(([name, entry]) => [name, schemaOf(entry)]));
  return { ...each((entry) => z.array(entry)), omitted: z.object(each(() => z.int())) } as {
    [Name in keyof Entries]: z.ZodArray<Entries[Name]>;
  } & { omitted: z.ZodObject<Record<keyof Entries, z.ZodInt>> };
}

/** Cuts each list to `limit` entries (0 keeps all), and counts under `omitted` what each list lost. */
export function bounded<Lists extends Record<string, readonly unknown[]>>(
  lists: Lists,
  limit: number,
): Lists & { omitted: Record<keyof Lists, number> } {
  const kept: Record<string, readonly unknown[]> = {};
  const omitted: Record<string, number> = {};
  for (const [name, list] of Object.entries(lists)) {
    kept[name] = limit === 0 ? list : list.slice(0, limit);
    omitted[name] = list.length - kept[name].length;
  }
  return { ...kept, omitted } as Lists & { omitted: Record<keyof Lists, number> };
}
