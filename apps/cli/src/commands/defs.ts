import { defineCommand } from '../oclif/define-command.js';
import { definitionLines } from '../text/symbols.js';

export default defineCommand('defs', {
  examples: ['tg defs mergePath', 'tg defs src Router.match --json'],
  render: ({ definitions, omitted }) => definitionLines(definitions, omitted.definitions),
});
