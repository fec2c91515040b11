import { toBase64 } from '../encoding.js';
import { EvidenceError } from '../errors.js';
import { keyId, verifySignature } from '../keys/public-key.js';
import type { Signer } from '../keys/signer.js';
import { type Envelope, MAX_PAYLOAD_BYTES, preAuthenticationEncoding } from './envelope.js';
import { encodeStatement, PAYLOAD_TYPE, type Statement } from './statement.js';

/** Puts a statement in an envelope, which has no signatures unless there is a signer. */
export async function sealStatement<Predicate extends object>(
  statement: Statement<Predicate>,
  signer?: Signer,
): Promise<Envelope> {
  const payload = encodeStatement(statement);
  if (payload.length > MAX_PAYLOAD_BYTES) {
    throw new EvidenceError(
      'statement_invalid',
      `The statement has ${payload.length} bytes; the limit is ${MAX_PAYLOAD_BYTES}.`,
    );
  }
  const signatures = signer ? [await sign(payload, signer)] : [];
  return { payloadType: PAYLOAD_TYPE, payload: toBase64(payload), signatures };
}

async function sign(payload: Buffer, signer: Signer) {
  const message = preAuthenticationEncoding(PAYLOAD_TYPE, payload);
  const signature = await signer.sign(message);
  // Left to the verifier, a misconfigured signer would look like a forgery.
  if (!verifySignature(signature, message, signer.publicKey)) {
    throw new EvidenceError('signer_failed', "The signer's signature does not match its public key.");
  }
  return { keyid: keyId(signer.publicKey), sig: toBase64(signature), public_key: toBase64(signer.publicKey) };
}
