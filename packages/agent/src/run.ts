import { nearest, TgError } from '@tg/core';
import type * as z from 'zod';
import type { OperationContext } from './context.js';
import type { Operation } from './operation.js';
import { OPERATIONS } from './table.js';
import { validateInput } from './validate.js';

export type OperationName = keyof typeof OPERATIONS;
export type OperationOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>['default'];
export type OperationInput<Name extends OperationName> = z.input<OperationOf<Name>['input']>;
export type OperationResult<Name extends OperationName> = Awaited<ReturnType<OperationOf<Name>['execute']>>;

export function operationNames(): OperationName[] {
  return Object.keys(OPERATIONS) as OperationName[];
}

export async function loadOperation(name: string): Promise<Operation> {
  const known = operationNames().find((each) => each === name);
  if (known === undefined) {
    throw new TgError('unknown_command', `There is no operation named ${JSON.stringify(name)}.`, {
      data: { nearest: nearest(name, operationNames()) },
    });
  }
  return (await OPERATIONS[known]()).default;
}

/** Validates `input` and runs the operation. The result is what `tg NAME --json` prints. */
export async function runOperation<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  context: OperationContext,
): Promise<OperationResult<Name>> {
  const operation = await loadOperation(name);
  return (await operation.execute(validateInput(operation, input), context)) as OperationResult<Name>;
}
