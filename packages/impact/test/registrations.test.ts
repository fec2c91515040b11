import { describe, expect, test } from 'vitest';
import type { DetectorPlugin } from '../src/index.js';
import { type Change, impactAfter } from './impact-support.js';

const CLI = {
  'cli/known.py': 'KNOWN = frozenset({\n    "build",\n    "dry-run",\n    "ticket list",\n})\n',
  'cli/main.py':
    '@app.command()\ndef build(): ...\n@app.command(name="dry-run")\ndef dry(): ...\n@app.command("ticket list")\ndef tickets(): ...\n',
  'src/main.rs': `enum Commands { Build, DryRun(Args), TicketList { all: bool } }
fn run(command: Commands) {
    match command {
        Commands::Build => build(),
        Commands::DryRun(args) => dry(args),
        Commands::TicketList { all } => list(all),
    }
}
`,
  'test/public.ts': 'export const PUBLIC = { build: 1, dry_run: 2, ticketList: 3 };\n',
};

const ENROL = {
  known: ['cli/known.py', '"build",', '"build", "ticket show",'],
  decorator: ['cli/main.py', 'def tickets(): ...', 'def tickets(): ...\n@app.command()\ndef ticket_show(): ...'],
  variant: ['src/main.rs', '{ Build,', '{ Build, TicketShow,'],
  arm: ['src/main.rs', 'build(),', 'build(), Commands::TicketShow => show(),'],
  parity: ['test/public.ts', 'build: 1', "build: 1, 'ticket-show': 4"],
} satisfies Record<string, Change>;

describe('parallel sets', () => {
  test.for([
    ['known', 'allowlist cli/known.py:1'],
    ['decorator', 'decorator cli/main.py:1'],
    ['variant', 'enum src/main.rs:1'],
    ['arm', 'dispatch src/main.rs:3'],
    ['parity', 'registry test/public.ts:1'],
  ])('names the %s site across languages and spellings', async ([left, site]) => {
    const changes = Object.entries(ENROL).flatMap(([name, change]) => (name === left ? [] : [change]));
    const { behind, sites } = await impactAfter(CLI, changes);
    expect(behind).toEqual([expect.stringMatching(new RegExp(`^missing ticket.?show ${site}$`, 'i'))]);
    expect(sites).toHaveLength(5);
  });

  test('a name in a comment is no member, and one changed place makes nothing certain', async () => {
    const { behind } = await impactAfter(CLI, [
      ENROL.parity,
      ['cli/known.py', '"build",', '"build", # "ticket show",'],
    ]);
    expect(behind).toContain('missing? ticket-show allowlist cli/known.py:1');
    expect(behind.filter((site) => !site.includes('?'))).toEqual([]);
  });

  test('a rename leaves the old name stale and the new one missing', async () => {
    const { behind } = await impactAfter(CLI, [
      ['cli/main.py', 'def build', 'def make'],
      ['src/main.rs', '{ Build,', '{ Make,'],
      ['src/main.rs', '::Build', '::Make'],
      ['test/public.ts', 'build', 'make'],
    ]);
    expect(behind).toEqual(['missing make allowlist cli/known.py:1', 'stale build allowlist cli/known.py:2']);
  });

  test.for([
    [
      'permissions',
      (name: string, more = '') => `export const ${name} = ['read', 'write', 'share'${more && ", 'purge'"}];`,
    ],
    [
      'records',
      (name: string, more = '') => `export const ${name} = { host: 1, port: 2, debug: 3${more && ', purge: 4'} };`,
    ],
  ] as const)('%s that agree by chance are never certain', async ([, make]) => {
    const files = { 'a.ts': make('a'), 'b.ts': make('b'), 'c.ts': make('c') };
    const { behind } = await impactAfter(files, [{ 'a.ts': make('a', 'more'), 'b.ts': make('b', 'more') }]);
    expect(behind).toEqual([expect.stringMatching(/^missing\? purge \w+ c.ts:1$/)]);
  });

  test('two lists that mirror each other in one file say nothing certain of another', async () => {
    const module = (names: string) =>
      `import { ${names} } from 'hooks';\nexport { ${names} };\nexport default { ${names} };`;
    const files = { 'dom.ts': module('memo, state, effect'), 'server.ts': module('memo, state, effect') };
    const { behind } = await impactAfter(files, [{ 'dom.ts': module('memo, state, effect, form') }]);
    expect(behind).toEqual(['missing? form barrel server.ts:2', 'missing? form registry server.ts:3']);
  });

  test('rows of data are no sets', async () => {
    const rows = (more: object) =>
      JSON.stringify(
        Object.fromEntries(
          Array.from({ length: 2000 }, (_, i) => [`row${i}`, { host: 1, port: 2, user: 3, ...(i % 2 && more) }]),
        ),
        null,
        1,
      );
    expect((await impactAfter({ 'rows.json': rows({}) }, [{ 'rows.json': rows({ debug: 4 }) }])).sites).toEqual([]);
  });

  test('a file that may hold the set and does not parse is a gap', async () => {
    const impact = await impactAfter({ ...CLI, 'more.py': 'X = ["build", "dry-run", "ticket list"' }, [ENROL.known]);
    expect(impact.resolution_gaps).toMatchObject([{ file: 'more.py', reason: 'syntax_error' }]);
    expect(impact.confidence.overall).toBeLessThan(1);
  });
});

