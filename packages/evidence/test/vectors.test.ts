import { createPrivateKey, createPublicKey, verify } from 'node:crypto';
import { createFolder } from '@tg/testing';
import { expect, test } from 'vitest';
import { loadSigner, parseEnvelope, preAuthenticationEncoding, verifySignature } from '../src/index.js';

const coordinate = (value: bigint) => hex(value.toString(16).padStart(64, '0')).toString('base64url');

const hex = (text: string) => Buffer.from(text, 'hex');

// RFC 8032 (Josefsson and Liusvaara), section 7.1, tests 1 to 3.
test.for([
  {
    seed: '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60',
    publicKey: 'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
    message: '',
    signature:
      'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b',
  },
  {
    seed: '4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb',
    publicKey: '3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c',
    message: '72',
    signature:
      '92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00',
  },
  {
    seed: 'c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7',
    publicKey: 'fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025',
    message: 'af82',
    signature:
      '6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a',
  },
])('RFC 8032 vector with the message "$message"', async ({ seed, publicKey, message, signature }) => {
  const der = hex(`302e020100300506032b657004220420${seed}`);
  const pem = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' }).export({ format: 'pem', type: 'pkcs8' });
  const signer = loadSigner(createFolder({ key: pem }).path('key'));
  expect(Buffer.from(signer.publicKey).toString('hex')).toBe(publicKey);
  expect(Buffer.from(await signer.sign(hex(message))).toString('hex')).toBe(signature);
  expect(verifySignature(hex(signature), hex(message), hex(publicKey))).toBe(true);
  expect(verifySignature(hex(signature), hex(`${message}00`), hex(publicKey))).toBe(false);
});

test('a signature that ZIP-215 accepts for every message is rejected', () => {
  const identity = '01'.padEnd(64, '0');
  expect(verifySignature(hex(identity.padEnd(128, '0')), hex('00'), hex(identity))).toBe(false);
});

// DSSE protocol 1.0.0 (Secure Systems Lab), "Test Vectors". Its key is ECDSA P-256, which tg does not use,
// so Node checks the published signature over our encoding.
test("DSSE's vector", () => {
  const { payloadType, payload, signatures } = parseEnvelope({
    payload: 'aGVsbG8gd29ybGQ=',
    payloadType: 'http://example.com/HelloWorld',
    signatures: [{ sig: 'A3JqsQGtVsJ2O2xqrI5IcnXip5GToJ3F+FnZ+O88SjtR6rDAajabZKciJTfUiHqJPcIAriEGAHTVeCUjW2JIZA==' }],
  });
  const message = preAuthenticationEncoding(payloadType, Buffer.from(payload, 'base64'));
  expect(message.toString()).toBe('DSSEv1 29 http://example.com/HelloWorld 11 hello world');

  const x = coordinate(46950820868899156662930047687818585632848591499744589407958293238635476079160n);
  const y = coordinate(5640078356564379163099075877009565129882514886557779369047442380624545832820n);
  const key = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const signature = Buffer.from(signatures[0]!.sig, 'base64');
  expect(verify('sha256', message, { key, dsaEncoding: 'ieee-p1363' }, signature)).toBe(true);
});

test('lengths in the encoding count bytes', () => {
  expect(preAuthenticationEncoding('ß', Buffer.from('€')).toString()).toBe('DSSEv1 2 ß 3 €');
});
