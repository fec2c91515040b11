import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { OperationResult } from '@tg/agent';
import { type GeneratedKey, generateKeyFile, probeSandbox } from '@tg/evidence';
import { type Files, linkRunners, Project, skipOutsideCi, usePytest } from '@tg/testing';
import type { Ticket, Verdict } from '@tg/tickets';
import type { TestContext } from 'vitest';
import { type Runner, type Shop, SHOPS } from './shops.js';
import { tg, type TgRun } from './tg.js';

export type Receipt = OperationResult<'evidence emit'>;
export type Context = Pick<TestContext, 'onTestFinished' | 'skip'>;

/** A receipt or a run, as the command printed it and as a file outside every checkout. */
export type Issued = TgRun<Receipt> & { file: string };

export interface EscrowOptions {
  runner?: Runner;
  /** Added to the shop's first commit. */
  files?: Files;
  /** Finishes the base before that commit. */
  prepare?(editor: Project, escrow: Escrow): unknown;
  /** Installs dependencies in each clone that runs tests. */
  install?(clone: Project): unknown;
}

export const AGAINST = ['--against', 'origin/main'];

let sandbox: ReturnType<typeof probeSandbox> | undefined;

export async function requireSandbox(context: Pick<Context, 'skip'>): Promise<void> {
  const probe = await (sandbox ??= probeSandbox(process.env));
  if (!probe.available) skipOutsideCi(context, probe.reason);
}

/** A shop on `main`, with its editor on the branch `edit`. Safe in concurrent tests, given their own context. */
export async function openEscrow(context: Context, options: EscrowOptions = {}): Promise<Escrow> {
  await requireSandbox(context);
  const escrow = new Escrow(context, options);
  const { editor } = escrow;
  editor.write({ ...escrow.shop.files, ...options.files }).git('init', '--quiet', '--initial-branch=main');
  await options.prepare?.(editor, escrow);
  editor.commit('base');
  editor.git('switch', '--quiet', '--create', 'edit');
  return escrow;
}

/** The parties to an edit. Each step has a fresh clone and home, and only the signing steps have a key. */
export class Escrow {
  readonly shop: Shop;
  readonly editor: Project;
  /** Holds what passes between the parties. */
  readonly outside: Project;
  readonly keys: { ci: GeneratedKey; reviewer: GeneratedKey };
  readonly #context: Context;
  readonly #options: EscrowOptions;
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'tg-test-')));
  #count = 0;

  constructor(context: Context, options: EscrowOptions) {
    context.onTestFinished(() => rmSync(this.#folder, { recursive: true, force: true }));
    this.#context = context;
    this.#options = options;
    this.shop = SHOPS[options.runner ?? 'node'];
    this.editor = this.#party();
    this.outside = this.#party();
    this.keys = { ci: this.newKey(), reviewer: this.newKey() };
  }

  /** A throwaway key that no party knows of until it is handed over. */
  newKey(): GeneratedKey {
    return generateKeyFile(undefined, this.#party().env);
  }

  /** Takes a ticket as the editor, into `.tg/tickets`. Without `--symbol` or `--file` it is for `addTax`. */
  async ticket(...flags: string[]): Promise<Ticket> {
    const target = flags.includes('--symbol') || flags.includes('--file') ? [] : ['--symbol', this.shop.symbol];
    const args = ['edit-ready', '.', 'round to cents', ...target, ...flags, '--out', '.tg/tickets/', '--json'];
    return succeeded(await tg<Ticket>(this.editor, args));
  }

  /** Makes the honest fix. */
  fix(): Project {
    return this.editor.replace(this.shop.source, 'amount * 1.2', this.shop.rounded);
  }

  /** Makes an edit that fails the test "adds a fifth". */
  botch(): Project {
    return this.editor.replace(this.shop.source, 'amount * 1.2', 'amount * 1.3');
  }

  /** A clone of what the editor has committed, with both public keys pinned. */
  clone(...gitFlags: string[]): Project {
    const clone = this.#party();
    clone.git('clone', '--quiet', '--recurse-submodules', ...gitFlags, `file://${this.editor.root}`, '.');
    clone.env['TG_EVIDENCE_TRUSTED_KEYS'] = `${this.keys.ci.public_key},${this.keys.reviewer.public_key}`;
    return clone;
  }

  /** Gives a checkout its dependencies. */
  install(clone = this.clone()): Project {
    const { runner, install } = this.#options;
    if (runner === 'vitest' || runner === 'jest') linkRunners(clone);
    if (runner === 'pytest') usePytest(clone, this.#context);
    install?.(clone);
    return clone;
  }

  /** The run job, which has no key. */
  run(flags = AGAINST, job = this.install()): Promise<Issued> {
    return this.#issue(job, ['run', ...flags]);
  }

  /** The sign job, which has no dependencies. */
  sign(run: { file: string }, flags = AGAINST, job = this.clone()): Promise<Issued> {
    return this.#issue(job, ['sign', run.file, ...flags], this.keys.ci);
  }

  /** Both in one job. */
  emit(flags = AGAINST, job = this.install(), key = this.keys.ci): Promise<Issued> {
    return this.#issue(job, ['emit', '--sign', ...flags], key);
  }

  /** Approves the committed edit in a reviewer's clone, and commits the ticket that comes back. */
  async approve({ ticket_id }: Ticket, key = this.keys.reviewer): Promise<void> {
    const [reviewer, file] = [this.clone(), `.tg/tickets/${ticket_id}.json`];
    const flags = [...AGAINST, '--signing-key', key.private_key_path, '--json'];
    succeeded(await tg(reviewer, ['ticket', 'approve', ticket_id, ...flags]));
    this.editor.write({ [file]: reviewer.read(file) }).commit('approval');
  }

  verify(receipt: { file: string }, flags = AGAINST, verifier = this.clone()): Promise<TgRun<Verdict>> {
    return tg<Verdict>(verifier, ['verify-edit', '--receipt', receipt.file, ...flags, '--json']);
  }

  /** Commits the editor's work, and takes it through `emit --sign` to a verifier. */
  async submit(): Promise<TgRun<Verdict>> {
    this.editor.commit();
    return this.verify(await this.emit());
  }

  async #issue(job: Project, args: string[], key?: GeneratedKey): Promise<Issued> {
    const file = this.outside.path(`receipt-${this.#count++}.json`);
    const env = { TG_EVIDENCE_SIGNING_KEY: key?.private_key_path };
    return Object.assign(await tg<Receipt>(job, ['evidence', ...args, '--out', file, '--json'], { env }), { file });
  }

  #party(): Project {
    const folder = join(this.#folder, String(this.#count++));
    for (const name of ['shop', 'home']) mkdirSync(join(folder, name), { recursive: true });
    return new Project(join(folder, 'shop'), join(folder, 'home'));
  }
}

function succeeded<Json>(run: TgRun<Json>): Json {
  if (run.exitCode !== 0) throw new Error(`tg ended with ${run.exitCode}:\n${run.stdout}${run.stderr}`);
  return run.json;
}

/** A verdict in one line, such as `FAIL out_of_scope (2)`: each distinct code, then the exit code. */
export function outcome({ json, exitCode, stdout }: TgRun<Verdict>): string {
  if ('error' in json) return stdout;
  const codes = new Set([...json.violations, ...json.unverified_reasons].map(({ code }) => code));
  return [json.verdict, ...codes, `(${exitCode})`].join(' ');
}