describe('dispatch arms', () => {
  const arms = (end: string) =>
    `import { Shape } from './shape';\nexport function sides(s: Shape) {\n  switch (s) { case Shape.Square: return 4; case Shape.Circle: return 0; ${end} }`;

  test.for([
    ['}', 'missing'],
    ["default: throw new Error('no'); }", 'missing'],
    ['default: return 1; }', 'missing?'],
    ['} return 1;', 'missing?'],
  ] as const)('a switch that ends in %s is %s', async ([end, status]) => {
    const files = { 'shape.ts': 'export enum Shape { Square, Circle }', 'sides.ts': arms(end) };
    const { behind } = await impactAfter(files, [['shape.ts', 'Circle', 'Circle, Star']]);
    expect(behind).toEqual([`${status} Star dispatch sides.ts:3`]);
  });

  test.for([
    [
      'a.py',
      'class K(Enum):\n  RED = 1\n  TAN = 2\n  SKY = 3\ndef f(k):\n  match k:\n    case K.RED | K.TAN: return 1\n    case K.SKY: return 2\n',
      'SKY = 3',
      'SKY = 3\n  NEW = 4',
    ],
    [
      'a.go',
      'package a\nconst (\n RED K = iota\n TAN\n SKY\n)\nfunc f(k K) int {\n switch k {\n case RED, TAN: return 1\n case SKY: return 2\n }\n panic(k)\n}',
      ' SKY\n',
      ' SKY\n NEW\n',
    ],
    [
      'K.java',
      'enum K { RED, TAN, SKY }\nclass F { int f(K k) { return switch (k) { case RED, TAN -> 1; case SKY -> 2; }; } }',
      'SKY }',
      'SKY, NEW }',
    ],
    [
      'K.cs',
      'enum K { RED, TAN, SKY }\nclass F { int f(K k) => k switch { K.RED => 1, K.TAN => 2, K.SKY => 3, _ => throw new E() }; }',
      'SKY }',
      'SKY, NEW }',
    ],
    [
      'K.php',
      '<?php enum K { case RED; case TAN; case SKY; }\nfunction f(K $k) { return match ($k) { K::RED, K::TAN => 1, K::SKY => 2 }; }',
      'SKY;',
      'SKY; case NEW;',
    ],
    [
      'k.c',
      'enum k { RED, TAN, SKY };\nint f(enum k k) { switch (k) { case RED: case TAN: return 1; case SKY: return 2; } }',
      'SKY }',
      'SKY, NEW }',
    ],
  ] as const)('in %s', async ([file, text, before, after]) => {
    const { behind } = await impactAfter({ [file]: text }, [[file, before, after]]);
    expect(behind).toEqual([expect.stringContaining('missing NEW dispatch')]);
  });
});

