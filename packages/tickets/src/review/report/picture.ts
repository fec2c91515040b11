import type { Graph, User } from './document.js';
import { type Markup, markup } from './markup.js';

const BOX_HEIGHT = 42;
const ROW_HEIGHT = 50;
// Widths are percentages and text is not scaled, so that the picture stays legible on a phone.
const TARGET_WIDTH = 38;
const USERS_LEFT = 48;

const KINDS = { caller: 'top level', possible: 'top level', test: 'tests' };

/** The target on the left, joined to each of its users on the right. */
export function picture({ target, users, omitted }: Graph): Markup {
  const height = Math.max(users.length, 1) * ROW_HEIGHT;
  const middle = height / 2;
  const bend = (TARGET_WIDTH + USERS_LEFT) / 2;
  const edges = users.map(({ kind }, at) => {
    const y = (at + 0.5) * ROW_HEIGHT;
    return markup`<path class="${kind}" d="M${TARGET_WIDTH} ${middle}C${bend} ${middle} ${bend} ${y} ${USERS_LEFT} ${y}"/>`;
  });
  const user = ({ symbol, file, kind, isChanged }: User, at: number) =>
    box(`${kind}${isChanged ? ' changed' : ''}`, [USERS_LEFT, 100], (at + 0.5) * ROW_HEIGHT, [
      `${symbol ?? KINDS[kind]}${isChanged ? ' (changed)' : ''}`,
      file,
    ]);
  return markup`<svg class="picture" height="${height}" role="group" aria-label="What uses ${target.symbol}">
<svg viewBox="0 0 100 ${height}" preserveAspectRatio="none">${edges}</svg>
${box('target', [0, TARGET_WIDTH], middle, [target.symbol, target.file])}${users.map(user)}</svg>${
    omitted > 0 && markup`<p class="note">And ${omitted} more, not drawn.</p>`
  }`;
}

/** A nested svg clips a name that is too long; the tooltip has all of it. */
function box(classes: string, [left, right]: [number, number], y: number, [name, file]: [string, string]): Markup {
  return markup`<svg class="${classes}" x="${left}%" y="${y - BOX_HEIGHT / 2}" width="${right - left}%" height="${BOX_HEIGHT}"><title>${name} in ${file}</title><rect width="100%" height="100%" rx="6"/><text x="9" y="18">${name}</text><text class="file" x="9" y="33">${file}</text></svg>\n`;
}
