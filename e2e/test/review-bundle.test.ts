import { readFileSync, truncateSync } from 'node:fs';
import { type Bundle, MAX_BUNDLE_BYTES } from '@tg/evidence';
import { test } from 'vitest';
import { AGAINST, type Context, type Escrow, openEscrow } from '../src/escrow.js';
import { BASE, bundle, gate, STRICT, verify } from '../src/review.js';
import { tg } from '../src/tg.js';

async function fixed(context: Context) {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  const head = escrow.fix().commit();
  const receipt = await escrow.emit();
  return { escrow, head, receipt, file: await bundle(escrow, [receipt]) };
}

async function secondEdit(escrow: Escrow): Promise<void> {
  await escrow.ticket('--symbol', 'size');
  escrow.editor.replace('src/cart.js', 'amounts.length', '[...amounts].length').commit();
}

function altered({ outside }: Escrow, file: string, change: (bundle: Bundle) => object): string {
  const original = JSON.parse(readFileSync(file, 'utf8')) as Bundle;
  return outside.write({ 'altered.json': JSON.stringify({ ...original, ...change(original) }) }).path('altered.json');
}

test('an honest edit is valid until its tree changes', async (context) => {
  const { expect } = context;
  const { escrow, head, receipt, file } = await fixed(context);
  const clone = escrow.clone();
  const base = clone.git('rev-parse', 'origin/main');
  expect((await verify(clone, file, ...BASE, ...STRICT)).json).toMatchObject({
    valid: true,
    verdict: 'PASS',
    base_sha: base,
    base_confirmed_by: 'git',
    head_sha: head,
    merge_sha: null,
    merge_state: null,
  });
  expect((await verify(clone, file, ...STRICT)).json).toMatchObject({ verdict: 'PASS', base_confirmed_by: 'signer' });

  const attach = ['--manifest', escrow.outside.write({ notes: 'notes' }).path('notes')];
  const printed = await tg(clone, ['review-bundle', 'create', '--receipt', receipt.file, ...attach, '--json']);
  expect(printed.json).toMatchObject({ base_sha: base, manifest: { name: 'notes', text: 'notes' } });
  clone.write({ 'printed.json': printed.stdout }).git('commit', '--amend', '--message', 'reworded');
  expect(await gate(clone, 'printed.json', ...BASE, ...STRICT)).toBe('PASS (0)');

  clone.replace('src/auth.js', "'admin'", "'guest'").git('commit', '--all', '--message', 'more');
  expect(await gate(clone, file, '--min-receipts', '0')).toBe('UNVERIFIED head_unbound (1)');
  expect(await gate(clone, file, '--against', head, ...BASE, ...STRICT)).toBe('PASS (0)');
});

test('only distinct receipts from keys that are pinned and not held count', async (context) => {
  const { expect } = context;
  const { escrow, file } = await fixed(context);
  const clone = escrow.clone();
  const padded = altered(escrow, file, ({ receipts }) => ({
    receipts: receipts.flatMap((each) => [
      each,
      each,
      { ...each, signatures: [...each.signatures, ...each.signatures] },
    ]),
  }));
  expect(await gate(clone, padded, '--min-receipts', '2')).toBe('UNVERIFIED too_few_receipts (1)');

  clone.env['TG_EVIDENCE_SIGNING_KEY'] = escrow.keys.ci.private_key_path;
  expect(await gate(clone, file, ...BASE, ...STRICT)).toBe('UNVERIFIED too_few_receipts self_attested (1)');
  clone.env['TG_EVIDENCE_SIGNING_KEY'] = clone.env['TG_EVIDENCE_TRUSTED_KEYS'] = undefined;
  expect(await gate(clone, file)).toBe('UNVERIFIED too_few_receipts (1)');
  expect(await gate(clone, file, '--min-receipts', '0')).toBe('UNVERIFIED (0)');
  expect(await gate(clone, file, '--min-receipts', '0', ...BASE, ...STRICT)).toBe('UNVERIFIED untrusted_signer (1)');
  expect(await gate(clone, file, '--trusted-key', escrow.keys.ci.public_key, ...STRICT)).toBe('PASS (0)');
});

test('an unsigned receipt cannot carry a trusted one to a later head', async (context) => {
  const { escrow, receipt } = await fixed(context);
  await secondEdit(escrow);
  const file = await bundle(escrow, [receipt, await escrow.run(['--against', 'HEAD~1'])]);
  context.expect(await gate(escrow.clone(), file, ...BASE)).toBe('UNVERIFIED head_unbound (1)');
});

