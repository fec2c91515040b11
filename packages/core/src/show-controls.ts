// Controls move the cursor or start escapes; the others break or reorder a line.
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text as one line that reads in the order in which it is stored. */
export function showControls(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character === '\t' ? '  ' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
