import { execFileSync } from 'node:child_process';
import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { inspect } from 'node:util';
import { ed25519, ED25519_TORSION_SUBGROUP } from '@noble/curves/ed25519.js';
import { createFolder, requirePrograms } from '@tg/testing';
import { expect, test } from 'vitest';
import { generateKeyFile, heldKeyIds, keyId, loadSigner, parseTrustedKeys, publicKeyPem } from '../src/index.js';
import { createKey, refusal } from './support.js';

const base64 = (hex: string) => Buffer.from(hex, 'hex').toString('base64');

const PKCS8 = { type: 'pkcs8', format: 'pem' } as const;

function thrownBy(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

test('a new key is private, and its public forms agree', () => {
  const key = createKey();
  expect(statSync(key.private_key_path).mode & 0o777).toBe(0o600);
  expect(parseTrustedKeys(key.public_key).map(keyId)).toEqual([key.key_id]);
  expect(keyId(key.signer.publicKey)).toBe(key.key_id);
  const fromFile = createPublicKey(readFileSync(key.private_key_path));
  expect(fromFile.export({ type: 'spki', format: 'pem' })).toBe(key.public_key_pem);
});

test('keygen never overwrites, and never writes through a link', () => {
  const folder = createFolder({ taken: 'mine' });
  symlinkSync(folder.path('elsewhere'), folder.path('link'));
  for (const name of ['taken', 'link']) {
    expect(() => generateKeyFile(folder.path(name), folder.env)).toThrow(refusal('key_exists', name));
  }
  expect(() => generateKeyFile(folder.path('taken/key'), folder.env)).toThrow(refusal('key_unwritable', 'taken'));
  expect(folder.read('taken')).toBe('mine');
  expect(existsSync(folder.path('elsewhere'))).toBe(false);
});

test("openssl's key loads, however an editor saved it", (context) => {
  requirePrograms(createFolder(), context, ['openssl']);
  const pem = execFileSync('openssl', ['genpkey', '-algorithm', 'ed25519'], { encoding: 'utf8' });
  const publicPem = execFileSync('openssl', ['pkey', '-pubout'], { input: pem, encoding: 'utf8' });
  for (const key of [pem, pem.trim(), `${pem}\n\n \n`, `\uFEFF${pem.replaceAll('\n', '\r\n')}\r\n`]) {
    expect(publicKeyPem(loadSigner(createFolder({ key }).path('key')).publicKey)).toBe(publicPem);
  }
});

test('any other file is refused by cause, without its contents', () => {
  const key = createKey();
  const pem = readFileSync(key.private_key_path, 'utf8');
  const encrypted = createPrivateKey(pem).export({ ...PKCS8, cipher: 'aes-256-cbc', passphrase: 'dummy' });
  const cases: [string | Buffer, string][] = [
    [key.public_key_pem, 'is a public key'],
    [key.public_key, 'is a public key'],
    [generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export(PKCS8), 'type RSA'],
    [generateKeyPairSync('x25519').privateKey.export(PKCS8), 'type X25519'],
    [encrypted, 'encrypted'],
    [pem + pem, 'more than one'],
    [pem.slice(0, 70), 'damaged'],
    ['', 'empty'],
    [pem.padEnd(20_000), 'the limit is 16384'],
    [Buffer.from(pem, 'utf16le'), 'not UTF-8'],
  ];
  for (const [content, cause] of cases) {
    const error = thrownBy(() => loadSigner(createFolder({ key: content }).path('key')));
    expect(error).toMatchObject({ code: expect.stringMatching(/^key_/), message: expect.stringContaining(cause) });
    expect(inspect(error)).not.toMatch(/[A-Za-z0-9+]{30}/);
  }
  expect(() => loadSigner(key.home)).toThrow(refusal('key_unreadable', 'not a regular file'));
  expect(() => loadSigner('absent.pem')).toThrow(refusal('key_unreadable', 'absent.pem does not exist'));
});

test('a key given in place of a path or a public key is not repeated', () => {
  const pem = readFileSync(createKey().private_key_path, 'utf8');
  const body = pem.split('\n')[1]!;
  for (const text of [pem, body, Buffer.from(pem).toString('base64')]) {
    for (const use of [loadSigner, parseTrustedKeys]) {
      const error = thrownBy(() => use(text));
      expect(error).toBeInstanceOf(Error);
      expect(inspect(error)).not.toContain(text.slice(30, 60));
    }
  }
});

test('trusted keys tolerate white space and nothing else', () => {
  const [a, b] = [createKey(), createKey()];
  const ids = parseTrustedKeys([` ${a.public_key} ,\r\n${b.public_key},`, undefined, '']).map(keyId);
  expect(ids).toEqual([a.key_id, b.key_id]);

  const mixed = ed25519.Point.BASE.add(ed25519.Point.fromHex(ED25519_TORSION_SUBGROUP[1]!)).toHex();
  const cases = [
    ...ED25519_TORSION_SUBGROUP.map((point) => [base64(point), 'has small order']),
    [base64(mixed), 'has a small-order component'],
    [base64('ff'.repeat(32)), 'is not a point'],
    ['AAAA', 'has 3 bytes'],
    [`${b.public_key}!`, 'is not base64'],
    [b.public_key_pem, 'is PEM'],
  ];
  for (const [text, cause] of cases) {
    expect(() => parseTrustedKeys(`${a.public_key},${text}`)).toThrow(refusal('key_invalid', `key 2 ${cause}`));
  }
});

test('held keys are the named one, the default one and those that keygen made, while readable', () => {
  const folder = createFolder({ junk: 'no key' });
  const named = createKey();
  expect(heldKeyIds({ env: folder.env })).toEqual([]);

  const byDefault = generateKeyFile(undefined, folder.env);
  const made = generateKeyFile(folder.path('new/odd\nname'), folder.env);
  const env = { ...folder.env, TG_EVIDENCE_SIGNING_KEY: named.private_key_path, XDG_CONFIG_HOME: folder.path('junk') };
  const paths = [folder.path('junk'), folder.root, 'a\0b'];
  expect(heldKeyIds({ env, paths })).toEqual([named.key_id, byDefault.key_id, made.key_id].toSorted());

  rmSync(made.private_key_path);
  expect(heldKeyIds({ env: folder.env })).toEqual([byDefault.key_id]);
});
