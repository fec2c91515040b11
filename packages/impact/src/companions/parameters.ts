import type { Node } from '../syntax/source-file.js';
import { needOf } from './untyped.js';

export interface Parameter {
  name: string;
  /** `unclear` where the language lets a call leave it out, and the body does not show whether that works. */
  need: 'required' | 'optional' | 'unclear';
  takes: 'one' | 'rest' | 'keywords';
  by: 'position' | 'keyword' | 'either';
  /** Without white space; empty where types do not decide what a call may pass. */
  type: string;
}

export interface Signature {
  parameters: Parameter[];
  /** Set when the first parameter is what a method is called on. */
  takesReceiver?: 'object' | 'class' | false;
  ignoresExtraArguments?: boolean;
  /** True when a decorator may supply or change arguments. */
  isWrapped?: boolean;
}

/** Reads the parameters of a function's node. `isLoose` says that no compiler checks the call. */
type Reader = (declaration: Node, isLoose: boolean) => Signature;

const PLAIN_DECORATOR =
  /^@(\w+\.)?(staticmethod|classmethod|abstractmethod|override|overload|final|cache|lru_cache|(async)?contextmanager)\b/;

function parameter(name: Node | undefined, type: Node | undefined, rest: Partial<Parameter> = {}): Parameter {
  const spelled = type?.text.replaceAll(/\s/g, '') ?? '';
  return { name: name?.text ?? '', need: 'required', takes: 'one', by: 'position', type: spelled, ...rest };
}

const REST = { need: 'optional', takes: 'rest' } as const;

export function parameterList(declaration: Node | undefined): Node | undefined {
  return declaration && (declaration.child('parameters') ?? parameterList(declaration.child('declarator')));
}

const listed = (declaration: Node) => parameterList(declaration)?.children ?? [];

const script: Reader = (declaration, isLoose) => ({
  ignoresExtraArguments: isLoose,
  isWrapped: declaration.parent?.child('decorators') !== undefined,
  parameters: declaration.children
    .filter(({ field, text }) => field === 'params' && !/^this\b/.test(text))
    .map((outer) => {
      const node = outer.child('parameter') ?? outer;
      const target = node.child('left', 'argument') ?? node;
      const type = target.child('typeAnnotation') ?? node.child('typeAnnotation');
      const head = target.text.slice(0, type && type.start - target.start).trim();
      const name = head.replace(/\?$/, '');
      if (node.type === 'RestElement') return parameter(target, type, { ...REST, name });
      const isOptional =
        node.type === 'AssignmentPattern' || name !== head || /(^:|\|)\s*void\b/.test(type?.text ?? '');
      return parameter(target, type, {
        name,
        need: isOptional ? 'optional' : isLoose ? needOf(target, name, declaration) : 'required',
      });
    }),
});

const python: Reader = (declaration) => {
  const outer = declaration.parent?.type === 'decorated_definition' ? declaration.parent : declaration;
  const decorators = outer.children
    .filter(({ type }) => type === 'decorator')
    .map(({ text }) => text.replace(/\s*#.*/, '').trim());
  const parameters: Parameter[] = [];
  let by: Parameter['by'] = 'either';
  for (const { text, type } of listed(declaration)) {
    const [, stars = '', name = ''] = /^(\**)\s*([\p{L}\p{N}_]*)/u.exec(text) ?? [];
    if (text === '/') for (const earlier of parameters) earlier.by = 'position';
    const need = stars !== '' || type.endsWith('default_parameter') ? 'optional' : 'required';
    const takes = stars === '' ? 'one' : stars === '*' ? 'rest' : 'keywords';
    if (name !== '') parameters.push({ name, need, takes, by: stars === '*' ? 'position' : by, type: '' });
    if (stars !== '') by = 'keyword';
  }
  const holder = outer.ancestors.find(({ type }) => type === 'class_definition' || type === 'function_definition');
  const isMethod = holder?.type === 'class_definition' && !decorators.includes('@staticmethod');
  return {
    parameters,
    takesReceiver: isMethod && (decorators.includes('@classmethod') ? 'class' : 'object'),
    isWrapped: !decorators.every((text) => PLAIN_DECORATOR.test(text)),
  };
};

const go: Reader = (declaration) => ({
  parameters: listed(declaration).flatMap((node) => {
    const names = node.children.filter(({ field }) => field === 'name');
    const rest = node.type.startsWith('variadic') ? REST : {};
    return (names.length > 0 ? names : [undefined]).map((name) => parameter(name, node.child('type'), rest));
  }),
});

const java: Reader = (declaration) => ({
  parameters: listed(declaration)
    .filter(({ type }) => type !== 'receiver_parameter')
    .map((node) =>
      node.type === 'spread_parameter'
        ? parameter(undefined, node.children.at(-2), REST)
        : parameter(node.child('name'), node.child('type')),
    ),
});

const rust: Reader = (declaration) => {
  const nodes = listed(declaration);
  return {
    parameters: nodes.map((node) => parameter(node.child('pattern'), node.child('type') ?? node)),
    takesReceiver: (nodes[0]?.type === 'self_parameter' || nodes[0]?.child('pattern')?.text === 'self') && 'object',
    // A parameter under `#[cfg]` may not exist.
    isWrapped: nodes.some(({ type }) => type === 'attribute_item'),
  };
};

const csharp: Reader = (declaration) => {
  const nodes = listed(declaration);
  const parameters = nodes
    .filter(({ type }) => type === 'parameter')
    .map((node) => {
      const name = node.child('name');
      return parameter(name, node.child('type'), {
        by: 'either',
        need: name?.end === node.end ? 'required' : 'optional',
      });
    });
  // The grammar gives a `params` array no node of its own.
  const rest = nodes.filter(({ field }) => field === 'type').map((type) => parameter(undefined, type, REST));
  // An extension method can be called on its first argument, or with it.
  const isWrapped = /^this\b/.test(nodes[0]?.text ?? '');
  return { parameters: [...parameters, ...rest], isWrapped, takesReceiver: isWrapped && 'class' };
};

const php: Reader = (declaration) => ({
  ignoresExtraArguments: true,
  parameters: listed(declaration).flatMap((node) => {
    const name = node.child('name')?.text.replace(/^&?\$/, '') ?? '';
    const own = parameter(undefined, node.child('type'), { name, by: 'either' });
    if (node.type !== 'variadic_parameter') return node.child('default_value') ? { ...own, need: 'optional' } : own;
    return [
      { ...own, ...REST },
      { ...own, need: 'optional', takes: 'keywords' },
    ];
  }),
});

const c: Reader = (declaration) => ({
  // A header may be C++, with defaults and overloads elsewhere, and `f()` in C says nothing of its parameters.
  isWrapped: !declaration.child('body') || listed(declaration).length === 0,
  parameters: listed(declaration)
    .filter(({ text }) => text !== 'void')
    .map((node) => {
      const name = node.descendants.find(({ type }) => type === 'identifier');
      const type = node.text.replace(new RegExp(`\\b${name?.text ?? ''}\\b|\\s`, 'g'), '');
      const need = node.type.startsWith('optional') ? 'optional' : 'required';
      return parameter(name, undefined, node.type === 'variadic_parameter' ? REST : { type, need });
    }),
});

/** By the name of the language plugin. In any other language, no call is checked. */
export const READERS: Record<string, Reader | undefined> = {
  typescript: script,
  python,
  go,
  java,
  rust,
  csharp,
  php,
  c,
};
