import { posix } from 'node:path';
import { parentOf } from '@tg/core';
import { below, inside, nameOf } from '../paths.js';
import { configuredBy, filesNamed, isInReach, ownerOf } from '../projects.js';
import { NOTHING_TO_RUN } from '../toolchain.js';
import type { RunnerPlugin, TestSuite } from '../types.js';
import { readEvents } from './events.js';
import { goToolchain } from './toolchain.js';

const CONFIG = /^go\.(mod|sum|work|work\.sum)$/;
/** What `./...` passes over. */
const PASSED_OVER = /(^|\/)([._]|(testdata|vendor)\/)/;

export const goTest: RunnerPlugin = {
  name: 'go',
  async detect(tree) {
    const projects = filesNamed(tree, /^go\.mod$/).map(parentOf);
    if (projects.length === 0) return [];
    const paths = [...tree.files.keys()];
    const modules = new Set(paths.filter((path) => nameOf(path) === 'go.mod').map(parentOf));
    return projects.flatMap((cwd): TestSuite[] => {
      const isTest = (path: string) =>
        path.endsWith('_test.go') && ownerOf(path, modules) === cwd && !PASSED_OVER.test(below(cwd, path) ?? '');
      const isConfig = (path: string) =>
        (CONFIG.test(nameOf(path)) && isInReach(cwd, path)) || below(cwd, path)?.startsWith('vendor/') === true;
      if (!paths.some(isTest)) return [];
      return [
        {
          runner: 'go',
          cwd,
          isTest,
          ...configuredBy(tree, isConfig),
          describe: (files) => ['go', 'test', ...packagesOf(files)],
          async launch(context) {
            if (context.files?.length === 0) return NOTHING_TO_RUN;
            const packages = packagesOf(context.files?.flatMap((file) => inside(context.cwd, file) ?? []));
            const { go, env, readOnly } = await goToolchain(context, cwd);
            return {
              argv: [go, 'test', '-json', '-count=1', '-vet=off', ...packages],
              env,
              readOnly,
              read: (result) => readEvents(result, context, cwd),
            };
          },
        },
      ];
    });
  },
};

/** Go compiles and runs a package's test files together. */
function packagesOf(files: string[] | undefined): string[] {
  const folders = files?.map((file) => posix.dirname(posix.normalize(file))) ?? ['...'];
  return [...new Set(folders)].map((folder) => (folder === '.' ? folder : `./${folder}`));
}
