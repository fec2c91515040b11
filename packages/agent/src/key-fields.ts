import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { TgError } from '@tg/core';
import { defaultKeyPath, parseTrustedKeys, type PublicKey } from '@tg/evidence';
import * as z from 'zod';
import type { RunContext } from './context.js';
import { text } from './fields.js';

export const trustedKey = z.array(text('A base64 public key to trust, beside TG_EVIDENCE_TRUSTED_KEYS')).default([]);
export const signingKey = text('The private key file; by default TG_EVIDENCE_SIGNING_KEY').optional();

export function trustedKeysOf(given: readonly string[], { env }: RunContext): PublicKey[] {
  return parseTrustedKeys([...given, env['TG_EVIDENCE_TRUSTED_KEYS'] ?? '']);
}

export function signingKeyFile(given: string | undefined, { env, cwd }: RunContext): string {
  const named = given || env['TG_EVIDENCE_SIGNING_KEY'];
  if (named) return resolve(cwd, named);
  if (existsSync(defaultKeyPath(env))) return defaultKeyPath(env);
  throw new TgError('no_signing_key', 'There is no signing key here.', {
    hint: 'CI or a reviewer signs, with TG_EVIDENCE_SIGNING_KEY set. A key that the editor holds proves nothing.',
  });
}
