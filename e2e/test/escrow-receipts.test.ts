import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { parseEnvelope, RECEIPT_PREDICATE_TYPE } from '@tg/evidence';
import { skipOutsideCi } from '@tg/testing';
import { openReceipt, type Verdict } from '@tg/tickets';
import { test } from 'vitest';
import { AGAINST, openEscrow, outcome, type Receipt } from '../src/escrow.js';
import { shell, tg } from '../src/tg.js';
import { append, forgeRecord, PASS, policy, unverified } from './escrow-cases.js';

test.concurrent('a capsule-only receipt binds the capsule and the tree, and is not valid unsigned', async (context) => {
  const { editor } = await openEscrow(context);
  await shell(editor, '"$TG" prepare . "round in addTax" --json > capsule.json');
  const emit = '"$TG" evidence emit . --capsule capsule.json --query "round" --json --agent-id ada > receipt.json';
  context.expect((await shell(editor, emit)).exitCode).toBe(0);
  const receipt: Receipt = JSON.parse(editor.read('receipt.json'));
  context.expect(receipt).toMatchObject({ signed: false, checks: null, tree: editor.git('rev-parse', 'HEAD^{tree}') });
  const sha256 = createHash('sha256').update(editor.read('capsule.json')).digest('hex');
  context
    .expect(openReceipt(parseEnvelope(receipt)).statement?.predicate)
    .toMatchObject({ agent_id: 'ada', capsule: { sha256, query: 'round' } });
  const verified = await tg(editor, ['evidence', 'verify', 'receipt.json', '--json']);
  context
    .expect(verified)
    .toMatchObject({ exitCode: 1, json: { valid: false, signed: false, checks: { digest_valid: true } } });
});

test.concurrent('a receipt follows exactly the one that it was given', async (context) => {
  const escrow = await openEscrow(context);
  const first = await escrow.emit(['--query', 'first']);
  const second = await escrow.emit(['--query', 'second', '--previous', first.file]);
  const verifier = escrow.clone();
  const verify = ({ file }: { file: string }) =>
    tg(verifier, ['evidence', 'verify', second.file, '--require-trusted', '--previous', file, '--json']);
  context
    .expect(await verify(first))
    .toMatchObject({ exitCode: 0, json: { valid: true, key_id: escrow.keys.ci.key_id } });
  context.expect(await verify(second)).toMatchObject({ exitCode: 1, json: { checks: { chain_valid: false } } });
});

test.concurrent("tg's own files in the checkout are no edit, and uncommitted work needs no --against", async (context) => {
  const escrow = await openEscrow(context);
  await shell(escrow.editor, '"$TG" edit-ready . "round" --symbol addTax --json > ticket.json');
  const { ci } = escrow.keys;
  const emit = `"$TG" evidence emit --ticket ticket.json --signing-key ${ci.private_key_path} --tree-manifest manifest --json > receipt.json`;
  context.expect((await shell(escrow.fix(), emit)).exitCode).toBe(0);
  const verify = `"$TG" verify-edit --ticket ticket.json --receipt receipt.json --trusted-key ${ci.public_key} --json > verdict.json`;
  context.expect(outcome(await shell<Verdict>(escrow.editor, `${verify} && cat verdict.json`))).toBe(PASS);

  escrow.editor.git('commit', '--all', '--message', 'Round');
  const moved = await escrow.emit([], escrow.editor);
  context.expect(moved).toMatchObject({ exitCode: 2, json: { error: { code: 'base_required' } } });
});

test.concurrent('new tests are recorded as failing on the base, or not', async (context) => {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  const added = "test('rounds', () => assert.equal(addTax(0.111), 0.13));\ntest('idle', () => {});\n";
  append(escrow.fix(), 'test/price.test.js', added);
  context.expect((await escrow.submit()).json.validation?.new_tests).toEqual([
    { file: 'test/price.test.js', name: 'rounds', fails_on_base: true },
    { file: 'test/price.test.js', name: 'idle', fails_on_base: false },
  ]);
});

