import { defineCommand } from '../oclif/define-command.js';
import { shareSection, totalLine } from '../text/shares.js';

export default defineCommand('inventory', {
  description: 'Ignored files are left out. Nothing is parsed, so this needs no index.',
  examples: ['tg inventory', 'tg inventory src --json'],
  render: (result) => [
    totalLine(result),
    ...shareSection('Languages', result.languages, result.omitted.languages),
    ...shareSection('Categories', result.categories, result.omitted.categories),
    ...shareSection('Folders', result.folders, result.omitted.folders),
  ],
});
