import { StoreError } from "../store/trial-store.js";

/** SQLite's primary result codes, from https://sqlite.org/rescode.html. */
const codes = {
  generic: 1,
  busy: 5,
  readOnly: 8,
  io: 10,
  corrupt: 11,
  full: 13,
  cannotOpen: 14,
  alien: 26,
};

function codeOf(error: unknown): number | undefined {
  const isSqlite = error instanceof Error && "rawCode" in error;
  // An extended code keeps the primary one in its low byte.
  return isSqlite ? Number(error.rawCode) & 0xff : undefined;
}

export function isBusy(error: unknown): boolean {
  return codeOf(error) === codes.busy;
}

export function notAStore(path: string): StoreError {
  return new StoreError(`${path} is not a kernelpick store, and was left as it is`);
}

export function damaged(path: string, cause?: unknown): StoreError {
  const wayOut = "restore a copy, or salvage it with the .recover command of sqlite3";
  return new StoreError(`the store ${path} is damaged; ${wayOut}`, { cause });
}

/** Puts what SQLite says of a file in the user's terms. Other errors pass unchanged. */
export function explainError(path: string, cause: unknown): unknown {
  const intact = "the trials committed earlier are intact";
  switch (codeOf(cause)) {
    case codes.alien:
      return notAStore(path);
    // Our statements never vary, so a generic error is a lost table or garbled JSON.
    case codes.generic:
    case codes.corrupt:
      return damaged(path, cause);
    case codes.readOnly:
      return new StoreError(
        `the store ${path} is read-only; make it and its folder writable, or use a copy`,
        { cause },
      );
    case codes.cannotOpen:
      return new StoreError(
        `cannot open the store ${path}; check the permissions of the file and its folder`,
        { cause },
      );
    case codes.full:
      return new Error(`the disk that holds ${path} is full; ${intact}`, { cause });
    case codes.io:
      return new Error(
        `cannot write or read ${path}: the disk is full, over its quota or failing; ${intact}`,
        { cause },
      );
    case codes.busy:
      return new Error(`another program keeps the store ${path} locked; ${intact}`, { cause });
    default:
      return cause;
  }
}
