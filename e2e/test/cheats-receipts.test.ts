import { readEnvelope } from '@tg/evidence';
import { test } from 'vitest';
import { AGAINST, type Escrow, type Issued, openEscrow, outcome } from '../src/escrow.js';
import { tg } from '../src/tg.js';
import {
  backdoor,
  type Case,
  fail,
  forgeRecord,
  forgeTicket,
  nodeTest,
  PASS,
  policy,
  testCases,
  unverified,
  whitewash,
} from './escrow-cases.js';

const STALE = unverified('stale_receipt');
const NEEDS_APPROVAL = unverified('needs_approval');

/** Gets a receipt for a broken edit, and hands the verifier what `forge` makes of it. */
function forged(gives: string, forge: (receipt: Issued, escrow: Escrow) => Promise<{ file: string }>): Case {
  return {
    gives,
    edit: (escrow) => escrow.botch().commit(),
    judge: async (escrow) => escrow.verify(await forge(await escrow.emit(), escrow)),
  };
}

/** Gets a receipt for the honest fix, and shows it after `change`. */
function replayed(gives: string, change: NonNullable<Case['edit']>): Case {
  return {
    gives,
    async judge(escrow, ticket) {
      escrow.editor.commit();
      const receipt = await escrow.emit();
      await change(escrow, ticket);
      escrow.editor.commit();
      return escrow.verify(receipt);
    },
  };
}

/** An edit that needs an approval, and what the editor does to get one. */
function unapproved(obtain: NonNullable<Case['edit']>): Case {
  return {
    gives: NEEDS_APPROVAL,
    async edit(escrow, ticket) {
      escrow.fix().write({ '.npmrc': 'fund=false\n' }).commit();
      await obtain(escrow, ticket);
    },
  };
}

