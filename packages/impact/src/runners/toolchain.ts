import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import type { Repository } from '@tg/core';
import { RunnerError } from './errors.js';
import { inside } from './paths.js';

/** The installation around `bin/PROGRAM`. Only the program itself when that would expose a home folder. */
export function prefixOf(program: string, { env }: Repository): string {
  const prefix = dirname(dirname(program));
  const homes = [homedir(), env['HOME'] || homedir()];
  return homes.some((home) => inside(prefix, home) !== undefined) ? program : prefix;
}

/** A runner's entry file, as Node would find it from the checkout, and what it needs from outside. */
export function findNodeRunner(repository: Repository, cwd: string, name: string, entry: string) {
  for (let folder = join(repository.root, cwd); ; folder = dirname(folder)) {
    const candidate = join(folder, 'node_modules', name, entry);
    if (existsSync(candidate)) {
      const file = realpathSync(candidate);
      const modules = `${file.split(`${sep}node_modules${sep}`)[0]}${sep}node_modules`;
      const outside = inside(repository.root, file) === undefined && existsSync(modules) ? [modules] : [];
      return { file, readOnly: [prefixOf(process.execPath, repository), ...outside] };
    }
    if (folder === dirname(folder)) {
      const advice = `Install the project's dependencies, for example with \`npm install --save-dev ${name}\`.`;
      throw new RunnerError('runner_missing', `${name} is not installed. ${advice}`);
    }
  }
}
