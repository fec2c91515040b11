import { fromBase64 } from '../encoding.js';
import { EvidenceError } from '../errors.js';
import type { PublicKey } from '../keys/public-key.js';
import { type Envelope, preAuthenticationEncoding } from './envelope.js';
import { checkSignatures, type SignatureCheck } from './signatures.js';
import { decodeStatement, type Expectation, isIntact, PAYLOAD_TYPE, type Statement } from './statement.js';

export interface OpenOptions<Predicate> extends Expectation<Predicate> {
  trustedKeys?: readonly PublicKey[];
}

/** Only a `trusted` statement is evidence. An `untrusted` or `unsigned` one is anybody's claim. */
export type OpenedEnvelope<Predicate> = { digestValid: boolean } & (
  | (Exclude<SignatureCheck, { status: 'forged' | 'invalid' }> & { statement: Statement<Predicate> })
  | { status: 'forged' | 'invalid'; keyId: string | null; statement?: undefined }
);

/** Checks the signatures, then the checksum, and only then parses those same bytes. */
export function openEnvelope<Predicate>(
  envelope: Envelope,
  { trustedKeys = [], ...expected }: OpenOptions<Predicate>,
): OpenedEnvelope<Predicate> {
  const payload = fromBase64(envelope.payload);
  const message = preAuthenticationEncoding(envelope.payloadType, payload);
  const check = checkSignatures(envelope.signatures, message, trustedKeys);
  const digestValid = isIntact(payload);
  if (check.status === 'forged' || check.status === 'invalid') return { ...check, digestValid };
  if (envelope.payloadType !== PAYLOAD_TYPE) {
    throw new EvidenceError(
      'envelope_invalid',
      `The envelope holds ${JSON.stringify(envelope.payloadType)}, not an in-toto statement.`,
    );
  }
  if (!digestValid) return { status: 'invalid', keyId: check.keyId, digestValid };
  return { ...check, digestValid, statement: decodeStatement(payload, expected) };
}