test('a new class is missed by the registry and the barrel of its siblings', async () => {
  const exporter = (name: string) => ({ [`out/${name.toLowerCase()}-exporter.ts`]: `export class ${name}Exporter {}` });
  const files = {
    ...exporter('Csv'),
    ...exporter('Json'),
    ...exporter('Xml'),
    'out/index.ts': ['csv', 'json', 'xml'].map((name) => `export * from './${name}-exporter';\n`).join(''),
    'all.ts': "register('csv', CsvExporter);\nregister('json', JsonExporter);\nregister('xml', XmlExporter);\n",
  };
  expect((await impactAfter(files, [exporter('Pdf')])).behind).toEqual([
    'missing? pdf-exporter registry all.ts:1',
    'missing? pdf-exporter barrel out/index.ts:1',
  ]);
});

test('manifests are compared with code, but not with others of their kind', async () => {
  const files = {
    'tools.py': 'TOOLS = ["lint", "pack", "ship"]',
    'pyproject.toml': '[project]\nname = "x"\n[project.scripts]\nlint = "a"\npack = "b"\nship = "c"\n',
    'a/package.json': '{\n  "bin": { "lint": "a", "pack": "b", "ship": "c" }\n}',
    'b/package.json': '{ "bin": { "lint": "a", "pack": "b", "ship": "c" } }',
  };
  expect((await impactAfter(files, [['a/package.json', '"lint"', '"scan": "d", "lint"']])).behind).toEqual([
    'missing? scan manifest pyproject.toml:3',
    'missing? scan allowlist tools.py:1',
  ]);
});

test('shows where a changed handler is enrolled', async () => {
  const files = {
    'api.py': '@router.get("/users")\ndef users():\n    return 1\n',
    'list.ts': 'export function list() { return 1; }',
    'app.ts': "import { list } from './list';\napp.get('/items', list);",
    'Api.java':
      'class Api { @GetMapping("/pets") int pets() { return 1; } @Override public int hashCode() { return 1; } }',
  };
  const changes = ['api.py', 'list.ts', 'Api.java'].map((file): Change => [file, 'return 1', 'return 2']);
  expect((await impactAfter(files, changes)).sites).toEqual([
    'present /pets decorator Api.java:1',
    'present /users decorator api.py:1',
    'present /items route app.ts:2',
  ]);
});

test('a declared set is certain however small, and a site that cannot be found is a gap', async () => {
  const sites = ['a', 'b', 'c'].map((name) => ({ file: `${name}.py`, name: name.toUpperCase() }));
  const files = { 'a.py': 'A = ["one"]', 'b.py': 'B = {"one": 1}', 'c.py': 'C = load()' };
  const impact = await impactAfter(files, [['a.py', '"one"', '"one", "two"']], { sets: [{ name: 'numbers', sites }] });
  expect(impact.behind).toEqual(['missing two registry b.py:1']);
  expect(impact.resolution_gaps).toMatchObject([{ file: 'c.py' }]);
});

test('a detector plugin reads a format of its own', async () => {
  const lines: DetectorPlugin = {
    name: 'lines',
    detect({ path, text }) {
      const members = text.split('\n').map((name, i) => ({ name, line: i + 1, start: 0, end: 0, symbols: [] }));
      return path.endsWith('.list') ? [{ kind: 'lines', name: path, line: 1, members }] : [];
    },
  };
  const { behind } = await impactAfter({ ...CLI, 'all.list': 'build\ndry-run\nticket list' }, Object.values(ENROL), {
    detectors: [lines],
  });
  expect(behind).toEqual([expect.stringMatching(/^missing ticket.?show lines all.list:1$/i)]);
});

test('finds docs and skills that name a change, or list a set without its new member', async () => {
  const files = {
    ...CLI,
    'url.ts': 'export function mergePath() { return 1; }\nexport function split() { return 1; }',
    'README.md': 'We split work.\nCall mergePath, or `split`.\nNot mergePaths.',
    '.claude/skills/cli/SKILL.md': '- `build`\n- dry-run\n- ticket list\n',
    'CHANGELOG.md': 'Added mergePath.',
  };
  const impact = await impactAfter(files, [{ 'url.ts': 'export function mergePath(a) { return 1; }' }, ENROL.known]);
  expect(impact.docs_skills_to_update.map(({ file, line }) => `${file}:${line}`)).toEqual([
    '.claude/skills/cli/SKILL.md:3',
    'README.md:2',
  ]);
});
