/** What the launcher lets through. Anything else is refused before any other code loads. */
export const KNOWN_COMMANDS: readonly string[] = ['index', 'defs', 'callers', 'find'];
