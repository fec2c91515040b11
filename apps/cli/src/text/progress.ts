import type { Progress } from '@tg/core';
import { flatten } from './spans.js';

// Work that ends sooner than this shows no bar at all.
const QUIET_MS = 300;
const REDRAW_MS = 80;
const BAR_WIDTH = 24;
const START_OF_CLEARED_LINE = '\r\u001b[K';

/** One line on stderr, on a terminal only, that is gone before the result is printed. */
export class ProgressBar {
  #nextDraw = performance.now() + QUIET_MS;
  #pending: NodeJS.Timeout | undefined;
  #visible = false;

  update(progress: Progress): void {
    clearTimeout(this.#pending);
    const wait = this.#nextDraw - performance.now();
    // The timer shows a step that reports once and then takes long, such as a test run.
    if (wait > 0) this.#pending = setTimeout(() => this.#draw(progress), wait).unref();
    else this.#draw(progress);
  }

  clear(): void {
    clearTimeout(this.#pending);
    if (this.#visible) process.stderr.write(START_OF_CLEARED_LINE);
    this.#visible = false;
  }

  #draw({ stage, done, total }: Progress): void {
    const { stderr } = process;
    this.#nextDraw = performance.now() + REDRAW_MS;
    if (!stderr.isTTY || process.env['TERM'] === 'dumb') return;
    const filled = Math.round(BAR_WIDTH * Math.min(1, done / total));
    const amount = total > 0 ? `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${done}/${total}` : done > 0 && done;
    stderr.write(START_OF_CLEARED_LINE + flatten([stage, ' ', amount]).slice(0, (stderr.columns || 80) - 1));
    this.#visible = true;
  }
}