test('a forged or FAIL receipt spoils a bundle, whatever the flags', async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  await escrow.ticket();
  escrow.botch().commit();
  const failed = await escrow.emit();
  escrow.editor.replace('src/price.js', 'amount * 1.3', escrow.shop.rounded).commit();
  const passed = await escrow.emit();
  const clone = escrow.clone();
  expect(await gate(clone, await bundle(escrow, [failed, passed]), '--min-receipts', '0')).toBe(
    'FAIL validation_failed (1)',
  );
  const forged = altered(escrow, await bundle(escrow, [passed]), ({ receipts }) => ({
    receipts: [...receipts, { ...passed.json, signatures: failed.json.signatures }],
  }));
  expect(await gate(clone, forged, '--min-receipts', '0')).toBe('FAIL receipt_invalid (1)');
});

test('receipts must join from the merge base to the head', async (context) => {
  const { expect } = context;
  const { escrow, receipt: first } = await fixed(context);
  await secondEdit(escrow);
  const second = await escrow.emit(['--against', 'HEAD~1']);
  const clone = escrow.clone();
  const both = await bundle(escrow, [second, first]);
  expect(await gate(clone, both, ...BASE, ...STRICT, '--min-receipts', '2')).toBe('PASS (0)');
  expect(await gate(clone, await bundle(escrow, [second]), ...STRICT)).toBe('UNVERIFIED not_covered (1)');
  const late = await bundle(escrow, [second], ['--against', 'HEAD~1']);
  expect(await gate(clone, late, ...BASE)).toBe('UNVERIFIED base_mismatch (1)');

  escrow.editor.replace('src/auth.js', "'admin'", "'guest'").commit();
  await escrow.ticket('--symbol', 'formatPrice');
  escrow.editor.replace('src/price.js', 'amount.toFixed', 'Number(amount).toFixed').commit();
  const gapped = await bundle(escrow, [first, second, await escrow.emit(['--against', 'HEAD~1'])]);
  expect(await gate(escrow.clone(), gapped, ...BASE, '--min-receipts', '3')).toBe('UNVERIFIED (0)');
  expect(await gate(escrow.clone(), gapped, ...BASE, ...STRICT)).toBe('UNVERIFIED not_covered (1)');
});

test('a base that the signer was not told needs --base', async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  const { ticket_id } = await escrow.ticket();
  const job = escrow.clone().write({ 'src/price.js': escrow.fix().read('src/price.js') });
  const receipt = await escrow.emit(['--ticket', escrow.editor.path(`.tg/tickets/${ticket_id}.json`)], job);
  escrow.editor.commit();
  const [file, clone] = [await bundle(escrow, [receipt]), escrow.clone()];
  expect(await gate(clone, file, ...STRICT)).toBe('UNVERIFIED not_covered base_unconfirmed (1)');
  expect(await gate(clone, file, ...BASE, ...STRICT)).toBe('PASS (0)');
});

test('a head with two merge bases is not valid', async (context) => {
  const { escrow, file } = await fixed(context);
  const clone = escrow.clone();
  const commit = (...parents: string[]) =>
    clone.git('commit-tree', 'HEAD^{tree}', '-m', parents.join(), ...parents.flatMap((parent) => ['-p', parent]));
  const [left, right] = [commit('origin/main'), commit('HEAD~1')];
  const refs = ['--against', commit(left, right), '--base', commit(right, left)];
  const { json } = await verify(clone, file, ...refs);
  context.expect(json.policy.reasons).toMatchObject([{ message: context.expect.stringContaining('2 merge bases') }]);
});

test('an approval committed after the receipt counts', async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  const ticket = await escrow.ticket();
  escrow.fix().replace('package.json', '"shop"', '"store"').commit();
  const file = await bundle(escrow, [await escrow.emit()]);
  expect(await gate(escrow.clone(), file, ...BASE, ...STRICT)).toBe('UNVERIFIED needs_approval (1)');
  await escrow.approve(ticket);
  expect((await verify(escrow.clone(), file, ...BASE, ...STRICT)).json).toMatchObject({
    verdict: 'PASS',
    receipts: [{ signer: escrow.keys.ci.key_id, approved_by: [escrow.keys.reviewer.key_id] }],
  });
});

