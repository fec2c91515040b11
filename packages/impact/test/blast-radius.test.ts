import { Deadline, discoverRepository } from '@tg/core';
import { withIndex } from '@tg/index';
import { createFolder, type Files } from '@tg/testing';
import { expect, test } from 'vitest';
import { blastRadius, toMermaid } from '../src/index.js';

async function radiusOf(files: Files, name: string, maxDepth = 3) {
  const { root, env } = createFolder(files);
  const radius = await withIndex(discoverRepository(root, env), {}, (index) =>
    blastRadius(index, { name, file: 'a.ts' }, { maxDepth }),
  );
  const tree = radius.caller_tree.map(
    ({ id, parent, symbol, is_certain }) => `${id} ${symbol}${is_certain ? '' : '?'} > ${parent}`,
  );
  return { ...radius, tree };
}

const CHAIN = {
  'a.ts': "import { c } from './c';\nexport function a() { a(); c(); }",
  'b.ts': "import { a } from './a';\nexport const b = () => [a(), a()];",
  'c.ts': "import { b } from './b';\nexport const c = () => [1].map(b);",
  'c.test.ts': "import { c } from './c';\nc();",
  'barrel.ts': "export { a } from './a';",
  'broken.ts': 'b(',
  'other.test.ts': '',
};

test('follows calls and reads, once each, and ends at a cycle', async () => {
  expect(await radiusOf(CHAIN, 'a')).toMatchObject({
    tree: ['1 b > 0', '2 c > 1', '3 null > 2'],
    affected_files: ['a.ts', 'b.ts', 'barrel.ts', 'c.ts', 'c.test.ts'],
    tests: ['c.test.ts'],
    depth_limited: false,
    resolution_gaps: [{ file: 'broken.ts' }],
  });
});

test('says when the depth cut the walk', async () => {
  expect(await radiusOf(CHAIN, 'a', 1)).toMatchObject({ tree: ['1 b > 0'], tests: [], depth_limited: true });
});

test('what lies beyond an interface is possible, and a mere namesake is not followed', async () => {
  const files = {
    'a.ts': 'export interface Job { run(): void }\nexport class Backup implements Job { run() {} }',
    'b.ts':
      "import type { Job } from './a';\nexport const start = (job: Job) => job.run();\nexport const guess = (x: any) => x.run();",
    'b.test.ts': "import { start } from './b';\nstart(job);",
    'c.ts': "import { guess } from './b';\nguess(1);",
  };
  expect(await radiusOf(files, 'Backup.run')).toMatchObject({
    tree: ['1 start? > 0', '2 guess? > 0', '3 null? > 1'],
    affected_files: [],
    possibly_affected_files: ['b.ts', 'b.test.ts'],
    tests: ['b.test.ts'],
  });
});

test('a walk that runs out of time is incomplete', async () => {
  const { root, env } = createFolder({ 'a.ts': 'function a() {}\nconst b = () => a();\nconst c = () => a();' });
  const repository = discoverRepository(root, env);
  const snapshot = await withIndex(repository, {}, async (index) => index.snapshot);
  await withIndex(repository, { snapshot, deadline: new Deadline(0) }, async (index) => {
    await blastRadius(index, { name: 'a', file: 'a.ts' }, { maxDepth: 3 });
    expect(index.status.incomplete).toMatchObject({ incomplete_reason_class: 'deadline' });
  });
});

test('names stay text in a flowchart', () => {
  const node = { id: 1, parent: 0, depth: 1, symbol: 'A.#b', file: '"]\n<i>`%%.ts', line: 1, is_certain: false };
  expect(toMermaid({ name: 'a', file: 'a.ts' }, [node], 2).split('\n')).toEqual([
    'flowchart RL',
    '  n0["a<br>a.ts"]',
    '  n1["A.#35;b<br>#34;#93;#10;#60;i#62;#96;#37;#37;.ts"] -.-> n0',
    '  more["and 2 more"]',
  ]);
});
