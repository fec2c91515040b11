import { fileURLToPath } from 'node:url';

// This file stays at the top of src: the URLs must hold in dist and in the CLI's flat bundle.

/** Files that run inside a project's test process. */
export function runnerAssets() {
  return {
    folder: fileURLToPath(new URL('../assets/runners', import.meta.url)),
    jestReporter: fileURLToPath(new URL('../assets/runners/jest-reporter.cjs', import.meta.url)),
    mochaReporter: fileURLToPath(new URL('../assets/runners/mocha-reporter.cjs', import.meta.url)),
    gradleInit: fileURLToPath(new URL('../assets/runners/gradle-init.gradle', import.meta.url)),
    plugAndPlayEntry: fileURLToPath(new URL('../assets/runners/pnp-entry.cjs', import.meta.url)),
    nodeTestDriver: fileURLToPath(new URL('../assets/runners/node-test-driver.mjs', import.meta.url)),
    pythonModules: fileURLToPath(new URL('../assets/runners/python', import.meta.url)),
    packagePreload: fileURLToPath(new URL('../assets/runners/package-preload.cjs', import.meta.url)),
    vitestReporter: fileURLToPath(new URL('../assets/runners/vitest-reporter.mjs', import.meta.url)),
  };
}