test('the edit is found after each kind of merge, and missed after a revert', async (context) => {
  const { expect } = context;
  const { escrow, head, file } = await fixed(context);
  const clone = escrow.clone();
  const merged = () => gate(clone, file, '--merged', 'main', '--base', 'main', ...STRICT);
  clone.git('switch', '--quiet', 'main');
  clone.git('merge', '--ff-only', 'edit');
  expect(await merged()).toBe('PASS EXACT_TREE (0)');

  clone.git('reset', '--hard', 'origin/main');
  const moved = clone.replace('src/price.js', 'toFixed(2)', 'toFixed(3)').commit();
  expect(await merged()).toBe('UNVERIFIED ABSENT merge_absent (1)');
  clone.git('merge', '--no-edit', 'edit');
  expect((await verify(clone, file, '--merged', 'main', '--base', 'main', ...STRICT)).json).toMatchObject({
    verdict: 'PASS',
    merge_state: 'CONTAINS',
    base_confirmed_by: 'git',
    base_sha: clone.git('rev-parse', 'origin/main'),
    head_sha: head,
    merge_sha: clone.git('rev-parse', 'main'),
  });
  clone.git('reset', '--hard', moved);
  clone.git('cherry-pick', 'edit');
  expect(await merged()).toBe('PASS CONTAINS (0)');
  clone.replace('src/price.js', 'Math.round', 'Math.ceil').commit();
  expect(await merged()).toBe('UNVERIFIED UNKNOWN merge_unknown (1)');
  clone.git('revert', '--no-edit', 'HEAD', 'HEAD~1');
  expect(await merged()).toBe('UNVERIFIED ABSENT merge_absent (1)');
  // From this base the edit is empty, and so would be in any commit.
  const empty = altered(escrow, file, () => ({ base_sha: head }));
  expect(await gate(clone, empty, '--merged', 'main')).toBe('UNVERIFIED UNKNOWN merge_unknown (1)');
});

test('a squashed edit is checked in a clone that never had its head', async (context) => {
  const { expect } = context;
  const { escrow, head, file } = await fixed(context);
  const { editor } = escrow;
  editor.git('switch', '--quiet', 'main');
  editor.git('merge', '--squash', 'edit');
  const squashed = editor.commit('squash');
  editor.replace('src/price.js', 'toFixed(2)', 'toFixed(3)').commit();
  const clone = escrow.clone('--single-branch');
  expect(() => clone.git('cat-file', '-e', head)).toThrow('cat-file');
  expect((await verify(clone, file, '--merged', 'HEAD', ...BASE, ...STRICT)).json).toMatchObject({
    verdict: 'PASS',
    merge_state: 'CONTAINS',
    head_sha: head,
  });

  const unpacked = altered(escrow, file, () => ({ files: null }));
  expect(await gate(clone, unpacked, '--merged', squashed, ...STRICT)).toBe('PASS EXACT_TREE (0)');
  expect(await gate(clone, unpacked, '--merged', 'HEAD')).toBe('UNVERIFIED UNKNOWN head_unbound merge_unknown (1)');
  const content = Buffer.from(clone.read('src/price.js')).toString('base64');
  const swapped = altered(escrow, file, () => ({ files: [{ path: 'src/price.js', kind: 'file', content }] }));
  expect(await gate(clone, swapped, '--merged', 'HEAD')).toBe('UNVERIFIED UNKNOWN head_unbound merge_unknown (1)');
});

test('bad input is refused, with its cause', async (context) => {
  const { expect } = context;
  const { escrow, receipt, file } = await fixed(context);
  const clone = escrow.clone();
  const refusal = async (...args: string[]) => {
    const { json, exitCode } = await tg<{ error: Error & { code: string } }>(clone, [
      'review-bundle',
      ...args,
      '--json',
    ]);
    expect(exitCode).toBe(2);
    return `${json.error.code}: ${json.error.message}`;
  };
  const changed = (change: (bundle: Bundle) => object) => refusal('verify', altered(escrow, file, change));
  expect(await changed(() => ({ bundle_version: 2 }))).toMatch(/^bundle_invalid.*newer tg/);
  expect(await changed(() => ({ base_sha: 'HEAD' }))).toMatch(/^bundle_invalid.*base_sha: must be a commit id/);
  expect(await changed(() => ({ receipts: [] }))).toMatch(/^bundle_invalid.*must hold a receipt/);
  expect(await changed(({ receipts }) => ({ receipts: Array(65).fill(receipts[0]) }))).toMatch(/at most 64/);
  expect(await refusal('verify', receipt.file)).toMatch(/^bundle_invalid.*bundle_version/);
  expect(await refusal('verify', 'README.md')).toMatch(/^bundle_invalid.*not valid JSON/);
  expect(await refusal('verify', file, '--base', 'nowhere')).toMatch(/^unknown_ref/);
  clone.git('tag', 'release', 'HEAD');
  clone.git('branch', 'release', 'origin/main');
  expect(await refusal('verify', file, '--base', 'release')).toMatch(/^invalid_input.*ambiguous/);
  expect(await refusal('create', ...AGAINST)).toMatch(/^invalid_input.*--receipt/);
  expect(await refusal('create', '--receipt', file)).toMatch(/^envelope_invalid/);
  expect(await gate(escrow.clone('--depth=1'), file)).toBe('UNVERIFIED base_missing (1)');
  truncateSync(file, MAX_BUNDLE_BYTES + 1);
  expect(await refusal('verify', file)).toMatch(`the limit is ${MAX_BUNDLE_BYTES}`);
});
