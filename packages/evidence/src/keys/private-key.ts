import { createPrivateKey, type KeyObject } from 'node:crypto';
import { errorCode, errorMessage, readDocument } from '@tg/core';
import { fromBase64 } from '../encoding.js';
import { EvidenceError } from '../errors.js';
import type { PublicKey } from './public-key.js';

export interface KeyPair {
  seed: Uint8Array;
  publicKey: PublicKey;
}

const MAX_KEY_BYTES = 16 * 1024;
const LOOKS_LIKE_A_KEY = /PRIVATE KEY|\n|^[\w+/=-]{43,}$/;
const WRONG_KINDS: [RegExp, string][] = [
  [/BEGIN [A-Z ]*ENCRYPTED|Proc-Type: 4,ENCRYPTED/, 'is an encrypted key'],
  [/BEGIN OPENSSH|^ssh-/, 'is an OpenSSH key'],
  [/BEGIN [A-Z ]*PUBLIC KEY|^\s*[\w+/]{43}=\s*$/, 'is a public key'],
  [/BEGIN CERTIFICATE/, 'is a certificate'],
  [/BEGIN[^]*BEGIN/, 'holds more than one key'],
];

export function keyPairOf(key: KeyObject): KeyPair {
  const { d = '', x = '' } = key.export({ format: 'jwk' });
  return { seed: fromBase64(d), publicKey: fromBase64(x) };
}

export function readKeyPair(path: string): KeyPair {
  const text = readKeyText(path);
  const [, wrongKind] = WRONG_KINDS.find(([pattern]) => pattern.test(text)) ?? [];
  if (wrongKind !== undefined) throw refusal(path, wrongKind);
  let key: KeyObject;
  try {
    key = createPrivateKey(text);
  } catch {
    throw refusal(path, text.trim() === '' ? 'is empty' : 'is not a PEM private key, or is damaged');
  }
  if (key.asymmetricKeyType !== 'ed25519') {
    throw refusal(path, `is a key of type ${key.asymmetricKeyType?.toUpperCase()}`);
  }
  return keyPairOf(key);
}

function readKeyText(path: string): string {
  try {
    return readDocument(path, MAX_KEY_BYTES);
  } catch (error) {
    // CI secrets often hold the key itself where its path belongs, and system errors quote the path.
    const isFound = ['invalid_input', 'EACCES'].includes(errorCode(error) ?? '');
    const problem =
      !isFound && LOOKS_LIKE_A_KEY.test(path)
        ? 'no file has that path, which is not shown because it could be the key itself.'
        : errorMessage(error);
    throw new EvidenceError('key_unreadable', `Cannot read the signing key: ${problem}`, {
      hint: 'Give the path of a PEM key file.',
    });
  }
}

function refusal(path: string, problem: string): EvidenceError {
  return new EvidenceError('key_invalid', `${path} ${problem}.`, {
    hint: 'A signing key is one unencrypted Ed25519 private key in PKCS#8 PEM.',
  });
}
