import { mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { childOf, isWithin, parentOf, type Tree } from '@tg/core';
import { runnerAssets } from '../../assets.js';
import { below } from '../paths.js';
import { configuredBy, filesNamed, ownerOf } from '../projects.js';
import { fromLine, withExit } from '../report.js';
import { privateCopy } from '../stage.js';
import { existing, findProgram, homeOf, notDownloaded, NOTHING_TO_RUN, notInstalled } from '../toolchain.js';
import type { Launch, LaunchContext, RunnerPlugin, TestSuite } from '../types.js';
import { readModules } from './reports.js';
import { FRAMEWORK_CONFIG, javaToolchain } from './java.js';
import { wrappedProgram } from './wrapper.js';

const TEST_SOURCE = /(^|\/)src\/test\/.+\.(java|kt|groovy|scala)$/;
const BUILD_LOGIC = /(^|\/)(buildSrc|build-logic)\//;
const CONFIG = /^gradle\/|\.gradle(\.kts)?$|(^|\/)(gradlew|gradle\.(properties|lockfile))$/;

export const gradle: RunnerPlugin = {
  name: 'gradle',
  async detect(tree) {
    const named = (name: RegExp) => filesNamed(tree, name).filter((path) => !BUILD_LOGIC.test(path));
    const builds = new Set(named(/^settings\.gradle(\.kts)?$/).map(parentOf));
    for (const path of named(/^build\.gradle(\.kts)?$/))
      if (ownerOf(path, builds) === undefined) builds.add(parentOf(path));
    return [...builds]
      .map((cwd) => suiteOf(tree, cwd, builds))
      .filter(({ isTest }) => [...tree.files.keys()].some(isTest));
  },
};

function suiteOf(tree: Tree, cwd: string, builds: Set<string>): TestSuite {
  const isTest = (path: string) => TEST_SOURCE.test(path) && !BUILD_LOGIC.test(path) && ownerOf(path, builds) === cwd;
  const isConfig = (path: string) =>
    isWithin(cwd, path) && [CONFIG, BUILD_LOGIC, FRAMEWORK_CONFIG].some((each) => each.test(below(cwd, path) ?? ''));
  return {
    runner: 'gradle',
    cwd,
    isTest,
    ...configuredBy(tree, isConfig),
    describe: () => [tree.files.has(childOf(cwd, 'gradlew')) ? './gradlew' : 'gradle', 'test'],
    async launch(context) {
      if (context.files?.length === 0) return NOTHING_TO_RUN;
      const { argv, env, readOnly } = await gradleToolchain(context, cwd);
      const copy = await privateCopy(context, (path) => /(^|\/)\.gradle\//.test(path));
      const reports = join(context.scratch, 'junit');
      mkdirSync(reports);
      const fresh = ['--no-daemon', '--no-build-cache', '--no-configuration-cache', '--no-watch-fs', '--rerun-tasks'];
      return {
        argv: [...argv, 'test', '--continue', '--console=plain', ...fresh, '--init-script', runnerAssets().gradleInit],
        cwd: join(copy, cwd),
        env: { ...env, TG_RUN_JUNIT: reports },
        readOnly,
        async read({ exitCode, output }) {
          const errors = fromLine(output('stderr'), /^(e: |.*: error: )|(?<=^\* What went wrong:\n)/m);
          const [download] = /^.*(offline mode|Plugin \[id: .* was not found).*$/m.exec(errors) ?? [];
          if (download && context.isSandboxed) notDownloaded('gradle test', download);
          const folders = readdirSync(reports).map((name) => {
            const module = posix
              .join('/', cwd, new URLSearchParams(`m=${name.replace(/^in-/, '')}`).get('m') ?? '')
              .slice(1);
            return [module, join(reports, name)] as const;
          });
          return withExit(await readModules(context, folders, isTest), exitCode, errors);
        },
      };
    },
  };
}

async function gradleToolchain(context: LaunchContext, cwd: string): Promise<Launch> {
  const { repository, scratch, isSandboxed } = context;
  const userHome = repository.env['GRADLE_USER_HOME'] || join(homeOf(repository), '.gradle');
  const properties = childOf(cwd, 'gradle/wrapper/gradle-wrapper.properties');
  const program =
    (await wrappedProgram(await context.tree(), properties, join(userHome, 'wrapper/dists'), 'gradle')) ??
    findProgram(repository, 'gradle') ??
    notInstalled('Gradle', 'Install it, or run ./gradlew once.');
  const java = await javaToolchain(context);
  if (!isSandboxed) return { argv: [program], env: { ...java.env, GRADLE_USER_HOME: userHome }, readOnly: [] };

  const launcher = realpathSync(program);
  const caches = join(userHome, 'caches');
  // Not init.d or gradle.properties, which may hold passwords.
  const parts = [launcher, join(dirname(dirname(launcher)), 'lib'), join(caches, 'modules-2')];
  return {
    argv: [launcher, '--offline'],
    env: { ...java.env, GRADLE_USER_HOME: join(scratch, 'gradle'), GRADLE_RO_DEP_CACHE: caches },
    readOnly: [...java.readOnly, ...existing(parts)],
  };
}
