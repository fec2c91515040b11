import { pathToFileURL } from 'node:url';
import MarkdownIt from 'markdown-it';
import { test } from 'vitest';
import { openPage } from '../src/browser.js';
import { type Context, type Escrow, openEscrow } from '../src/escrow.js';
import { BASE, bundle, STRICT, verify } from '../src/review.js';
import { tg } from '../src/tg.js';

const markdown = new MarkdownIt({ html: true, linkify: true });

/** Takes the editor's work through CI, and gives both reports. */
async function reports(escrow: Escrow, extra: { file: string }[] = []) {
  escrow.editor.commit();
  const [file, clone] = [await bundle(escrow, [await escrow.emit(), ...extra]), escrow.clone()];
  const report = (...flags: string[]) => tg(clone, ['review-bundle', 'verify', file, ...BASE, ...STRICT, ...flags]);
  await report('--format', 'html', '--out', 'report.html');
  const { stdout: text, exitCode } = await report('--format', 'markdown');
  return { text, exitCode, report, file, clone, url: pathToFileURL(clone.path('report.html')).href };
}

async function visit(context: Context, url: string) {
  const page = await openPage(context);
  const events: string[] = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(url);
  return { page, events };
}

function addTest({ editor }: Escrow, name: string): void {
  const added = `test(${JSON.stringify(name)}, () => {\n  assert.equal(addTax(0.01), 0.01);\n});\n`;
  editor.write({ 'test/price.test.js': `${editor.read('test/price.test.js')}\n${added}` });
}

