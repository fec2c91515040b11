import type { OperationResult } from '@tg/agent';
import { columns, count, location, omission, section } from './layout.js';
import { type Line, style } from './spans.js';

type Inventory = OperationResult<'inventory'>;

function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function totalLine({ files, bytes, root }: Pick<Inventory, 'files' | 'bytes' | 'root'>): Line {
  return [style.strong(count(files, 'file'), ', ', size(bytes)), ' in ', location(root)];
}

export function shareSection(title: string, shares: Inventory['folders'], omitted: number): Line[] {
  const rows = shares.map(({ name, files, bytes }) => [name, size(bytes).padStart(7), style.dim(count(files, 'file'))]);
  return section(title, [...columns(rows), omission(omitted)]);
}
