import { join } from 'node:path';
import { temporaryFolder } from '@tg/testing';
import { expect } from 'vitest';
import {
  type Envelope,
  generateKeyFile,
  loadSigner,
  type Receipt,
  RECEIPT_PREDICATE_TYPE,
  sealStatement,
  type Signer,
} from '../src/index.js';

export const SUBJECT = [{ name: 'tree', digest: { sha256: 'a'.repeat(64) } }];
export const RECEIPT: Receipt = {
  format_version: 1,
  tg_version: '0.1.0',
  created_at: '2026-01-02T03:04:05.000Z',
  agent_id: 'anonymous',
  repository: { name: 'shop', root_commit: null },
  previous: null,
};

export function createKey() {
  const home = temporaryFolder();
  const key = generateKeyFile(join(home, 'key.pem'), { HOME: home });
  return { ...key, home, signer: loadSigner(key.private_key_path) };
}

export function sealReceipt(signer?: Signer, fields: Partial<Receipt> = {}): Promise<Envelope> {
  const predicate = { ...RECEIPT, ...fields };
  return sealStatement({ subject: SUBJECT, predicateType: RECEIPT_PREDICATE_TYPE, predicate }, signer);
}

export function editPayload(envelope: Envelope, before: string, after: string): Envelope {
  const text = Buffer.from(envelope.payload, 'base64').toString();
  expect(text).toContain(before);
  return { ...envelope, payload: Buffer.from(text.replace(before, after)).toString('base64') };
}

export function refusal(code: string, message: string) {
  return expect.objectContaining({ code, message: expect.stringContaining(message) });
}
