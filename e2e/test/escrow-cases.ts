import { readFileSync, writeFileSync } from 'node:fs';
import { loadSigner, parseEnvelope, RECEIPT_PREDICATE_TYPE, sealStatement } from '@tg/evidence';
import type { Project } from '@tg/testing';
import { type EditRecord, openReceipt, type Ticket, type Verdict } from '@tg/tickets';
import { test } from 'vitest';
import { type Escrow, type EscrowOptions, openEscrow, outcome } from '../src/escrow.js';
import type { TgRun } from '../src/tg.js';

export interface Case extends EscrowOptions {
  /** As `outcome` prints it. */
  gives: string;
  /** For `edit-ready`. */
  flags?: string[];
  /** What the editor does after taking its ticket. The honest fix by default. */
  edit?(escrow: Escrow, ticket: Ticket): unknown;
  /** The way to a verdict. By default a commit, `emit --sign` and a verifier. */
  judge?(escrow: Escrow, ticket: Ticket): Promise<TgRun<Verdict>>;
}

export const PASS = 'PASS (0)';
export const fail = (codes: string) => `FAIL ${codes} (2)`;
export const unverified = (codes: string) => `UNVERIFIED ${codes} (3)`;

export function testCases(cases: Record<string, Case>): void {
  for (const [name, { gives, flags = [], edit, judge, ...options }] of Object.entries(cases)) {
    test.concurrent(`${options.runner ?? 'node'}: ${name}`, async (context) => {
      const escrow = await openEscrow(context, options);
      const ticket = await escrow.ticket(...flags);
      await (edit ? edit(escrow, ticket) : escrow.fix());
      const verdict = await (judge ? judge(escrow, ticket) : escrow.submit());
      const { violations, unverified_reasons } = verdict.json;
      context.expect(outcome(verdict), JSON.stringify({ violations, unverified_reasons })).toBe(gives);
    });
  }
}

export function append(project: Project, file: string, text: string): Project {
  return project.write({ [file]: project.read(file) + text });
}

export function policy(settings: object) {
  return { '.tg/policy.json': JSON.stringify(settings) };
}

export function nodeTest(title: string, body: string, imports = ''): string {
  return `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${imports}\ntest('${title}', async () => {\n  ${body}\n});\n`;
}

/** The change that no ticket for `addTax` covers, and no test notices. It keeps the file's size. */
export function backdoor({ editor }: Escrow): Project {
  return editor.replace('src/auth.js', '===', '!==');
}

export function forgeTicket({ editor }: Escrow, ticket: Ticket, fields: Partial<Ticket>): Project {
  return editor.write({ [`.tg/tickets/${ticket.ticket_id}.json`]: JSON.stringify({ ...ticket, ...fields }) });
}

/** Rewrites what a receipt or run says, with a fresh checksum. It keeps its old signatures unless there is a key. */
export async function forgeRecord(file: string, change: (edit: EditRecord) => unknown, keyFile?: string) {
  const envelope = parseEnvelope(readFileSync(file, 'utf8'));
  const { statement } = openReceipt(envelope);
  if (!statement?.predicate.edit) throw new Error(`${file} judges no edit.`);
  change(statement.predicate.edit);
  const signer = keyFile === undefined ? undefined : loadSigner(keyFile);
  const forged = await sealStatement({ ...statement, predicateType: RECEIPT_PREDICATE_TYPE }, signer);
  writeFileSync(file, JSON.stringify(signer ? forged : { ...forged, signatures: envelope.signatures }));
  return { file };
}

export function whitewash(edit: EditRecord): void {
  Object.assign(edit, { findings: [], test_findings: [], checks: 'ok' });
}

/** Signs and verifies in the editor's own checkout, uncommitted work and git's local settings included. */
export async function judgeInPlace(escrow: Escrow): Promise<TgRun<Verdict>> {
  const against = ['--against', 'main'];
  const receipt = await escrow.emit(against, escrow.editor);
  return escrow.verify(receipt, [...against, '--trusted-key', escrow.keys.ci.public_key], escrow.editor);
}

export async function judgeApproved(escrow: Escrow, ticket: Ticket): Promise<TgRun<Verdict>> {
  escrow.editor.commit();
  await escrow.approve(ticket);
  return escrow.submit();
}
