import { TgError } from '@tg/core';

export type RunnerErrorCode = 'invalid_command' | 'runner_missing';

export class RunnerError extends TgError<RunnerErrorCode> {}
