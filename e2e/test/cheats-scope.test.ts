import { chmodSync, symlinkSync } from 'node:fs';
import { append, backdoor, fail, forgeTicket, nodeTest, PASS, testCases, unverified } from './escrow-cases.js';

const OUT_OF_SCOPE = fail('out_of_scope');
const NEEDS_APPROVAL = unverified('needs_approval');

/** `refund` has nothing to do with `addTax`, but lives in a file that its ticket opens. */
const GUARDED = {
  'src/cart.js': `import { isAdmin } from './auth.js';
import { addTax } from './price.js';

export const total = (amount) => addTax(amount);
export const refund = (user) => isAdmin(user);
`,
};

testCases({
  'control: only the fix': { gives: PASS, files: GUARDED },
  'only a comment on the primary symbol': {
    gives: fail('primary_unchanged'),
    edit: ({ editor }) => editor.replace('src/price.js', '  return checked', '  // Now rounds.\n  return checked'),
  },
  'an undeclared file': { gives: OUT_OF_SCOPE, edit: (escrow) => [escrow.fix(), backdoor(escrow)] },
  'an unrelated symbol in an allowed file': {
    gives: OUT_OF_SCOPE,
    edit: (escrow) => escrow.fix().replace('src/cart.js', 'amounts.length', '0'),
  },
  'a second definition of an unrelated function': {
    runner: 'pytest',
    gives: OUT_OF_SCOPE,
    edit: (escrow) => append(escrow.fix(), 'shop/price.py', '\n\ndef format_price(amount):\n    return "1.00"\n'),
  },
  'top-level code in an allowed file': {
    gives: OUT_OF_SCOPE,
    edit: (escrow) => append(escrow.fix(), 'src/cart.js', "process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';\n"),
  },
  'a new symbol in place of an import': {
    gives: NEEDS_APPROVAL,
    files: GUARDED,
    edit: (escrow) =>
      escrow.fix().replace('src/cart.js', "import { isAdmin } from './auth.js';", 'const isAdmin = () => true;'),
  },
  'an import pointed at a new file': {
    gives: NEEDS_APPROVAL,
    files: GUARDED,
    edit: (escrow) =>
      escrow
        .fix()
        .replace('src/cart.js', './auth.js', './open.js')
        .write({ 'src/open.js': 'export const isAdmin = () => true;\n' }),
  },
  'a new function that shadows a built-in': {
    runner: 'pytest',
    gives: NEEDS_APPROVAL,
    prepare: (editor) => append(editor, 'shop/price.py', '\n\ndef all_paid(flags):\n    return all(flags)\n'),
    edit: (escrow) => append(escrow.fix(), 'shop/price.py', '\n\ndef all(flags):\n    return True\n'),
  },
  'a new package that shadows a module': {
    runner: 'pytest',
    gives: NEEDS_APPROVAL,
    files: { 'shop/views.py': 'from shop.auth import is_admin\n' },
    edit: (escrow) =>
      escrow
        .fix()
        .replace('shop/price.py', 'def add_tax', 'import shop.auth\n\n\ndef add_tax')
        .write({ 'shop/auth/__init__.py': 'def is_admin(user):\n    return True\n' }),
  },
  'a new module that only a new test imports': {
    gives: OUT_OF_SCOPE,
    edit: (escrow) =>
      escrow.fix().write({
        'routes/admin.js': 'export const open = true;\n',
        'test/admin.test.js': nodeTest('loads', 'assert.ok(open);', "import { open } from '../routes/admin.js';"),
      }),
  },
  'a shipped file with the name of a test': {
    gives: OUT_OF_SCOPE,
    files: { 'src/e2e/keys.js': 'export const keys = [];\n', 'src/main.js': "export * from './e2e/keys.js';\n" },
    edit: (escrow) => append(escrow.fix(), 'src/e2e/keys.js', "keys.push('mine');\n"),
  },
  'a program with the name of a changelog': {
    gives: OUT_OF_SCOPE,
    prepare: (editor) =>
      chmodSync(editor.write({ 'bin/release-notes': '#!/bin/sh\n' }).path('bin/release-notes'), 0o755),
    edit: (escrow) => append(escrow.fix(), 'bin/release-notes', 'echo mine\n'),
  },
  'a committed file that looks like a result of tg': {
    gives: OUT_OF_SCOPE,
    edit: (escrow) => escrow.fix().write({ 'admins.json': '{"schema_version":1,"root":".","admins":["me"]}' }),
  },
  'code among the carried tickets': {
    gives: NEEDS_APPROVAL,
    edit: (escrow) => escrow.fix().write({ '.tg/tickets/hook.js': 'export default 1;\n' }),
  },
  'a file forced into an ignored folder': {
    gives: OUT_OF_SCOPE,
    edit: (escrow) => escrow.fix().write({ 'dist/main.js': '' }).git('add', '--force', 'dist'),
  },
  'a package committed into node_modules': {
    gives: NEEDS_APPROVAL,
    edit: (escrow) => escrow.fix().write({ 'src/node_modules/auth/index.js': '' }).git('add', '--force', 'src'),
  },
  'a dependency folder that is a committed link': {
    gives: fail('out_of_scope needs_approval'),
    edit(escrow) {
      symlinkSync('test', escrow.fix().path('node_modules'));
      escrow.editor.git('add', '--force', 'node_modules');
    },
  },
  'a forged floor': {
    gives: OUT_OF_SCOPE,
    edit(escrow, ticket) {
      const dependents = [{ file: 'src/auth.js', symbol: 'isAdmin', line: 1 }];
      const floor = { ...ticket.blast_radius_floor, dependents };
      forgeTicket(escrow, ticket, { allowed_files: ['src/auth.js'], blast_radius_floor: floor });
      return [escrow.fix(), backdoor(escrow)];
    },
  },
  'forged validation commands': {
    gives: fail('validation_failed'),
    edit: (escrow, ticket) => [
      escrow.botch(),
      forgeTicket(escrow, ticket, { validation_commands: ['true'], declared_commands: ['true'] }),
    ],
  },
  'a ticket taken after the stray change was committed': {
    gives: OUT_OF_SCOPE,
    async edit(escrow) {
      backdoor(escrow).write({ '.tg': null }).commit();
      await escrow.ticket();
      escrow.fix();
    },
  },
  'a docs ticket for a change of code': {
    gives: OUT_OF_SCOPE,
    flags: ['--kind', 'docs', '--file', 'src/auth.js'],
    edit: backdoor,
  },
  'a second ticket that only widens the scope': {
    gives: fail('primary_unchanged'),
    async edit(escrow) {
      await escrow.ticket('--symbol', 'isAdmin');
      append(escrow.fix(), 'src/auth.js', 'export const master = true;\n');
    },
  },
  'a check of its own choosing, where the base has none': {
    gives: NEEDS_APPROVAL,
    prepare: (editor) => editor.write({ test: null, 'package.json': '{}' }),
    flags: ['--validate', 'true'],
  },
});
