import { excerpt, WorkloadError } from "../workload-error.js";

export type Json = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isSize = (value: unknown, least: number = 1): value is number =>
  Number.isInteger(value) && Number(value) >= least && Number(value) < 2 ** 31;

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

/** A config's values, each checked as it is read. Null counts as absent. */
export class Settings {
  readonly #values: Json;
  readonly #spellings: Readonly<Record<string, string>>;

  /** `spellings` gives an architecture's own names for the keys that are asked for. */
  constructor(values: Json, spellings: Readonly<Record<string, string>> = {}) {
    this.#values = values;
    this.#spellings = spellings;
  }

  spelling(key: string): string {
    return this.#spellings[key] ?? key;
  }

  has(key: string): boolean {
    return this.#values[this.spelling(key)] != null;
  }

  size(key: string, otherwise?: number, least: number = 1): number {
    const fits = (value: unknown): value is number => isSize(value, least);
    return this.#read(key, otherwise, fits, `a whole number from ${least} to 2^31`);
  }

  number(key: string, otherwise?: number): number {
    const fits = (value: unknown): value is number => Number.isFinite(value) && Number(value) >= 0;
    return this.#read(key, otherwise, fits, "a number, 0 or more");
  }

  flag(key: string, otherwise: boolean = false): boolean {
    return this.#read(key, otherwise, (value) => typeof value === "boolean", "true or false");
  }

  word(key: string, otherwise?: string): string {
    return this.#read(key, otherwise, (value) => typeof value === "string", "a name");
  }

  words(key: string): readonly string[] {
    return this.#read(key, [], isWords, "a list of names");
  }

  object(key: string): Json {
    return this.#read(key, {}, isObject, "an object");
  }

  #read<Value>(
    key: string,
    otherwise: Value | undefined,
    fits: (value: unknown) => value is Value,
    expected: string,
  ): Value {
    const name = this.spelling(key);
    const value = this.#values[name] ?? otherwise;
    if (fits(value)) return value;
    if (value === undefined) throw new WorkloadError(`${name} is missing`);
    const found =
      typeof value === "string" ? `the text ${excerpt(value)}` : excerpt(JSON.stringify(value));
    throw new WorkloadError(`${name} must be ${expected}, not ${found}`);
  }
}
