import { createRequire } from 'node:module';

interface Manifest {
  commands: Record<string, { flags: Record<string, { type: 'boolean' | 'option'; aliases?: string[] }> }>;
}

const { commands }: Manifest = createRequire(import.meta.url)('@tg/cli/oclif.manifest.json');

/** The commands in the built oclif manifest. */
export function manifestNames(): string[] {
  return Object.keys(commands).map((id) => id.replaceAll(':', ' '));
}

/** A command's flags and aliases in the manifest, in the launcher's terms. */
export function manifestFlags(name: string): Record<string, { type: string }> {
  return Object.fromEntries(
    Object.entries(commands[name.replaceAll(' ', ':')]?.flags ?? {}).flatMap(([flag, { type, aliases = [] }]) =>
      [flag, ...aliases].map((each) => [each, { type: type === 'option' ? 'string' : type }]),
    ),
  );
}
