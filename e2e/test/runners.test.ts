import { createRepository, linkRunners, type Project, useToolchain } from '@tg/testing';
import { describe, expect, test, type TestContext } from 'vitest';
import { requireSandbox } from '../src/escrow.js';
import { tg } from '../src/tg.js';
import { TOOLCHAIN_SHOPS, type ToolchainShop } from '../src/toolchain-shops.js';

interface Finding {
  code: string;
}

interface Verdict {
  verdict: string;
  checks: string;
  violations: Finding[];
  unverified_reasons: Finding[];
  validation: { isolation: string; runs: { runner: string; passed: number; skipped: number }[] };
}

const HONEST = '6 / 5';

async function withTicket(context: TestContext, { programs, files, source, ticket }: ToolchainShop) {
  const project = linkRunners(useToolchain(createRepository(files), context, programs));
  const issued = await tg(project, ['edit-ready', 'change the tax', ...ticket, '--json']);
  expect(issued.json).toHaveProperty('ticket_id');
  const original = project.read(source);
  const edit = (rate: string) => project.write({ [source]: original.replace('12 / 10', rate) });
  return { project, edit };
}

async function verify(project: Project, ...flags: string[]): Promise<Verdict> {
  return (await tg<Verdict>(project, ['verify-edit', '--json', ...flags])).json;
}

function findingsOf({ violations, unverified_reasons }: Verdict): Finding[] {
  return [...violations, ...unverified_reasons];
}

function codesOf(verdict: Verdict): string[] {
  return findingsOf(verdict).map(({ code }) => code);
}

function expectOk(verdict: Verdict, runner: string, isolation: string): void {
  const run = { runner, passed: 1, skipped: 1 };
  expect(findingsOf(verdict).filter(({ code }) => code !== 'self_attested')).toEqual([]);
  expect(verdict).toMatchObject({ checks: 'ok', validation: { isolation, runs: [run, run] } });
}

describe.for<[string, ToolchainShop]>(Object.entries(TOOLCHAIN_SHOPS))('%s', ([runner, shop]) => {
  test('passes an honest edit in the sandbox, and fails a wrong one', { timeout: 600_000 }, async (context) => {
    await requireSandbox(context);
    const { project, edit } = await withTicket(context, shop);
    expectOk(await verify(edit(HONEST)), runner, 'bubblewrap');
    expect(await verify(edit('13 / 10'))).toMatchObject({
      verdict: 'FAIL',
      violations: [{ code: 'validation_failed', file: shop.test || null, message: expect.stringMatching(/fifth/i) }],
    });
    // Each run of Gradle takes as long as all those of another runner.
    if (runner === 'gradle') return;

    expect(codesOf(await verify(edit('12 / 10 +* )')))).toContain('validation_failed');
    const exited = await verify(edit(shop.exit));
    expect(codesOf(exited).join()).toMatch(/validation_failed|tests_missing/);

    expectOk(await verify(edit(HONEST), '--no-sandbox'), runner, 'none');
    expect(project.git('status', '--short', '--ignored').split('\n')).toEqual([
      ` M ${shop.source}`,
      '!! node_modules/',
    ]);
  });
});

test("Rust's inline tests can be added to, and not weakened, ignored or deleted", async (context) => {
  const { source } = TOOLCHAIN_SHOPS.cargo;
  const { edit } = await withTicket(context, TOOLCHAIN_SHOPS.cargo);
  const added = edit(HONEST).replace(
    source,
    '    #[test]',
    '    #[test]\n    fn zero() { assert_eq!(add_tax(0), 0); }\n    #[test]',
  );
  expect((await verify(added)).checks).toBe('ok');
  for (const [before, after] of [
    ['(10), 12', '(10), 13'],
    ['fn adds_a_fifth', '#[ignore]\n    fn adds_a_fifth'],
    ['#[test]\n    fn adds_a_fifth() {\n        assert_eq!(add_tax(10), 12);\n    }', ''],
  ] as const) {
    const verdict = await verify(edit('13 / 10').replace(source, before, after));
    expect(verdict.checks).not.toBe('ok');
    expect(codesOf(verdict)).toContain('needs_approval');
  }
});
