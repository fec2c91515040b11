import { childOf, parentOf } from '@tg/core';
import { shortName } from '../facts.js';
import type { Tracing } from '../tracing.js';

const TEXT = /#.*|(?<![\w"'])[rb]?(?:"""[^]*?"""|'''[^]*?'''|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")/g;
const PLAIN_DECORATOR = /@(\w+\.)?(property|cached_property|setter|staticmethod|classmethod|overload|override)\s/g;
/** Calls, and attribute or item reads, which may be calls too. */
const EFFECT = /\(|\.[\p{L}_]|\w\[/u;

const FORMATTED = /\b(r?[ft]|[ft]r)["']/i;

const codeOf = (text: string) => (FORMATTED.test(text) ? text : text.replaceAll(TEXT, ''));

export const tracing: Tracing = {
  reflection: /\b(globals|locals|vars|eval|exec)\(|\bsys\.modules\b|\bdef __getattr__\(\w+[:)]/,
  mayLoadByName: (path, files) => !path.endsWith('__main__.py') && files.has(childOf(parentOf(path), '__init__.py')),
  runsOnLoad({ symbol, header, body }) {
    const head = codeOf(header).replaceAll(PLAIN_DECORATOR, '');
    if (head.includes('@') || (symbol.parent === undefined && /^(__|pytest_)/.test(shortName(symbol.name))))
      return true;
    // Defaults and annotations are evaluated with the `def`.
    if (/\bdef\s/.test(head)) return /\([^]*\(/.test(head);
    // A base class learns of its subclasses.
    return head.includes('(') || EFFECT.test(codeOf(body));
  },
};
