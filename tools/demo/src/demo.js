import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { styleText } from 'node:util';
import { Party } from './party.js';
import { FIX, SHOP, STRAY, TASK } from './shop.js';

const [OK, FAIL, UNVERIFIED] = [0, 2, 3];

/** @param {string} text */
function say(text) {
  const heading = `\n== ${text}`;
  console.log(process.stdout.isTTY && process.stdout.hasColors() ? styleText(['bold', 'magenta'], heading) : heading);
}

/** Returns the last local verdict. @param {Party} agent */
function edit(agent) {
  agent.write(SHOP);
  agent.git('init', '--initial-branch=main');
  agent.git('add', '.');
  agent.git('commit', '-m', 'Open the shop');
  agent.git('switch', '-c', 'fix');

  say('An agent asks what to edit, and gets a ticket.');
  agent.tg(OK, 'edit-ready', '.', TASK, '--out', '.tg/tickets/');

  say('It fixes the bug and adds a test, but also changes the shipping rule. The tests would stay green.');
  agent.write({ ...FIX, ...STRAY });
  agent.tg(FAIL, 'verify-edit');

  say('Rollback takes back only the stray change.');
  agent.tg(OK, 'ticket', 'rollback', agent.ask(OK, 'ticket', 'list').tickets[0].ticket_id);

  say("The honest edit is accepted. That is the best that a verdict on the agent's own machine can be.");
  agent.tg(UNVERIFIED, 'verify-edit');
  return agent.ask(UNVERIFIED, 'verify-edit');
}

/** @param {string} stage @param {Party} agent */
function escrow(stage, agent) {
  agent.git('add', '.');
  agent.git('commit', '-m', 'Stop discounts at zero');
  const [ci, gate] = [new Party(stage, 'ci'), new Party(stage, 'gate')];
  for (const party of [ci, gate]) party.git('clone', agent.clone, '.');

  say('CI holds a key. It judges the commit again, runs the tests in a sandbox and signs what it saw.');
  const key = ci.ask(OK, 'evidence', 'keygen');
  ci.tg(OK, 'evidence', 'emit', '--against', 'origin/main', '--sign', '--out', '../../receipt.json');
  rmSync(key.private_key_path);

  say(
    "The gate has only CI's public key. Here a home folder plays each machine; docs/security.md says what real custody needs.",
  );
  gate.env['TG_EVIDENCE_TRUSTED_KEYS'] = key.public_key;
  gate.tg(OK, 'verify-edit', '--receipt', '../../receipt.json');
}

const stage = realpathSync(mkdtempSync(join(tmpdir(), 'tg-demo-')));
try {
  const agent = new Party(stage, 'agent');
  const { checks, validation } = edit(agent);
  if (checks !== 'ok') throw new Error(`The honest edit's checks are ${checks}.`);
  if (validation.isolation === 'bubblewrap') escrow(stage, agent);
  else
    say(
      `The demo ends before PASS: a signer runs tests only in a sandbox, and this machine has none. ${validation.isolation_note}`,
    );
} finally {
  rmSync(stage, { recursive: true, force: true });
}
