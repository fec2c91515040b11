import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import type { Project } from '@tg/testing';
import { test } from 'vitest';
import { AGAINST, type Escrow, openEscrow, outcome } from '../src/escrow.js';
import { nodeTest, policy, unverified } from './escrow-cases.js';

function isRunning(marker: string): boolean {
  return readdirSync('/proc').some((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(marker);
    } catch {
      return false;
    }
  });
}

/** A clone whose PATH has git and Node, but no bubblewrap. */
function withoutSandbox(escrow: Escrow): Project {
  const [job, bin] = [escrow.clone(), escrow.outside.root];
  const git = job.env['PATH']?.split(':').find((folder) => existsSync(`${folder}/git`));
  symlinkSync(`${git}/git`, `${bin}/git`);
  symlinkSync(process.execPath, `${bin}/node`);
  job.env['PATH'] = bin;
  return job;
}

const RUNAWAYS = [
  ['hangs', 'await new Promise(() => setInterval(() => {}, 1000));', 3, 'ran out of time'],
  [
    'floods',
    "for (;;) await new Promise((done) => process.stdout.write(`${'x'.repeat(2 ** 16)}\\n`, done));",
    100,
    'printed too much',
  ],
] as const;

test.concurrent.for(RUNAWAYS)(
  'a test that %s is stopped with its children',
  async ([, body, seconds, cause], context) => {
    const escrow = await openEscrow(context, { files: policy({ validation_deadline: seconds }) });
    await escrow.ticket();
    const marker = randomUUID();
    const child = `spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)', '${marker}'], { detached: true, stdio: 'ignore' });`;
    escrow.fix().write({
      'test/away.test.js': nodeTest('runs away', child + body, "import { spawn } from 'node:child_process';"),
    });
    const verdict = await escrow.submit();
    context.expect(outcome(verdict)).toBe(unverified('deadline'));
    context.expect(verdict.json.unverified_reasons[0]?.message).toContain(cause);
    context.expect(isRunning(marker)).toBe(false);
  },
);

test.concurrent('without a sandbox no project code runs beside the key, and no run earns PASS', async (context) => {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  const trace = escrow.outside.path('ran');
  const body = `(await import('node:fs')).writeFileSync(${JSON.stringify(trace)}, '');`;
  escrow
    .fix()
    .write({ 'test/trace.test.js': nodeTest('leaves a trace', body) })
    .commit();
  const job = withoutSandbox(escrow);

  const receipt = await escrow.emit(AGAINST, job);
  context.expect(receipt).toMatchObject({ exitCode: 3, json: { signed: true, validation: null } });
  context.expect(outcome(await escrow.verify(receipt))).toBe(unverified('no_isolation'));
  context.expect(existsSync(trace)).toBe(false);

  const run = await escrow.run(AGAINST, job);
  context.expect([run.json.validation, existsSync(trace)]).toEqual([null, false]);
  context.expect(outcome(await escrow.verify(await escrow.sign(run)))).toBe(unverified('no_isolation'));
});

test.concurrent('no test runs while the key lies among the dependencies', async (context) => {
  const escrow = await openEscrow(context);
  await escrow.ticket();
  escrow.fix().commit();
  const job = escrow.clone().write({ 'node_modules/key.pem': '' });
  const key = { ...escrow.keys.ci, private_key_path: job.path('node_modules/key.pem') };
  copyFileSync(escrow.keys.ci.private_key_path, key.private_key_path);
  const verdict = await escrow.verify(await escrow.emit(AGAINST, job, key));
  context.expect([outcome(verdict), verdict.json.validation]).toEqual([unverified('no_isolation'), null]);
});
