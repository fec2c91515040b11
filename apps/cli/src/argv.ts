export function isFlag(word: string): boolean {
  return word.startsWith('-') && word !== '-' && word !== '--';
}

/** The flags of a command line; after `--` everything is an argument. */
export function flagsIn(argv: readonly string[]): string[] {
  const end = argv.indexOf('--');
  return argv.slice(0, end === -1 ? undefined : end).filter(isFlag);
}

export function wantsJson(argv: readonly string[]): boolean {
  return flagsIn(argv).includes('--json');
}

export function wantsHelp(argv: readonly string[]): boolean {
  return flagsIn(argv).some((flag) => flag === '--help' || flag === '-h');
}
