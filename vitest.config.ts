import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['@tg/source'] } },
  test: {
    include: ['{packages,apps,tools}/*/test/**/*.test.ts', 'e2e/test/**/*.test.ts'],
    testTimeout: 120_000,
  },
});
