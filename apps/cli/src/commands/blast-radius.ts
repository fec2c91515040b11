import type { OperationResult } from '@tg/agent';
import { defineCommand } from '../oclif/define-command.js';
import { count, location, omission, section } from '../text/layout.js';
import { type Line, style } from '../text/spans.js';
import { definitionLines, gapSection } from '../text/symbols.js';

type Result = OperationResult<'blast-radius'>;

function branches(tree: Result['caller_tree'], parent: number, trunk: string): Line[] {
  const children = tree.filter((node) => node.parent === parent);
  return children.flatMap(({ id, symbol, file, line, is_certain }, i) => {
    const isLast = i === children.length - 1;
    const name = [style.dim(trunk, isLast ? '└ ' : '├ '), symbol ?? style.dim('(top level)')];
    return [
      [name, '  ', location(file, line), !is_certain && style.warn('  possible')],
      ...branches(tree, id, trunk + (isLast ? '  ' : '│ ')),
    ];
  });
}

function treeLines(result: Result): Line[] {
  const { definition, caller_tree, tests, depth_limited, max_depth, omitted } = result;
  const total = (list: 'affected_files' | 'possibly_affected_files' | 'tests') => result[list].length + omitted[list];
  const possible = total('possibly_affected_files');
  return [
    ...definitionLines(definition ? [definition] : []),
    ...branches(caller_tree, 0, ''),
    omission(omitted.caller_tree),
    '',
    [
      style.strong(count(total('affected_files'), 'affected file')),
      possible > 0 && `, and possibly ${possible} more`,
      depth_limited && style.dim(` within ${count(max_depth, 'step')} (--max-depth goes further)`),
    ],
    ...section(count(total('tests'), 'test file'), [...tests.map((file) => location(file)), omission(omitted.tests)]),
    ...gapSection(result.resolution_gaps, omitted.resolution_gaps),
  ];
}

export default defineCommand('blast-radius', {
  description: 'Follows calls, reads and uses as a type. A use that matches by name only is shown, but not followed.',
  examples: ['tg blast-radius mergePath', 'tg blast-radius . Router.match --max-depth 2 --mermaid'],
  render: (result) => result.mermaid?.split('\n') ?? treeLines(result),
});
