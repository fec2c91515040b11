import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';

const TG = join(dirname(createRequire(import.meta.url).resolve('@tg/cli/package.json')), 'bin/tg.js');

/** Someone with a clone and a home folder of their own. */
export class Party {
  /** @param {string} stage @param {string} name */
  constructor(stage, name) {
    this.name = name;
    this.home = join(stage, name);
    this.clone = join(this.home, 'shop');
    /** @type {NodeJS.ProcessEnv} */
    this.env = {
      PATH: process.env['PATH'],
      TERM: process.env['TERM'],
      NO_COLOR: process.env['NO_COLOR'],
      HOME: this.home,
    };
    mkdirSync(this.clone, { recursive: true });
  }

  /** @param {Record<string, string>} files */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.clone, path)), { recursive: true });
      writeFileSync(join(this.clone, path), content);
    }
  }

  /** @param {string[]} args */
  git(...args) {
    const identity = ['-c', `user.name=${this.name}`, '-c', `user.email=${this.name}@example.invalid`];
    this.#run('git', [...identity, ...args], 0, 'pipe');
  }

  /** Shows the command and its output. Any other exit code ends the demo. @param {number} expected @param {string[]} args */
  tg(expected, ...args) {
    console.log(`\n${this.name}$ tg ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
    this.#run(process.execPath, [TG, ...args], expected, 'inherit');
  }

  /** Runs a command quietly for its JSON. @param {number} expected @param {string[]} args */
  ask(expected, ...args) {
    return JSON.parse(this.#run(process.execPath, [TG, ...args, '--json'], expected, 'pipe'));
  }

  /** @param {string} program @param {string[]} args @param {number} expected @param {'pipe' | 'inherit'} stdio */
  #run(program, args, expected, stdio) {
    const env = { ...this.env, GIT_CONFIG_SYSTEM: devNull };
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: this.clone, env, stdio, encoding: 'utf8' });
    if (status !== expected)
      throw new Error(`${args.join(' ')} ended with ${status}, not ${expected}. ${stdout ?? ''}${stderr ?? ''}`);
    return stdout;
  }
}
