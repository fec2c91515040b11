import { fromBase64 } from '../encoding.js';
import { keyId, type PublicKey, verifySignature } from '../keys/public-key.js';
import type { Envelope } from './envelope.js';

/** `keyId` is always of a key that verified, never what the envelope claims. */
export type SignatureCheck =
  /** A pinned key verifies it. */
  | { status: 'trusted'; keyId: string }
  /** It verifies, under a key that is not pinned. */
  | { status: 'untrusted'; keyId: string }
  | { status: 'unsigned'; keyId: null }
  /** It names a pinned key, and no pinned key verifies it. */
  | { status: 'forged'; keyId: null }
  | { status: 'invalid'; keyId: null };

export function checkSignatures(
  signatures: Envelope['signatures'],
  message: Uint8Array,
  trustedKeys: readonly PublicKey[],
): SignatureCheck {
  if (signatures.length === 0) return { status: 'unsigned', keyId: null };
  const verifies = (key: PublicKey) => signatures.some(({ sig }) => verifySignature(fromBase64(sig), message, key));

  const pinned = trustedKeys.find(verifies);
  if (pinned) return { status: 'trusted', keyId: keyId(pinned) };

  const carriedKeys = signatures.flatMap(({ public_key }) => (public_key ? [fromBase64(public_key)] : []));
  const named = new Set([...signatures.map(({ keyid }) => keyid), ...carriedKeys.map(keyId)]);
  if (trustedKeys.some((key) => named.has(keyId(key)))) return { status: 'forged', keyId: null };

  const carried = carriedKeys.find(verifies);
  return carried ? { status: 'untrusted', keyId: keyId(carried) } : { status: 'invalid', keyId: null };
}
