import type { ParsedSource } from '@tg/index';

export interface Rebindings {
  /** The symbols in which some name stands for another import or top-level symbol than before. */
  symbols: string[];
  /** True when the file no longer uses something that it imported or defined, and used. */
  losesSome: boolean;
}

/** An import or a new definition can change what code does without touching a token of it. */
export function rebindings(before: ParsedSource, after: ParsedSource): Rebindings {
  const [old, current] = [originsBySymbol(before), originsBySymbol(after)];
  const textOf = (origins: Set<string> | undefined) => [...(origins ?? [])].toSorted().join('\n');
  const stillUsed = new Set([...current.values()].flatMap((origins) => [...origins]));
  return {
    symbols: [...new Set([...old.keys(), ...current.keys()])].filter(
      (name) => name !== '' && textOf(old.get(name)) !== textOf(current.get(name)),
    ),
    losesSome: [...old.values()].some((origins) => [...origins].some((origin) => !stillUsed.has(origin))),
  };
}

/** The key `''` is the top of the file. */
function originsBySymbol({ outline: { symbols, imports }, uses }: ParsedSource): Map<string, Set<string>> {
  const origins = new Map<string, Set<string>>();
  for (const [chain, sites] of uses) {
    const [root = '', step = ''] = chain.split('.');
    const position = Number(root.slice(1));
    const defined = root.startsWith(':') ? symbols[position] : undefined;
    const isTopLevel = defined && defined.parent === undefined && defined.visibility !== 'local';
    const origin = root.startsWith('@') ? `${imports[position]?.specifier}\0${step}` : isTopLevel && defined.name;
    if (!origin) continue;
    for (const [, kind, innermost] of sites) {
      if (kind === 'import' || kind === 'type') continue;
      let owner = symbols[innermost];
      while (owner?.visibility === 'local') owner = symbols[owner.parent ?? -1];
      const name = owner?.name ?? '';
      origins.set(name, (origins.get(name) ?? new Set<string>()).add(origin));
    }
  }
  return origins;
}
