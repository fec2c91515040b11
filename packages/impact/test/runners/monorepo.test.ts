import { createFolder, type Files } from '@tg/testing';
import { expect, test } from 'vitest';
import { describeCommand, runSuite } from '../../src/index.js';
import { limits, open } from './support.js';

const MONOREPO = {
  'api/go.mod': 'module example.com/api',
  'api/cart/cart_test.go': '',
  'api/testdata/data_test.go': '',
  'api/tool/go.mod': 'module example.com/tool',
  'api/tool/tool_test.go': '',
  'core/Cargo.toml': '[workspace]\nmembers = ["a"]\nexclude = ["alone"]',
  'core/a/Cargo.toml': '[package]',
  'core/a/src/lib.rs': '',
  'core/a/tests/api.rs': '',
  'core/alone/Cargo.toml': '[package]',
  'core/alone/src/lib.rs': '',
  'droid/settings.gradle.kts': '',
  'droid/gradlew': '',
  'droid/app/build.gradle.kts': '',
  'droid/app/src/test/kotlin/CartSpec.kt': '',
  'jvm/pom.xml': '<modules><module>cart</module><!-- <module>old</module> --></modules>',
  'jvm/cart/pom.xml': '',
  'jvm/cart/src/test/java/CartTest.java': '',
  'jvm/cart/src/test/java/Helper.java': '',
  'net/Shop.sln': 'Project("{0}") = "Tests", "Tests\\Tests.csproj", "{1}"',
  'net/Shop/Shop.csproj': '',
  'net/Shop/Cart.cs': '',
  'net/Tests/Tests.csproj': '<PackageReference Include="Microsoft.NET.Test.Sdk" />',
  'net/Tests/CartTests.cs': '',
  'site/composer.json': '{ "require-dev": { "phpunit/phpunit": "^11" } }',
  'site/phpunit.xml.dist':
    '<phpunit bootstrap="boot.php"><testsuite name="a"><directory suffix=".spec.php">./spec</directory></testsuite></phpunit>',
  'site/spec/deep/cart.spec.php': '',
  'web/package.json': '{ "scripts": { "test": "nyc mocha --reporter dot" } }',
  'web/.mocharc.yml': "require: ./hooks.js\nspec:\n  - 'checks/**/*.js'\n",
  'web/checks/deep/cart.js': '',
  'web/test/other.js': '',
};

test('each project of a monorepo has its runner, command and test files', async () => {
  const { repository, tree, suites } = await open(createFolder(MONOREPO));
  const summaries = suites.map((suite) => [
    suite.cwd,
    describeCommand(suite, undefined, repository).join(' '),
    ...[...tree.files.keys()].filter(suite.isTest),
  ]);
  expect(summaries).toEqual([
    ['api', 'go test ./...', 'api/cart/cart_test.go'],
    ['api/tool', 'go test ./...', 'api/tool/tool_test.go'],
    ['core', 'cargo test --workspace', 'core/a/tests/api.rs'],
    ['core/alone', 'cargo test --workspace'],
    ['droid', './gradlew test', 'droid/app/src/test/kotlin/CartSpec.kt'],
    ['jvm', 'mvn test', 'jvm/cart/src/test/java/CartTest.java'],
    ['net', 'dotnet test ./Shop.sln', 'net/Tests/CartTests.cs'],
    ['site', 'vendor/bin/phpunit', 'site/spec/deep/cart.spec.php'],
    ['web', 'npx mocha', 'web/checks/deep/cart.js'],
  ]);
});

test.each([
  ['go', 'api/cart/cart.go', ['go.work', 'api/vendor/a/a.go']],
  ['cargo', 'core/a/src/build.rs', ['.cargo/config.toml', 'core/rust-toolchain.toml', 'core/a/build.rs']],
  [
    'gradle',
    'droid/app/src/main/A.kt',
    ['droid/buildSrc/A.kt', 'droid/gradle.properties', 'droid/gradle/libs.versions.toml'],
  ],
  ['maven', 'jvm/cart/src/main/java/A.java', ['jvm/.mvn/maven.config', 'jvm/cart/src/main/java/org/junit/Assert.java']],
  ['dotnet', 'net/Shop/Cart.cs', ['Directory.Build.targets', 'net/NuGet.Config', 'net/a.runsettings']],
  ['phpunit', 'site/cart.php', ['site/phpunit.xml', 'site/boot.php']],
  ['mocha', 'web/cart.js', ['.mocharc.js', 'web/hooks.js']],
])('%s knows what could hijack it', async (runner, product, configs) => {
  const suite = (await open(createFolder(MONOREPO))).suites.find((each) => each.runner === runner);
  expect([product, ...configs].filter((path) => suite?.isConfig(path))).toEqual(configs);
});

test('a missing toolchain says what to install', async () => {
  const project = createFolder(MONOREPO);
  const { repository, suites } = await open(project);
  for (const suite of suites) {
    const bare = { ...repository, env: { HOME: project.env['HOME'] } };
    expect(await runSuite(suite, { repository: bare, directory: repository.root, limits })).toMatchObject({
      outcome: 'not_started',
      output_tail: expect.stringMatching(/is not installed\. Install/),
    });
  }
});

const VITEST = { 'web/package.json': '{ "scripts": { "test": "vitest" } }' };

test.each<[string, Files]>([
  ['npx vitest run', { ...VITEST, 'package-lock.json': '' }],
  ['pnpm exec vitest run', { ...VITEST, 'pnpm-lock.yaml': '' }],
  ['yarn run vitest run', { ...VITEST, 'package-lock.json': '', 'package.json': '{ "packageManager": "yarn@4.9.0" }' }],
  ['uv run python -m pytest', { 'uv.lock': '', 'test_cart.py': '' }],
])("describes the project's own package manager: %s", async (command, files) => {
  const { repository, suites } = await open(createFolder(files));
  expect(suites.map((suite) => describeCommand(suite, undefined, repository).join(' '))).toEqual([command]);
});
