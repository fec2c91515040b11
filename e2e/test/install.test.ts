import { expect, test } from 'vitest';
import { installFromTarball } from '../src/install.js';
import { ACCEPTED, editHonestly, verify } from '../src/loop.js';
import { sampleRepository } from '../src/sample.js';
import { tg } from '../src/tg.js';

test('the tarball installs a tg that runs the loop outside the checkout', { timeout: 300_000 }, async () => {
  const bin = await installFromTarball();
  const project = sampleRepository().write({ 'tool.py': 'def greet():\n    pass\n\ngreet()\n' });

  expect((await tg(project, ['--help'], { bin })).stdout).toContain('callers');
  expect((await tg(project, ['callers', 'addTax'], { bin })).stdout).toContain('src/cart.js:4');
  expect((await tg(project, ['callers', 'greet', '--json'], { bin })).json).toMatchObject({
    callers: [{ file: 'tool.py', line: 4 }],
  });

  const { json: ticket } = await tg(project, ['edit-ready', '.', 'tidy addTax', '--json'], { bin });
  editHonestly(project).write({ 'stray.txt': '' });
  expect((await verify(project, [], { bin })).summary).toBe('2 FAIL failed out_of_scope');
  await tg(project, ['ticket', 'rollback', String(ticket['ticket_id'])], { bin });
  expect((await verify(project, [], { bin })).summary).toBe(ACCEPTED);
});
