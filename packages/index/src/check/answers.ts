/** The uses of one member name in one file. */
export interface Question {
  file: string;
  name: string;
}

/** A declaration as the index knows it. `position` is its symbol's, or -1 when it has none. */
export type Member = [path: string, position: number, isStructural: boolean];

/** `members` is null when not even the checker knows the receiver's type. */
export type CheckedUse = [line: number, isCall: boolean, members: Member[] | null];

export type Answer = [file: string, name: string, uses: CheckedUse[]];
