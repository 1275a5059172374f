import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { StoreError } from "../store/trial-store.js";
import { Connection } from "./connection.js";
import { notAStore } from "./errors.js";

/** "kpck", in the field of the header that SQLite keeps for telling file formats apart. */
const applicationId = 0x6b70636b;
const formatVersion = 1;

// Devices, problems and kernels repeat in thousands of trials, so each is written once.
const schema = `
  PRAGMA store.application_id = ${applicationId};
  PRAGMA store.user_version = ${formatVersion};
  CREATE TABLE store.devices (id INTEGER PRIMARY KEY, identity TEXT NOT NULL, json TEXT NOT NULL UNIQUE);
  CREATE TABLE store.problems (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
  CREATE TABLE store.kernels (id INTEGER PRIMARY KEY, family TEXT NOT NULL, json TEXT NOT NULL UNIQUE);
  CREATE TABLE store.trials (
    id TEXT NOT NULL UNIQUE,
    problem INTEGER NOT NULL,
    device INTEGER NOT NULL,
    kernel INTEGER NOT NULL,
    cache TEXT NOT NULL,
    json TEXT NOT NULL
  );
  CREATE INDEX store.trials_by_problem ON trials (problem, device, cache, kernel);
`;

function checkHeader(connection: Connection): void {
  const { path } = connection;
  if (connection.number("PRAGMA store.application_id") !== applicationId) throw notAStore(path);
  const version = connection.number("PRAGMA store.user_version") ?? 0;
  if (version < 1) throw notAStore(path);
  if (version > formatVersion) {
    throw new StoreError(
      `${path} is a store of format ${version}, and this kernelpick reads up to format ${formatVersion}; upgrade kernelpick`,
    );
  }
}

/** Merely opening a database can replay its log, so one that is not ours is turned away before. */
async function refuseUnopened(path: string): Promise<void> {
  // With no lock, a store that is being written can look damaged. The real opening decides then.
  const connection = await Connection.open(path, "immutable=1").catch(() => undefined);
  try {
    if (connection) checkHeader(connection);
  } catch (error) {
    if (error instanceof StoreError) throw error;
  } finally {
    connection?.close();
  }
}

async function preparePath(path: string, create: boolean): Promise<void> {
  let file: ReturnType<typeof statSync>;
  try {
    file = statSync(path, { throwIfNoEntry: false });
    if (!file && create) mkdirSync(dirname(path), { recursive: true });
  } catch (cause) {
    throw new StoreError(`cannot open the store ${path}: ${(cause as Error).message}`, { cause });
  }
  if (!file) {
    if (!create) throw new StoreError(`there is no store at ${path}`);
  } else if (file.isDirectory()) {
    throw new StoreError(`${path} is a folder, and a store is a file, such as ${path}/store.db`);
  } else if (!file.isFile() || (file.size === 0 && !create)) {
    throw notAStore(path);
  } else if (file.size > 0) {
    await refuseUnopened(path);
  }
}

/** Opens a file that is a store of a known format, or makes one of a missing or empty file. */
export async function openStoreFile(path: string, create: boolean): Promise<Connection> {
  await preparePath(path, create);
  const connection = await Connection.open(path, "mode=rwc");
  const isBlank = (): boolean => connection.number("PRAGMA store.schema_version") === 0;
  try {
    connection.patiently(() => connection.execute("PRAGMA store.synchronous = FULL"));
    if (create && connection.transaction("DEFERRED", isBlank)) {
      // Another process may get there first.
      connection.transaction("IMMEDIATE", () => isBlank() && connection.execute(schema));
    }
    connection.transaction("DEFERRED", () => checkHeader(connection));
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}
