import { defineCommand } from '../oclif/define-command.js';
import { count, location, section } from '../text/layout.js';
import { style } from '../text/spans.js';

export default defineCommand('checkpoint create', {
  examples: ['tg checkpoint create', 'tg checkpoint create --label "before the refactor"'],
  render: ({ checkpoint_id, files, expires_at, unsaved }) => [
    [style.strong(checkpoint_id), `  ${count(files, 'file')}, kept until ${expires_at}`],
    ...section(
      'Not saved',
      unsaved.map((file) => location(file)),
    ),
    ...section('To return to it', [`tg checkpoint undo ${checkpoint_id}`]),
  ],
});
