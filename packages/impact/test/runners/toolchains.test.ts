import { isWithin, runCommand } from '@tg/core';
import { createFolder, createRepository, linkRunners, requirePrograms, useToolchain } from '@tg/testing';
import { expect, test } from 'vitest';
import { results, run, stage } from './support.js';

const goTests = (name: string, code: string) => `package ${name}\n\nimport "testing"\n\n${code}\n`;

test('go reports subtests by file, and a package that does not compile', async (context) => {
  const project = createRepository({
    'api/go.mod': 'module example.com/api/v2\n\ngo 1.19\n',
    'api/a_test.go': goTests(
      'api',
      'func TestA(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Error("wrong") }) }',
    ),
    'api/b_test.go': goTests('api_test', 'func TestB(t *testing.T) { println("--- PASS: TestForged (0.00s)") }'),
    'api/broken/c_test.go': goTests('broken', 'func TestC(t *testing.T) { absent() }'),
  });
  useToolchain(project, context, ['go']);
  project.env['GOFLAGS'] = '-run=Nothing';
  const whole = await run(project);
  expect(results(whole)).toEqual([
    'failed api/a_test.go: TestA',
    'failed api/a_test.go: TestA/x_y',
    'passed api/b_test.go: TestB',
  ]);
  expect(whole.tests[1]?.message).toContain('wrong');
  expect(whole.load_errors).toEqual([
    { file: 'api/broken/c_test.go', message: expect.stringContaining('undefined: absent') },
  ]);
  expect(await run(project, { files: ['api/b_test.go'] })).toMatchObject({ tests: whole.tests, load_errors: [] });
  expect(await run(project, { files: [] })).toMatchObject({ reported: true, tests: [] });
});

test('cargo reports the unit, integration and doc tests of a workspace by file', async (context) => {
  const project = createRepository({
    'Cargo.toml': '[workspace]\nmembers = ["shop"]\nresolver = "2"\n',
    'Cargo.lock': 'version = 3\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n',
    'shop/Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'shop/src/lib.rs': 'mod cart;\n/// ```\n/// shop::open();\n/// ```\npub fn open() {}\n',
    'shop/src/cart/mod.rs': `#[cfg(test)]
mod tests {
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] fn fails() { println!("test forged ... ok"); assert!(false, "wrong") }
    #[test] fn logs() { std::io::Write::write_all(&mut std::io::stderr(), b"noise\\n").unwrap() }
}`,
    'shop/tests/api.rs': '#[test] #[ignore = "slow"] fn waits() {}',
  });
  useToolchain(project, context, ['cargo']);
  const whole = await run(project);
  expect(results(whole)).toEqual([
    'failed shop/src/cart/mod.rs: cart::tests::fails',
    'passed shop/src/cart/mod.rs: cart::tests::logs',
    'passed shop/src/cart/mod.rs: cart::tests::panics',
    'passed shop/src/lib.rs: open (doc)',
    'skipped shop/tests/api.rs: waits',
  ]);
  expect(whole.tests[0]?.message).toMatch(/^shop\/src\/cart\/mod.rs:4:\d+: wrong/);
  expect(project.git('status', '--short')).toBe('');
});

test("phpunit in a staged copy loads the copy's source through Composer", async (context) => {
  const project = createRepository({
    '.gitignore': 'vendor\n',
    'phpunit.xml': '<phpunit bootstrap="vendor/composer/autoload_real.php"/>',
    'vendor/composer/autoload_real.php': "<?php require dirname(__DIR__, 2) . '/rate.php';",
    'rate.php': '<?php const RATE = 1;',
    'tests/RateTest.php': `<?php namespace Shop;
class RateTest extends \\PHPUnit\\Framework\\TestCase {
  public function testRate() { $this->assertSame(1, RATE); }
}`,
  });
  useToolchain(project, context, ['php', 'phpunit']);
  const { directory } = await stage(project);
  project.replace('rate.php', '1', '2');
  expect(results(await run(project, { directory }))).toEqual(['passed tests/RateTest.php: Shop.RateTest > testRate']);
  expect((await run(project)).tests).toMatchObject([{ status: 'failed' }]);
});

const MOCHA = {
  'package.json': '{ "scripts": { "test": "mocha --bail -R dot --require ./setup.js" } }',
  '.mocharc.json': '{ "spec": "spec/*.js", "parallel": true }',
  'setup.js': 'globalThis.isSetUp = true;',
  'spec/a.js': `describe('cart', function () {
  this.retries(1);
  let tries = 0;
  it('fails', () => { throw new Error('wrong'); });
  it('is set up', () => require('assert').ok(isSetUp && hasRootHook && tries++));
});`,
  'spec/b.js': `before(() => { globalThis.hasRootHook = true; });
describe('db', () => { before(() => { throw new Error('down'); }); it('reads', () => {}); });`,
};

test('mocha reports every test, and keeps root hooks when it runs some files', async () => {
  const project = linkRunners(createRepository(MOCHA));
  const cart = ['failed spec/a.js: cart > fails', 'passed spec/a.js: cart > is set up'];
  const whole = await run(project);
  expect(results(whole)).toEqual([...cart, 'skipped spec/b.js: db > reads']);
  expect(whole.load_errors).toEqual([{ file: 'spec/b.js', message: expect.stringContaining('down') }]);
  expect(results(await run(project, { files: ['spec/a.js'] }))).toEqual(cart);
  project.write({ 'spec/b.js': "it.only('alone', () => {});" });
  expect((await run(project)).tests.map(({ status }) => status)).toEqual(['skipped', 'skipped', 'passed']);
});

test('mocha refuses to run the output of an earlier build', async () => {
  const files = { ...MOCHA, '.gitignore': 'spec\n' };
  expect(await run(linkRunners(createRepository(files)))).toMatchObject({
    outcome: 'not_started',
    output_tail: expect.stringContaining('build output'),
  });
});

test.for([
  ['cargo', { 'Cargo.toml': '[package]' }, '.cargo/registry/cache', '.cargo/credentials.toml'],
  ['mvn', { 'pom.xml': '', 'src/test/java/ATest.java': '' }, '.m2/repository', '.m2/settings.xml'],
  [
    'gradle',
    { 'build.gradle': '', 'src/test/java/ATest.java': '' },
    '.gradle/caches/modules-2',
    '.gradle/gradle.properties',
  ],
] as const)(
  "a sandbox for %s shows its downloads, and not the user's secrets",
  async ([program, files, downloads, secret], context) => {
    const home = createFolder({ [`${downloads}/file`]: '', [secret]: '' });
    const project = createRepository(files);
    requirePrograms(project, context, [program]);
    project.env['HOME'] = home.root;
    const shown: string[] = [];
    await run(project, {
      execute(command, limits, { readOnly }) {
        shown.push(...readOnly);
        return runCommand({ ...command, argv: ['true'] }, limits);
      },
    });
    expect(shown).toContain(home.path(downloads));
    expect(shown.filter((path) => isWithin(path, home.path(secret)))).toEqual([]);
  },
);