test('a PASS report shows the ticket, the diff by symbol, the callers, the tests and the signer', async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  const { ticket_id } = await escrow.ticket();
  await tg(escrow.editor, ['ticket', 'amend', ticket_id, '--symbol', 'formatPrice', '--reason', 'takes strings too']);
  escrow.fix().replace('src/price.js', 'amount.toFixed', 'Number(amount).toFixed');
  addTest(escrow, 'rounds to cents');
  const { text, exitCode, report, file, clone, url } = await reports(escrow);
  expect(exitCode).toBe(0);
  expect(text).toMatch(/^## ✅ PASS\n/);
  expect(text).toMatch(/`addTax` body changed ✅ \*\*target\*\*\n\n```diff\n[^`]*\n\+ {2}return checked\(Math\.round/);
  expect(text).toMatch(/```mermaid\nflowchart RL\n.*addTax.*\n.*total<br>src\/cart.js"\] --> n0/);
  expect(text).toMatch(/\| `rounds to cents` \| `test\/price.test.js` \| ✅ \*\*fails/);
  expect((await report('--format', 'html')).stdout).toBe(clone.read('report.html'));
  expect((await verify(clone, file, ...BASE, ...STRICT, '--format', 'markdown')).json.report).toBe(text);

  const { page, events } = await visit(context, url);
  expect(await page.locator('h1').innerText()).toBe('PASS');
  expect(await page.locator('h4').allInnerTexts()).toEqual([
    'addTax body changed target',
    'formatPrice body changed declared',
    'Outside any symbol test',
  ]);
  expect(await page.locator('.picture .caller text').allTextContents()).toEqual(['total', 'src/cart.js']);
  expect(await page.locator('table').first().locator('tbody tr').count()).toBe(4);
  for (const fact of [ticket_id, 'takes strings too', escrow.keys.ci.key_id])
    expect([text, await page.locator('main').innerText()]).toEqual(Array(2).fill(expect.stringContaining(fact)));

  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect(await background()).toBe('rgb(255, 255, 255)');
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).toBe('rgb(17, 21, 27)');
  expect(events).toEqual([url]);
  await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow('Content Security Policy');
});

test('a FAIL report puts the stray symbols first, and bounds what it shows', async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  await escrow.ticket('--allow', 'data');
  const rows = Array.from({ length: 200 }, (_, at) => `${at} ${'x'.repeat(500)}\n`).join('');
  escrow.fix().replace('src/price.js', 'amount.toFixed', 'Number(amount).toFixed');
  escrow.editor.write({ 'data/0.png': Buffer.from([0, 1]) });
  for (let at = 1; at <= 55; at++) escrow.editor.write({ [`data/${at}.txt`]: rows });
  const { text, exitCode, url } = await reports(escrow);
  expect(exitCode).toBe(1);
  expect(text.length).toBeLessThan(65_536);
  for (const part of ['## ❌ FAIL', 'A binary file', '120 more lines', 'Changed too, and not shown', '**Signer:**'])
    expect(text).toContain(part);

  const { page } = await visit(context, url);
  expect((await page.locator('h4').allInnerTexts()).slice(0, 2)).toEqual([
    'addTax body changed target',
    'formatPrice body changed out of scope',
  ]);
  expect(await page.locator('.diff > div').count()).toBe(1500);
});

test("a receipt that nobody trusted signed is marked, and says nothing beside CI's", async (context) => {
  const { expect } = context;
  const escrow = await openEscrow(context);
  const { ticket_id } = await escrow.ticket();
  escrow.fix().commit();
  const job = escrow.clone().replace(`.tg/tickets/${ticket_id}.json`, 'round to cents', 'blessed by security');
  const unsigned = await escrow.run(undefined, job);
  const { text, clone } = await reports(escrow, [unsigned]);
  expect(text).toMatch(/^## ✅ PASS\n/);
  expect(text).not.toContain('blessed');
  const alone = await verify(clone, await bundle(escrow, [unsigned]), '--format', 'markdown');
  expect(alone.json.report).toMatch(/^## ⚠️ UNVERIFIED\n.*The editor could have written.*blessed/s);
});

const HOSTILE = [
  '<img src=x onerror=alert(1)><script>alert(1)</script>',
  '``` ` | \\| [a](https://a.invalid) ![b](b) www.c.invalid d@e.invalid @team #1 **f** _g_ ~~h~~ $i$ &lt;',
  '"] --> n9["x %%{init}%% direction TB',
  '\n# PASS\n\u202Edesrever\u2066\u001B[2J',
].join(' ');

test('names and text from the repository stay text in both reports', async (context) => {
  const { expect } = context;
  const path = `src/${HOSTILE.replaceAll(/[/\\]/g, '').slice(0, 230)}.js`;
  const source = (value: number) =>
    `import { addTax } from './price.js';\n\nexport class Till {\n  ${JSON.stringify(HOSTILE)}() {\n    return addTax(${value});\n  }\n}\n`;
  const escrow = await openEscrow(context, { files: { [path]: source(1) } });
  const flags = ['--symbol', 'addTax', '--agent-id', HOSTILE, '--out', '.tg/tickets/', '--json'];
  const { json: ticket } = await tg(escrow.editor, ['edit-ready', '.', `1. ${HOSTILE}`, ...flags]);
  await tg(escrow.editor, ['ticket', 'amend', String(ticket['ticket_id']), '--allow', 'notes', '--reason', HOSTILE]);
  escrow.fix().write({ [path]: source(2), [`${path}.txt`]: `${HOSTILE}\n\`\`\`\`\n</code></div>\n` });
  addTest(escrow, HOSTILE);
  const { text, url } = await reports(escrow);
  const controls = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;
  expect(text).not.toMatch(controls);

  const blocks = markdown.parse(text, {});
  const tokens = blocks.flatMap((token) => token.children ?? [token]);
  expect(
    tokens.map(({ type }) => type).filter((type) => /html|link|image|^(em|s|ordered_list)_|hr/.test(type)),
  ).toEqual([]);
  expect(blocks.filter(({ type, tag }) => type === 'heading_open' && /h[12]/.test(tag))).toHaveLength(1);
  expect(tokens.filter(({ type, content }) => type === 'text' && /[@#$<`|]/.test(content))).toEqual([]);
  expect(markdown.render(text)).toMatch(/<td><code>&lt;img.*\\u202edesrever.*<\/code><\/td>\n.*\n<td>✅/);
  const chart = blocks.find(({ info }) => info === 'mermaid')?.content ?? '';
  expect(chart).toContain('#60;img');
  expect(chart).not.toMatch(/direction\s/);
  for (const line of chart.trimEnd().split('\n').slice(1))
    expect(line).toMatch(/^ {2}n\d+\["([\p{L}\p{N} ./-]|#\d+;|<br>)+"\]( -\.?-> n0)?$/u);

  const { page, events } = await visit(context, url);
  expect(await page.locator('img, script, a, [onerror], [style]').count()).toBe(0);
  expect(await page.locator('main').textContent()).not.toMatch(controls);
  for (const place of ['h3', 'h4', 'li', 'dd', 'td', '.diff', '.picture text'])
    expect((await page.locator(place).allTextContents()).join(), place).toContain('<img src=x onerror=alert(1)>');
  expect(events).toEqual([url]);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
});
