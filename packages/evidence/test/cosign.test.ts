import { spawnSync } from 'node:child_process';
import { discoverRepository, takeSnapshot } from '@tg/core';
import { createFolder, createRepository, skipOutsideCi } from '@tg/testing';
import { expect, test } from 'vitest';
import { RECEIPT_PREDICATE_TYPE, sealStatement, treeSubject } from '../src/index.js';
import { createKey, editPayload, RECEIPT } from './support.js';

const rejected = (cause: RegExp) => ({ status: 1, stderr: expect.stringMatching(cause) });

test('cosign verifies a receipt offline, and rejects an altered one', async (context) => {
  if (spawnSync('cosign', ['version']).status !== 0) skipOutsideCi(context, 'cosign is not on PATH.');
  const project = createRepository({ 'a.txt': 'one' });
  const snapshot = await takeSnapshot(discoverRepository(project.root, project.env));
  const { subject, manifest } = await treeSubject(snapshot, 'sha1');
  const key = createKey();
  const statement = { subject: [subject], predicateType: RECEIPT_PREDICATE_TYPE, predicate: RECEIPT };
  const envelope = await sealStatement(statement, key.signer);

  function cosign(files: Record<string, string>, type = RECEIPT_PREDICATE_TYPE) {
    const folder = createFolder({ receipt: JSON.stringify(envelope), key: key.public_key_pem, manifest, ...files });
    const flags = ['--offline', '--insecure-ignore-tlog', '--key', 'key', '--type', type, '--signature', 'receipt'];
    const options = { cwd: folder.root, env: folder.env, encoding: 'utf8' } as const;
    const { status, stderr } = spawnSync('cosign', ['verify-blob-attestation', ...flags, 'manifest'], options);
    return { status, stderr };
  }

  const verified = { status: 0, stderr: expect.stringContaining('Verified OK') };
  const annotated = { schema_version: 1, root: '/shop', summary: { checks: 'ok' }, ...envelope };
  expect(cosign({})).toEqual(verified);
  expect(cosign({ receipt: `${JSON.stringify(annotated, null, 2)}\n` })).toEqual(verified);
  expect(cosign({ receipt: JSON.stringify(editPayload(envelope, 'shop', 'bank')) })).toEqual(rejected(/threshold/));
  expect(cosign({ key: createKey().public_key_pem })).toEqual(rejected(/threshold/));
  expect(cosign({ manifest: `${manifest}\n` })).toEqual(rejected(/subject/));
  expect(cosign({}, 'urn:tg:approval:v1')).toEqual(rejected(/predicate type/));
});
