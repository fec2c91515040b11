import { createFolder } from '@tg/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import {
  canonicalJson,
  type Envelope,
  envelopeDigest,
  MAX_ENVELOPE_BYTES,
  MAX_PAYLOAD_BYTES,
  openEnvelope,
  parseEnvelope,
  readEnvelope,
  RECEIPT_PREDICATE_TYPE,
  receiptSchema,
  sealStatement,
  verifyReceipt,
} from '../src/index.js';
import { createKey, editPayload, RECEIPT, refusal, sealReceipt, SUBJECT } from './support.js';

const checks = (digest_valid: boolean, signature_valid: boolean, key_trusted: boolean) => ({
  checks: { digest_valid, signature_valid, key_trusted },
});

const AS_RECEIPT = { predicateType: RECEIPT_PREDICATE_TYPE, schema: receiptSchema };

function withSignature(envelope: Envelope, fields: Partial<Envelope['signatures'][number]>): Envelope {
  return { ...envelope, signatures: [{ ...envelope.signatures[0]!, ...fields }] };
}

test('trust depends on which pinned key verifies, never on what the envelope claims', async () => {
  const [pinned, other] = [createKey(), createKey()];
  const [honest, own] = [await sealReceipt(pinned.signer), await sealReceipt(other.signer)];
  const cases: [Envelope, string, string | null][] = [
    [honest, 'trusted', pinned.key_id],
    [withSignature(honest, { keyid: other.key_id, public_key: undefined }), 'trusted', pinned.key_id],
    [own, 'untrusted', other.key_id],
    [withSignature(own, { keyid: 'anything' }), 'untrusted', other.key_id],
    [await sealReceipt(), 'unsigned', null],
    [withSignature(own, { keyid: pinned.key_id }), 'forged', null],
    [withSignature(own, { public_key: pinned.public_key }), 'forged', null],
    [withSignature(honest, { sig: '' }), 'forged', null],
    [editPayload(honest, 'shop', 'bank'), 'forged', null],
    [editPayload(own, 'shop', 'bank'), 'invalid', null],
    [withSignature(own, { public_key: undefined }), 'invalid', null],
    [editPayload(await sealReceipt(), 'shop', 'bank'), 'invalid', null],
  ];
  for (const [envelope, status, keyId] of cases) {
    const opened = openEnvelope(envelope, { ...AS_RECEIPT, trustedKeys: [pinned.signer.publicKey] });
    expect(opened).toMatchObject({ status, keyId });
    expect(opened.statement?.predicate).toEqual(['forged', 'invalid'].includes(status) ? undefined : RECEIPT);
  }
});

test('verifyReceipt reports each check apart', async () => {
  const { signer, key_id } = createKey();
  const signed = await sealReceipt(signer);
  const strict = { trustedKeys: [signer.publicKey], requireTrusted: true };
  const badSignature = withSignature(signed, { sig: Buffer.alloc(64).toString('base64') });

  expect(verifyReceipt(signed, strict)).toMatchObject({ valid: true, key_id, ...checks(true, true, true) });
  expect(verifyReceipt(signed)).toMatchObject({ valid: true, signed: true, key_id, ...checks(true, true, false) });
  expect(verifyReceipt(signed, { requireTrusted: true })).toMatchObject({ valid: false, ...checks(true, true, false) });
  expect(verifyReceipt(badSignature, strict)).toMatchObject({ valid: false, ...checks(true, false, false) });
  const unsigned = await sealReceipt();
  expect(verifyReceipt(unsigned)).toMatchObject({ valid: false, signed: false, ...checks(true, false, false) });
  for (const envelope of [signed, unsigned]) {
    const altered = editPayload(envelope, 'shop', 'bank');
    expect(verifyReceipt(altered, strict)).toMatchObject({ valid: false, ...checks(false, false, false) });
  }
});

