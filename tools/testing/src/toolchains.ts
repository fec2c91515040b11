import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';
import type { Project } from './index.js';
import { skipOutsideCi } from './runners.js';

/** Downloads and compiled libraries, kept between tests and apart from the developer's own. */
const CACHES = join(tmpdir(), `tg-test-caches-${userInfo().uid}`);

/** Lets a project start `programs`. Skips the test when one is absent, or fails it when CI=true. */
export function requirePrograms(project: Project, context: Pick<TestContext, 'skip'>, programs: string[]): void {
  const folders = (process.env['PATH'] ?? '').split(delimiter);
  for (const program of programs) {
    if (!folders.some((folder) => existsSync(join(folder, program))))
      skipOutsideCi(context, `This test needs ${program} on PATH.`);
  }
  project.env['RUSTUP_HOME'] = process.env['RUSTUP_HOME'] ?? join(homedir(), '.rustup');
}

/** The same, with the downloads and caches that its tests need. */
export function useToolchain(project: Project, context: Pick<TestContext, 'skip'>, programs: string[]): Project {
  requirePrograms(project, context, programs);
  const goVersion = programs.includes('go') && execFileSync('go', ['env', 'GOVERSION'], { encoding: 'utf8' }).trim();
  Object.assign(project.env, {
    XDG_CACHE_HOME: CACHES,
    GRADLE_USER_HOME: join(CACHES, 'gradle'),
    // Runs outside the sandbox reuse the standard library that tg compiles for those inside.
    ...(goVersion && { GOCACHE: join(CACHES, 'tg/go-build', encodeURIComponent(goVersion)) }),
  });
  const repository = join(CACHES, 'maven');
  const settings = `<settings><localRepository>${repository}</localRepository></settings>`;
  const mavenHome = join(String(project.env['HOME']), '.m2');
  mkdirSync(mavenHome);
  writeFileSync(join(mavenHome, 'settings.xml'), settings);

  const [program = ''] = programs;
  const download = {
    mvn: ['--batch-mode', `-Dmaven.repo.local=${repository}`, 'test'],
    gradle: ['--no-daemon', 'test'],
  }[program];
  const done = join(CACHES, `${program}.downloaded`);
  if (download && !existsSync(done)) {
    // As a user would have, before the sandbox cuts the network.
    const cwd = join(CACHES, `${program}-project`);
    cpSync(project.root, cwd, { recursive: true, filter: (path) => !path.endsWith('.git') });
    execFileSync(program, download, { cwd, env: { ...process.env, ...project.env } });
    writeFileSync(done, '');
  }
  return project;
}
