// The only module that touches libsql, whose sharp edges stop here.
import { pathToFileURL } from "node:url";
import type Libsql from "libsql";
import { damaged, explainError, isBusy } from "./errors.js";

/** Never a boolean, which aborts the process. */
export type Parameter = string | number | null;

const lockWaitMillis = 60_000;
const retryMillis = 5;
const decoder = new TextDecoder("utf-8", { fatal: true });

async function loadDriver(): Promise<typeof Libsql> {
  try {
    return (await import("libsql")).default;
  } catch (cause) {
    const [reason] = String(cause).split("\n");
    throw new Error(`a store on disk needs libsql ("npm install libsql"): ${reason}`, { cause });
  }
}

/**
 * One database file, under the schema name `store`. It is attached to a database in memory
 * because libsql's `close` keeps a file open until its statements are garbage-collected, whereas
 * detaching lets go at once.
 */
export class Connection {
  readonly path: string;
  readonly #database: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<[Parameter[]]>>();
  #isOpen = true;

  private constructor(path: string, database: Libsql.Database) {
    this.path = path;
    this.#database = database;
  }

  /** `access` is a parameter of SQLite's URIs. An immutable file is read without any side effect. */
  static async open(path: string, access: "mode=rwc" | "immutable=1"): Promise<Connection> {
    const Database = await loadDriver();
    const connection = new Connection(path, new Database(":memory:"));
    const { host, pathname } = pathToFileURL(path);
    // SQLite refuses a host in a URI, so that of a Windows network path becomes part of the path.
    const uri = `file://${host && `//${host}`}${pathname}?${access}`.replaceAll("'", "%27");
    connection.patiently(() => connection.execute(`ATTACH '${uri}' AS store`));
    return connection;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  execute(sql: string): void {
    this.#database.exec(sql);
  }

  /** Inserts a row with a value for every column, and gives its rowid. */
  insert(table: string, ...values: Parameter[]): number {
    const sql = `INSERT INTO ${table} VALUES (${values.map(() => "?").join()})`;
    return Number(this.#prepare(sql).run(values).lastInsertRowid);
  }

  /** Runs a statement, and says how many rows it changed. */
  change(sql: string, ...parameters: Parameter[]): number {
    return this.#prepare(sql).run(parameters).changes;
  }

  /**
   * Selects an expression that gives JSON, whose type the caller vouches for. It travels as bytes,
   * because libsql aborts the process on text that is not UTF-8, as in a damaged file.
   */
  select<Value>(json: string, from: string, ...parameters: Parameter[]): Value[] {
    const statement = this.#prepare(`SELECT CAST(${json} AS BLOB) AS bytes FROM ${from}`);
    const rows = statement.all(parameters) as { bytes: ArrayBuffer }[];
    try {
      return rows.map(({ bytes }) => JSON.parse(decoder.decode(bytes)));
    } catch (cause) {
      throw damaged(this.path, cause);
    }
  }

  /** The number in the first column of the first row, if there is a row. */
  number(sql: string, ...parameters: Parameter[]): number | undefined {
    const [value] = Object.values(this.#prepare(sql).get(parameters) ?? {});
    return typeof value === "number" ? value : undefined;
  }

  /**
   * Repeats `work` while another process holds a lock. SQLite's own waiting will not do: it skips
   * changes of journal mode, and backs off so far that a busy writer starves the others.
   */
  patiently<Result>(work: () => Result): Result {
    if (!this.#isOpen) throw new Error("the store is closed");
    const deadline = performance.now() + lockWaitMillis;
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw explainError(this.path, error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * retryMillis);
      }
    }
  }

  /** Runs `work` in one transaction. It may be run again, and so must change nothing else. */
  transaction<Result>(kind: "DEFERRED" | "IMMEDIATE", work: () => Result): Result {
    return this.patiently(() => {
      try {
        // Reading takes the lock at once. A prepared statement that met one would stay active, and
        // so forbid every later change of the journal's mode.
        this.execute(`BEGIN ${kind}; PRAGMA store.schema_version`);
        const result = work();
        this.execute("COMMIT");
        return result;
      } catch (error) {
        // A statement that failed stays active in libsql, and cannot be bound again.
        this.#statements.clear();
        // A full disk has already ended the transaction.
        if (this.#database.inTransaction) this.execute("ROLLBACK");
        throw error;
      }
    });
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#statements.clear();
    try {
      this.execute("DETACH store");
    } catch {
      // A failed statement pins the file, which is then released when that is collected.
    }
    this.#database.close();
  }

  #prepare(sql: string): Libsql.Statement<[Parameter[]]> {
    const statement = this.#statements.get(sql) ?? this.#database.prepare<[Parameter[]]>(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
