import type { Node, SourceFile } from './source-file.js';

// Grammars name the same construct differently. These lists hold every built-in grammar's names for each.

export function types(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}

const CALLS = types(`CallExpression NewExpression call call_expression method_invocation object_creation_expression
  invocation_expression function_call_expression member_call_expression scoped_call_expression nullsafe_member_call_expression`);
export const FUNCTIONS =
  types(`FunctionDeclaration FunctionExpression ArrowFunctionExpression function_definition lambda
  function_declaration method_declaration constructor_declaration func_literal function_item closure_expression
  lambda_expression`);

const STRING = /^[a-zA-Z@#]{0,3}(["'`])([^"'`\n]*)\1#*$/;
const PATH = /^[&*]?([\p{L}_$][\p{L}\p{N}_$]*(?:(?:\??\.|::|->|\\)[\p{L}_$#][\p{L}\p{N}_$]*)*)$/u;
const KEYWORD = /^(true|false|null|nil|none|undefined|this|self)$/i;
const MAX_NAME_LENGTH = 200;

/** The content of a plain string. */
export function stringIn(text: string | undefined): string | undefined {
  return text === undefined || text.length > MAX_NAME_LENGTH ? undefined : STRING.exec(text)?.[2];
}

/** The steps of a name such as `a.b` or `A::B`. */
export function pathIn(text: string | undefined): string[] | undefined {
  if (text === undefined || text.length > MAX_NAME_LENGTH || KEYWORD.test(text)) return undefined;
  return PATH.exec(text.replace(/(\.|::)class$/, ''))?.[1]?.split(/\??\.|::|->|\\/);
}

export function nameIn(text: string | undefined): string | undefined {
  return pathIn(text)?.at(-1);
}

/** The name that a declaration, an assignment or an entry gives. */
export function declaredName(node: Node | undefined): string | undefined {
  const name = node?.child('name', 'id', 'key', 'left', 'pattern');
  // ESTree puts a type annotation inside the identifier.
  const text = name?.child('typeAnnotation') ? name.text.split(/[\s:?!]/, 1)[0] : name?.text;
  return stringIn(text) ?? nameIn(text);
}

export function enclosingFunction(node: Node): Node | undefined {
  return node.ancestors.find(({ type }) => FUNCTIONS.has(type));
}

export interface Call {
  node: Node;
  /** The last name of what is called, the line of that name, and the text before it. */
  name: string;
  line: number;
  receiver: string;
  arguments: Node[];
}

export function callsIn(file: SourceFile): Call[] {
  return file.find(CALLS).flatMap((node) => {
    const call = asCall(node);
    return call ? { ...call, line: file.lines.lineAt(call.nameEnd) } : [];
  });
}

export function asCall(node: Node): (Omit<Call, 'line'> & { nameEnd: number }) | undefined {
  const callee = CALLS.has(node.type)
    ? (node.child('callee', 'function', 'name', 'type') ?? node.children[0])
    : undefined;
  if (!callee) return undefined;
  const text = node.text.slice(0, callee.end - node.start).replace(/^new\s+/, '');
  const tail = text.slice(-MAX_NAME_LENGTH);
  const match = /(?<![\p{L}\p{N}_$#])([\p{L}_$#][\p{L}\p{N}_$]*)(?:(?:::)?<.*>)?$/u.exec(tail);
  if (!match) return undefined;
  const given = node.children.filter(({ field, type }) => field === 'arguments' || type === 'arguments');
  const isList = /^argument(s|_list)$/.test(given[0]?.type ?? '');
  return {
    node,
    name: match[1] as string,
    nameEnd: callee.end - 1,
    receiver: text.slice(0, -match[0].length).replace(/\s*(\??\.|::|->)\s*$/, ''),
    arguments: isList ? (given[0] as Node).children : given,
  };
}
