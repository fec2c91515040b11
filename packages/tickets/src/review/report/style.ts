import { markup } from './markup.js';

export const STYLE = markup`
:root {
  color-scheme: light dark;
  --page: light-dark(#ffffff, #11151b); --panel: light-dark(#f5f7fa, #1a2029); --rule: light-dark(#d5dbe3, #333c49);
  --ink: light-dark(#1b222c, #e4e9f0); --dim: light-dark(#586373, #9aa6b6); --accent: light-dark(#1f5fc4, #7db0ff);
  --good: light-dark(#146c36, #62d388); --warn: light-dark(#855700, #e9bb55); --bad: light-dark(#b8232c, #ff8d8d);
  --mono: ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 58rem; margin: auto; padding: 1.5rem 1rem 3rem; }
.good, .added { --tone: var(--good); } .warn, .caller.changed, .possible.changed { --tone: var(--warn); }
.bad, .removed { --tone: var(--bad); } .plain, .caller, .possible { --tone: var(--dim); }
.target { --tone: var(--accent); } .test { --tone: var(--good); }
header, .badge, .added, .removed { background: color-mix(in srgb, var(--tone) 11%, var(--page)); }
header { padding: 1rem 1.25rem; border-left: 6px solid var(--tone); border-radius: 8px; }
header p { margin: 0; }
h1 { margin: 0; color: var(--tone); font-size: 1.9rem; line-height: 1.3; }
h2 { margin: 2rem 0 0.5rem; font-size: 1.2rem; }
h3, h4 { margin: 0; padding: 0.55rem 1rem; font-size: 1em; }
h3 { background: var(--panel); }
h4 { border-top: 1px solid var(--rule); font-weight: 400; }
code { font: 0.88em var(--mono); unicode-bidi: isolate; }
h3 code { font-weight: 700; }
.badge { padding: 0.1em 0.6em; border-radius: 1em; color: var(--tone); font-size: 0.8rem; font-weight: 600; white-space: nowrap; }
.note, dt, th { color: var(--dim); }
.note { font-size: 0.88em; }
article { margin: 0.75rem 0; border: 1px solid var(--rule); border-radius: 8px; overflow: hidden; }
article > p, article > dl, article > ul { margin: 0.75rem 1rem; }
ul { padding: 0; list-style: none; } li { margin: 0.5rem 0; }
dl { display: grid; grid-template-columns: 7.5rem minmax(0, 1fr); gap: 0.25rem 0.75rem; align-items: baseline; }
dd { margin: 0; }
table { width: 100%; margin: 0.75rem 0; border-collapse: collapse; }
th, td { padding: 0.4rem 1rem 0.4rem 0; text-align: left; vertical-align: baseline; }
th { font-size: 0.85em; font-weight: 600; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--rule); }
.diff { font: 12.5px/1.6 var(--mono); }
.diff > div { display: grid; grid-template-columns: 3.6em 1.8em minmax(0, 1fr); }
.diff span { color: var(--tone, var(--dim)); text-align: center; user-select: none; }
.diff span:first-child { text-align: right; }
.diff code { font: inherit; white-space: pre-wrap; direction: ltr; unicode-bidi: isolate-override; }
.gap { border-top: 1px dashed var(--rule); }
.picture { display: block; width: 100%; max-width: 42rem; margin: 0.75rem 0; font: 12px var(--mono); }
.picture path, .picture rect { stroke: var(--tone); stroke-width: 1.25; vector-effect: non-scaling-stroke; }
.picture path { fill: none; }
.picture rect { fill: color-mix(in srgb, var(--tone) 9%, var(--page)); x: 1px; y: 1px; width: calc(100% - 2px); height: 40px; }
.picture .possible { stroke-dasharray: 4 4; }
.picture text { fill: var(--ink); font-weight: 700; }
.picture .file { fill: var(--dim); font-size: 11px; font-weight: 400; }
@media (max-width: 36rem) {
  dl { grid-template-columns: 6rem minmax(0, 1fr); }
  thead { display: none; }
  tr { display: block; padding: 0.5rem 0; }
  td { display: block; padding: 0.1rem 0 0.1rem 6.25rem; }
  td::before { content: attr(data-label); float: left; margin-left: -6.25rem; color: var(--dim); }
}
`;
