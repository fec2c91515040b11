import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createFolder, type Project } from '@tg/testing';
import { parseAllDocuments } from 'yaml';
import type { Escrow } from './escrow.js';
import { DOORS, tg, WORKSPACE } from './tg.js';

export const CI_FILES = join(WORKSPACE, 'docs/ci');
const JOBS = ['run', 'sign', 'gate'] as const;
type JobName = (typeof JOBS)[number];

interface Job {
  /** The shell lines that call tg-pipeline. */
  lines: string[];
  getsKey: boolean;
  isAlwaysRun: boolean;
  artifact: string;
}

interface GitHubJob {
  if?: string;
  steps: { run?: string; uses?: string; env?: { KEY?: string }; with?: { path?: string } }[];
}

interface GitLabJob {
  before_script: string[];
  script: string[];
  when?: string;
  environment?: { name: string };
  artifacts: { paths: string[] };
}

function definition<T>(name: string): T {
  return parseAllDocuments(readFileSync(join(CI_FILES, name), 'utf8'))
    .at(-1)
    ?.toJS() as T;
}

/** Each job as the shipped file defines it. */
export const PLATFORMS = {
  github(name: JobName): Job {
    const job = definition<{ jobs: Record<JobName, GitHubJob> }>('github.yml').jobs[name];
    return {
      lines: job.steps.flatMap(({ run }) => run ?? []),
      getsKey: job.steps.some(({ env }) => env?.KEY !== undefined),
      isAlwaysRun: job.if === 'always()',
      artifact: job.steps.find(({ uses }) => uses?.includes('upload-artifact'))?.with?.path ?? '',
    };
  },
  gitlab(name: JobName): Job {
    const { default: shared, [name]: job } = definition<Record<JobName | 'default', GitLabJob>>('gitlab.yml');
    return {
      lines: [...shared.before_script, ...job.script],
      getsKey: job.environment?.name === 'tg-signer',
      isAlwaysRun: job.when === 'always',
      artifact: job.artifacts.paths[0] ?? '',
    };
  },
};

/** Plays the jobs for the editor's last commit, each in its own folder and home, with the built tg installed. */
export async function playPipeline(escrow: Escrow, platform: keyof typeof PLATFORMS, install = 'true') {
  const { editor, keys } = escrow;
  const results: string[] = [];
  let [artifacts, log] = [createFolder(), ''];
  for (const name of JOBS) {
    const { lines, getsKey, isAlwaysRun, artifact } = PLATFORMS[platform](name);
    if (!isAlwaysRun && results.some((result) => result.endsWith('failed'))) continue;
    const runner = prepareRunner(artifacts);
    const key =
      platform === 'github'
        ? { KEY: readFileSync(keys.ci.private_key_path, 'utf8'), RUNNER_TEMP: runner.env['HOME'] }
        : { TG_EVIDENCE_SIGNING_KEY: keys.ci.private_key_path };
    const env = {
      ...(getsKey && key),
      TG_WORK: runner.path('work'),
      TG_REPOSITORY: `file://${editor.root}`,
      TG_BASE_BRANCH: 'main',
      TG_HEAD: editor.git('rev-parse', 'HEAD'),
      TG_INSTALL: install,
      TG_EVIDENCE_TRUSTED_KEYS: `${keys.ci.public_key},${keys.reviewer.public_key}`,
    };
    const script = lines.filter((line) => /tg-pipeline (?!install)/.test(line)).join('\n');
    const { exitCode, stdout, stderr } = await tg(runner, ['-e', '-c', script], { bin: 'bash', env });
    results.push(`${name} ${exitCode === 0 ? 'passed' : 'failed'}`);
    log += stdout + stderr;
    artifacts = createFolder();
    if (existsSync(runner.path(artifact))) cpSync(runner.path(artifact), artifacts.path(artifact), { recursive: true });
  }
  return { results: results.join(', '), log, artifacts };
}

function prepareRunner(artifacts: Project): Project {
  const runner = createFolder();
  cpSync(artifacts.root, runner.root, { recursive: true });
  for (const file of ['tg-pipeline', '.ci/tg-pipeline']) cpSync(join(CI_FILES, 'tg-pipeline'), runner.path(file));
  mkdirSync(runner.path('work/tg/bin'), { recursive: true });
  symlinkSync(DOORS.launcher, runner.path('work/tg/bin/tg'));
  return runner;
}