test.concurrent('cosign verifies an emitted receipt offline, and rejects an altered one', async (context) => {
  if (spawnSync('cosign', ['version']).status !== 0) skipOutsideCi(context, 'cosign is not on PATH.');
  const escrow = await openEscrow(context);
  await escrow.ticket();
  escrow.fix().commit();
  const outside = escrow.outside.write({ 'key.pem': escrow.keys.ci.public_key_pem });
  const { file } = await escrow.emit([...AGAINST, '--tree-manifest', outside.path('manifest')]);
  const flags = ['--offline', '--insecure-ignore-tlog', '--key', 'key.pem', '--type', RECEIPT_PREDICATE_TYPE];
  const cosign = () =>
    tg(outside, ['verify-blob-attestation', ...flags, '--signature', file, 'manifest'], { bin: 'cosign' });
  context.expect(await cosign()).toMatchObject({ exitCode: 0, stderr: context.expect.stringContaining('Verified OK') });
  await forgeRecord(file, (edit) => (edit.changes = []));
  context.expect(await cosign()).toMatchObject({ exitCode: 1, stderr: context.expect.stringContaining('threshold') });
});

test.concurrent('malformed and oversized receipts, runs and keys are refused by name', async (context) => {
  const escrow = await openEscrow(context);
  const { ticket_id } = await escrow.ticket();
  escrow.fix().commit();
  const { file: run, json: envelope } = await escrow.run();
  const outside = escrow.outside.write({
    empty: '',
    cut: JSON.stringify(envelope).slice(0, 500),
    other: '{"verdict":"PASS"}',
    deep: '['.repeat(100_000),
    damaged: JSON.stringify({ ...envelope, payload: 'e30=' }),
    huge: '',
    public: escrow.keys.ci.public_key_pem,
  });
  truncateSync(outside.path('huge'), 2 ** 26);
  const job = escrow.clone();
  const key = ['--signing-key', escrow.keys.ci.private_key_path];
  const at = (name: string) => outside.path(name);
  const refusals: [args: string[], code: string, cause: string][] = [
    [['verify-edit', '--receipt', at('empty')], 'envelope_invalid', 'empty'],
    [['verify-edit', '--receipt', at('other')], 'envelope_invalid', 'payloadType'],
    [['verify-edit', '--receipt', at('huge')], 'invalid_input', 'the limit is'],
    [['verify-edit', '--receipt', run, '--trusted-key', 'nonsense'], 'key_invalid', 'key'],
    [['evidence', 'verify', at('cut')], 'envelope_invalid', 'JSON'],
    [['evidence', 'verify', at('deep')], 'envelope_invalid', 'JSON'],
    [['evidence', 'verify', at('absent')], 'path_not_found', 'does not exist'],
    [['evidence', 'sign', at('damaged'), ...key], 'run_mismatch', 'damaged'],
    [['evidence', 'sign', at('huge'), ...key], 'invalid_input', 'the limit is'],
    [['evidence', 'sign', run], 'no_signing_key', 'no signing key'],
    [['evidence', 'sign', run, '--signing-key', at('public')], 'key_invalid', 'is a public key'],
    [['evidence', 'emit', '--signing-key', at('huge')], 'key_unreadable', 'the limit is'],
    [['ticket', 'approve', ticket_id, '--signing-key', at('cut')], 'key_invalid', 'not a PEM'],
  ];
  for (const [args, code, cause] of refusals) {
    const { exitCode, json } = await tg(job, [...args, '--json']);
    const error = { code, message: context.expect.stringContaining(cause) };
    context.expect.soft({ exitCode, json }, args.join(' ')).toMatchObject({ exitCode: 2, json: { error } });
  }
  context.expect(outcome(await escrow.verify({ file: at('damaged') }))).toBe(unverified('untrusted_signer'));
});

test.concurrent('a misspelt policy at the base is refused', async (context) => {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  const base = escrow.editor.write(policy({ require_aproval: true }));
  base.git('add', '.tg/policy.json');
  base.git('commit', '--message', 'Add a policy');
  base.git('branch', '--force', 'main');
  escrow.fix().commit();
  context.expect(await escrow.emit()).toMatchObject({ exitCode: 2, json: { error: { code: 'policy_invalid' } } });
});
