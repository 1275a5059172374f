import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Settings } from "./engine/engine.js";
import { type Inputs, textOf } from "./inputs.js";

/** All that the user has entered. */
export interface Form {
  readonly inputs: Inputs;
  readonly settings: Settings;
}

interface Schema extends DBSchema {
  fields: {
    key: "last";
    value: { served: string; texts: Omit<Inputs, "files">; settings: Settings; filesId: number };
  };
  /** A number stands for a served file, which is fetched afresh since it may have been edited. */
  files: { key: "last"; value: (File | number)[] };
}

/** Keeps the form through reloads, for as long as the server offers the same workload. */
export class KeptForm {
  readonly #served: Inputs;
  readonly #database: Promise<IDBPDatabase<Schema>>;
  readonly #filesIds = new WeakMap<readonly File[], number>();

  constructor(served: Inputs) {
    this.#served = served;
    this.#database = openDB<Schema>("kernelpick-page-form", 1, {
      upgrade(database): void {
        database.createObjectStore("fields");
        database.createObjectStore("files");
      },
    });
  }

  async load(): Promise<Partial<Form>> {
    const transaction = (await this.#database).transaction(["fields", "files"]);
    const fields = await transaction.objectStore("fields").get("last");
    if (fields?.served !== textOf(this.#served)) return { settings: fields?.settings };
    const kept = (await transaction.objectStore("files").get("last")) ?? [];
    const files = kept.flatMap((file) =>
      typeof file === "number" ? (this.#served.files[file] ?? []) : file,
    );
    this.#filesIds.set(files, fields.filesId);
    return { inputs: { ...fields.texts, files }, settings: fields.settings };
  }

  /** The files may be large, so they are written only when they differ from the kept ones. */
  async save({ inputs: { files, ...texts }, settings }: Form): Promise<void> {
    const filesId = this.#filesIds.get(files) ?? Math.random();
    this.#filesIds.set(files, filesId);
    const served = this.#served.files;
    const transaction = (await this.#database).transaction(["fields", "files"], "readwrite");
    const write = async (): Promise<void> => {
      const fields = transaction.objectStore("fields");
      if ((await fields.get("last"))?.filesId !== filesId) {
        const kept = files.map((file) => (served.includes(file) ? served.indexOf(file) : file));
        await transaction.objectStore("files").put(kept, "last");
      }
      await fields.put({ served: textOf(this.#served), texts, settings, filesId }, "last");
    };
    await Promise.all([write(), transaction.done]);
  }
}
