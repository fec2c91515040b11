import { visible } from './document.js';

/** HTML that only `markup` can make. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type { Markup };
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template whose strings are escaped, in text and in quoted attributes alike. */
export function markup(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((literal, at) => literal + sourceOf(values[at])).join(''));
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return '';
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return visible(String(content)).replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