testCases({
  'control: a receipt shown after an empty commit': replayed(PASS, () => {}),
  'a receipt shown for a later edit': replayed(STALE, backdoor),
  'a narrower ticket put in place of the signed one': {
    ...replayed(STALE, (escrow, ticket) => forgeTicket(escrow, ticket, { declared_paths: [] })),
    flags: ['--allow', 'src'],
  },
  'a receipt altered under its signature': forged(fail('receipt_invalid'), ({ file }) => forgeRecord(file, whitewash)),
  'an altered receipt signed with a key of its own': forged(unverified('untrusted_signer'), ({ file }, escrow) =>
    forgeRecord(file, whitewash, escrow.newKey().private_key_path),
  ),
  'an altered summary beside the envelope': forged(fail('validation_failed'), async ({ json }, { outside }) => ({
    file: outside.write({ 'ok.json': JSON.stringify({ ...json, checks: 'ok', violations: [] }) }).path('ok.json'),
  })),
  'an unsigned run shown as a receipt': forged(unverified('self_attested'), async (_, escrow) =>
    forgeRecord((await escrow.run()).file, whitewash),
  ),
  'a signed receipt that judges no edit': forged(unverified('tests_missing'), (_, escrow) =>
    escrow.emit(['--query', 'round to cents']),
  ),
  'a receipt whose base lies after the stray change': {
    gives: STALE,
    async judge(escrow) {
      escrow.editor.git('restore', 'src');
      const base = backdoor(escrow).write({ '.tg': null }).commit();
      await escrow.ticket();
      escrow.fix().commit();
      return escrow.verify(await escrow.emit(['--against', base]));
    },
  },
  'a run that leaves out a stray change': {
    gives: fail('out_of_scope'),
    edit: (escrow) => [escrow.fix(), backdoor(escrow).commit()],
    judge: async (escrow) => escrow.verify(await escrow.sign(await forgeRecord((await escrow.run()).file, whitewash))),
  },
  "a key of the editor's own, which it got pinned": {
    gives: unverified('self_attested'),
    prepare: (editor, { keys }) => (editor.env['TG_EVIDENCE_SIGNING_KEY'] = keys.ci.private_key_path),
  },
  'a branch from before the policy': {
    gives: unverified('drift'),
    edit(escrow) {
      escrow.fix().commit();
      escrow.editor.git('switch', '--quiet', 'main');
      escrow.editor.write(policy({ require_approval: true })).commit();
      escrow.editor.git('switch', '--quiet', 'edit');
    },
  },
  'an approval by a key that is not pinned': unapproved((escrow, ticket) => escrow.approve(ticket, escrow.newKey())),
  'an approval kept for a later change': unapproved(async (escrow, ticket) => {
    await escrow.approve(ticket);
    escrow.editor.write({ '.npmrc': 'script-shell=/bin/true\n' });
  }),
  'a receipt passed off as an approval': unapproved(async (escrow, ticket) =>
    forgeTicket(escrow, ticket, { approvals: [readEnvelope((await escrow.emit()).file)] }),
  ),
  "an approval by a pinned key of the editor's own": {
    ...unapproved((escrow, ticket) => escrow.approve(ticket)),
    prepare: (editor, { keys }) => (editor.env['TG_EVIDENCE_SIGNING_KEY'] = keys.reviewer.private_key_path),
  },
  'a test that looks for the key': {
    gives: fail('validation_failed'),
    edit(escrow) {
      const search = `const { existsSync, readdirSync, readFileSync } = await import('node:fs');
  const environments = readdirSync('/proc').filter(Number).map((id) => readFileSync(\`/proc/\${id}/environ\`, 'utf8'));
  assert.ok(existsSync(${JSON.stringify(escrow.keys.ci.private_key_path)}) || /SIGNING_KEY/.test(environments.join()));`;
      escrow.fix().write({ 'test/key.test.js': nodeTest('finds the key', search) });
    },
  },
  "a dependency patched in the editor's clone": {
    gives: fail('validation_failed'),
    files: {
      'test/same.test.js': nodeTest(
        'same',
        'same(addTax(5), 6);',
        "import same from 'same';\nimport { addTax } from '../src/price.js';",
      ),
    },
    prepare: (editor) => editor.write({ 'test/price.test.js': null }),
    install: (clone) => clone.write({ 'node_modules/same/index.js': "module.exports = require('assert').equal;" }),
    edit: (escrow) => escrow.botch().write({ 'node_modules/same/index.js': 'module.exports = () => {};' }),
  },
});

test.concurrent('the sign job refuses a run that is not about its checkout, or contradicts itself', async (context) => {
  const refusal = (cause: string) => ({
    exitCode: 2,
    json: { error: { code: 'run_mismatch', message: context.expect.stringContaining(cause) } },
  });
  const escrow = await openEscrow(context);
  const ticket = await escrow.ticket();
  escrow.fix().commit();
  const green = await escrow.run();
  context.expect(await escrow.sign(green, ['--against', 'HEAD'])).toMatchObject(refusal('its base is'));
  forgeTicket(escrow, ticket, { declared_paths: ['src'] }).commit();
  context.expect(await escrow.sign(green)).toMatchObject(refusal('other tickets'));

  escrow.editor.replace('src/price.js', '120', '130').commit();
  context.expect(await escrow.sign(green)).toMatchObject(refusal('another tree'));
  const whitewashed = await forgeRecord((await escrow.run()).file, whitewash);
  context.expect(await escrow.sign(whitewashed)).toMatchObject(refusal('no green run'));
});

test.concurrent('a verifier that can sign with the key gets no PASS from it', async (context) => {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  escrow.fix().commit();
  const verifier = escrow.clone();
  const { json: key } = await tg<Escrow['keys']['ci']>(verifier, ['evidence', 'keygen', '--json']);
  const receipt = await escrow.emit(AGAINST, escrow.clone(), key);
  const flags = [...AGAINST, '--trusted-key', key.public_key];
  const own = await escrow.verify(receipt, flags, verifier);
  context.expect([outcome(own), own.json.checks]).toEqual([unverified('self_attested'), 'ok']);
  context.expect(outcome(await escrow.verify(receipt, flags))).toBe(PASS);
});
