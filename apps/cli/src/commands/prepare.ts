import { defineCommand } from '../oclif/define-command.js';
import { alternativeSection, askSection, commandSection, floorSections, spanText } from '../text/plan.js';
import { style } from '../text/spans.js';

export default defineCommand('prepare', {
  description: 'It changes nothing. To have the edit judged, use tg edit-ready instead.',
  examples: [
    'tg prepare "fix the trailing slash in mergePath"',
    'tg prepare src "retry on timeout" --out capsule.json',
  ],
  render: ({ primary_target: target, blast_radius_floor: floor, ...plan }) => [
    target
      ? ['Edit ', spanText(target), style.dim(`  confidence ${plan.confidence.overall.toFixed(2)}`)]
      : 'Nothing here fits the task.',
    ...askSection(plan.ask_user_before_editing),
    ...alternativeSection(plan.alternative_targets),
    ...floorSections(floor, floor.omitted),
    ...commandSection(plan.validation_commands),
  ],
});
