import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['@tg/source'] } },
  test: {
    include: ['{packages,apps,tools}/*/test/**/*.test.ts', 'e2e/test/**/*.test.ts'],
    // Most tests wait for a child process, so even two cores are not kept busy by fewer.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 120_000,
  },
});
