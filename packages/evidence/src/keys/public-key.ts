import { createPublicKey } from 'node:crypto';
import { ed25519 } from '@noble/curves/ed25519.js';
import { digestOf, fromBase64, isBase64 } from '../encoding.js';
import { EvidenceError } from '../errors.js';

/** The 32 bytes of RFC 8032. */
export type PublicKey = Uint8Array;

const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;

export function keyId(publicKey: PublicKey): string {
  return digestOf(publicKey);
}

/** The form that cosign and openssl read. */
export function publicKeyPem(publicKey: PublicKey): string {
  const key = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey).toString('base64url') };
  return createPublicKey({ key, format: 'jwk' }).export({ type: 'spki', format: 'pem' }).toString();
}

/** Strict RFC 8032. The library's default, ZIP-215, accepts keys for which anyone can sign. */
export function verifySignature(signature: Uint8Array, message: Uint8Array, publicKey: PublicKey): boolean {
  if (signature.length !== SIGNATURE_BYTES || publicKey.length !== KEY_BYTES) return false;
  return ed25519.verify(signature, message, publicKey, { zip215: false });
}

/** Reads base64 public keys, separated by commas or white space. One bad key refuses them all. */
export function parseTrustedKeys(values: string | undefined | readonly (string | undefined)[]): PublicKey[] {
  const texts = [values].flat().flatMap((value) => value?.match(/[^\s,]+/g) ?? []);
  texts.forEach((text, index) => {
    const flaw = flawOf(text);
    if (flaw === undefined) return;
    // By position, because the text may be a private key given by mistake.
    throw new EvidenceError('key_invalid', `Trusted key ${index + 1} ${flaw}.`, {
      hint: 'Give the public_key that `tg evidence keygen` printed.',
    });
  });
  return texts.map(fromBase64);
}

function flawOf(text: string): string | undefined {
  if (text.startsWith('-----')) return 'is PEM, not the base64 of a raw public key';
  if (!isBase64(text)) return 'is not base64';
  const bytes = fromBase64(text);
  if (bytes.length !== KEY_BYTES) return `has ${bytes.length} bytes, not ${KEY_BYTES}`;
  if (!ed25519.utils.isValidPublicKey(bytes, false)) return 'is not a point on the Ed25519 curve';
  const point = ed25519.Point.fromBytes(bytes);
  if (point.isSmallOrder()) return 'has small order, so anyone could sign for it';
  // Such a key answers to the private half of a key with another id.
  return point.isTorsionFree() ? undefined : 'has a small-order component';
}
