const WORD = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{N}]+/gu;
const MIN_SHARING_AFFIX = 3;

function wordsOf(name: string): string[] {
  return name.match(WORD)?.map((word) => word.toLowerCase()) ?? [name];
}

/** Equal for 'ticket show', ticket-show, TicketShow and TICKET_SHOW. */
export function keyOf(name: string): string {
  return wordsOf(name).join('');
}

/**
 * Gives the words that tell a member from its `siblings`. What they all start or end with is the convention of that
 * one place: `CsvExporter`, `handle_csv` and `'csv'` are one member.
 */
export function distinguishing(siblings: readonly string[]): (name: string) => string[] {
  const all = siblings.map(wordsOf);
  const shared = (at: number) => {
    const word = all[0]?.at(at);
    const isShared = all.length >= MIN_SHARING_AFFIX && all.every((words) => words.length > 1 && words.at(at) === word);
    return isShared ? word : undefined;
  };
  const [prefix, suffix] = [shared(0), shared(-1)];
  return (name) => {
    const words = wordsOf(name);
    if (words.length > 1 && words[0] === prefix) words.shift();
    if (words.length > 1 && words.at(-1) === suffix) words.pop();
    return words;
  };
}

/** A pattern that matches just this text. */
export function literally(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