test('any one-byte change to payload, type or signature removes validity', async () => {
  const { signer } = createKey();
  const envelope = await sealReceipt(signer);
  const change = fc.record({ part: fc.nat(2), position: fc.nat(), mask: fc.integer({ min: 1, max: 255 }) });
  const property = fc.property(change, fc.boolean(), ({ part, position, mask }, isPinned) => {
    const flip = (text: string, encoding: BufferEncoding) => {
      const bytes = Buffer.from(text, encoding);
      bytes[position % bytes.length]! ^= mask;
      return bytes.toString(encoding);
    };
    const altered = [
      { ...envelope, payload: flip(envelope.payload, 'base64') },
      { ...envelope, payloadType: flip(envelope.payloadType, 'latin1') },
      withSignature(envelope, { sig: flip(envelope.signatures[0]!.sig, 'base64') }),
    ][part]!;
    expect(verifyReceipt(altered, { trustedKeys: isPinned ? [signer.publicKey] : [] })).toMatchObject({
      valid: false,
      checks: { signature_valid: false, digest_valid: part !== 0 },
    });
    expect(envelopeDigest(altered)).not.toBe(envelopeDigest(envelope));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('another kind of statement is refused, even from a pinned key', async () => {
  const { signer } = createKey();
  const seal = (predicateType: string, predicate: object) =>
    sealStatement({ subject: SUBJECT, predicateType, predicate }, signer);
  const options = { trustedKeys: [signer.publicKey] };
  const approval = await seal('urn:tg:approval:v1', RECEIPT);
  const newer = await seal(RECEIPT_PREDICATE_TYPE, { ...RECEIPT, format_version: 2 });
  const foreign = { ...(await sealReceipt()), payloadType: 'text/plain' };
  expect(() => verifyReceipt(approval, options)).toThrow(refusal('predicate_mismatch', 'urn:tg:approval:v1'));
  expect(() => verifyReceipt(newer, options)).toThrow(refusal('statement_invalid', 'format_version'));
  expect(() => verifyReceipt(foreign, options)).toThrow(refusal('envelope_invalid', 'text/plain'));
});

test('an extended predicate comes back as it went in', async () => {
  const predicate = { ...RECEIPT, A: '"_sha256":"', findings: [{ _sha256: 'é😀' }] };
  const statement = { subject: SUBJECT, predicateType: RECEIPT_PREDICATE_TYPE, predicate };
  const envelope = await sealStatement(statement, createKey().signer);
  const schema = receiptSchema.extend({ A: z.string(), findings: z.array(z.unknown()) }).strict();
  expect(openEnvelope(envelope, { ...AS_RECEIPT, schema }).statement).toEqual(statement);
  expect(verifyReceipt(envelope).valid).toBe(true);
});

test('a chain binds the previous receipt with its signature', async () => {
  const { signer } = createKey();
  const first = await sealReceipt(signer);
  const second = await sealReceipt(signer, { previous: envelopeDigest(first) });
  expect(verifyReceipt(second, { previous: first })).toMatchObject({ valid: true, checks: { chain_valid: true } });
  for (const previous of [second, { ...first, signatures: [] }, editPayload(first, 'shop', 'bank')]) {
    expect(verifyReceipt(second, { previous })).toMatchObject({ valid: false, checks: { chain_valid: false } });
  }
  expect(verifyReceipt(first, { previous: first }).valid).toBe(false);
});

test('layout, base64 alphabet and extra fields make no difference', async () => {
  const envelope = await sealReceipt(createKey().signer, { agent_id: '???>>>???' });
  const payload = Buffer.from(envelope.payload, 'base64').toString('base64url');
  const text = JSON.stringify({ summary: { checks: 'ok' }, ...envelope, payload }, null, 2);
  const folder = createFolder({ 'receipt.json': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  expect(readEnvelope(folder.path('receipt.json'))).toEqual(envelope);
  expect(canonicalJson({ b: [1e21], a: undefined, '': 'é' })).toBe('{"":"é","b":[1e+21]}');
});

test('malformed and oversized envelopes are refused by cause', async () => {
  const envelope = await sealReceipt(createKey().signer);
  const cases: [unknown, string][] = [
    ['{"payload"', 'not valid JSON'],
    ['null', 'top level'],
    [{ ...envelope, signatures: undefined }, 'signatures'],
    [{ ...envelope, payload: `!${envelope.payload}` }, 'payload: not base64'],
    [withSignature(envelope, { sig: 'YR==' }), 'sig: not base64'],
    [{ ...envelope, signatures: Array(5).fill(envelope.signatures[0]) }, 'signatures'],
    [{ ...envelope, payload: 'A'.repeat(MAX_PAYLOAD_BYTES * 1.5) }, `more than ${MAX_PAYLOAD_BYTES} bytes`],
    [' '.repeat(MAX_ENVELOPE_BYTES + 1), 'over the limit'],
  ];
  for (const [json, cause] of cases) expect(() => parseEnvelope(json)).toThrow(refusal('envelope_invalid', cause));
});

test('nothing is sealed that could not be verified', async () => {
  const mismatched = { ...createKey().signer, publicKey: createKey().signer.publicKey };
  await expect(sealReceipt(mismatched)).rejects.toThrow(refusal('signer_failed', 'public key'));
  await expect(sealReceipt(undefined, { agent_id: '\ud800' })).rejects.toThrow(refusal('value_not_json', 'surrogate'));
  const huge = { agent_id: 'a'.repeat(MAX_PAYLOAD_BYTES) };
  await expect(sealReceipt(undefined, huge)).rejects.toThrow(refusal('statement_invalid', 'the limit'));
});
