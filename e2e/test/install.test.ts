import { expect, test } from 'vitest';
import { installFromTarball } from '../src/install.js';
import { sampleRepository } from '../src/sample.js';
import { tg } from '../src/tg.js';

test('the tarball installs a tg that runs outside the checkout', { timeout: 300_000 }, async () => {
  const bin = await installFromTarball();
  const project = sampleRepository().write({ 'tool.py': 'def greet():\n    pass\n\ngreet()\n' });

  expect((await tg(project, ['--help'], { bin })).stdout).toContain('callers');
  expect((await tg(project, ['callers', 'addTax'], { bin })).stdout).toContain('src/cart.js:4');
  expect((await tg(project, ['callers', 'greet', '--json'], { bin })).json).toMatchObject({
    callers: [{ file: 'tool.py', line: 4 }],
  });
});
