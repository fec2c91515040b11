import { ed25519 } from '@noble/curves/ed25519.js';
import { readKeyPair } from './private-key.js';
import type { PublicKey } from './public-key.js';

/** Anything that makes Ed25519 signatures: a key file, a key service, a hardware token. */
export interface Signer {
  readonly publicKey: PublicKey;
  sign(bytes: Uint8Array): Promise<Uint8Array>;
}

export function loadSigner(path: string): Signer {
  const { seed, publicKey } = readKeyPair(path);
  return { publicKey, sign: async (bytes) => ed25519.sign(bytes, seed) };
}
