import { TgError } from '@tg/core';

export type IndexErrorCode = 'ambiguous_symbol' | 'not_found' | 'parse_failed';

export class IndexError extends TgError<IndexErrorCode> {}
