import { test } from 'vitest';
import { openEscrow, outcome } from '../src/escrow.js';
import { RUNNERS } from '../src/shops.js';

test.concurrent.for(RUNNERS)('%s: run, sign and verify in three clones give PASS', async (runner, context) => {
  const { expect } = context;
  const escrow = await openEscrow(context, { runner });
  const { ticket_id } = await escrow.ticket();
  escrow.fix().commit();

  const run = await escrow.run();
  expect(run).toMatchObject({ exitCode: 0, json: { checks: 'ok', signed: false } });
  const receipt = await escrow.sign(run);
  expect(receipt).toMatchObject({ exitCode: 0, json: { checks: 'ok', signed: true } });
  expect(receipt.json).not.toHaveProperty('verdict');
  const verdict = await escrow.verify(receipt);
  expect(outcome(verdict)).toBe('PASS (0)');
  expect(verdict.json).toMatchObject({
    ticket_ids: [ticket_id],
    signer: escrow.keys.ci.key_id,
    freshness: 'EXACT_MATCH',
    base_sha: escrow.editor.git('rev-parse', 'main'),
    validation: { isolation: 'bubblewrap' },
  });
  expect(verdict.json.validation?.runs[0]).toMatchObject({ stage: 'head', passed: 2, failed: 0 });
});
