import { createRequire } from 'node:module';

// These paths hold from `src`, from `dist` and from the CLI's bundle alike.
export const MIGRATIONS = new URL('../assets/ticket-migrations', import.meta.url);

export function tgVersion(): string {
  return (createRequire(import.meta.url)('../package.json') as { version: string }).version;
}
