import { SelectorError } from "../../selector.js";
import { UnknownName } from "./unknown.js";

function shown(value: unknown): string {
  if (value === undefined || value === null) return "nothing";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
}

/** A value in a parsed file. It knows its place, so that whoever reads it can refuse it by name. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly step: string | number,
    private readonly parent?: Field,
  ) {}

  /** Such as `library.yaml: Library[2].trees[0]`. */
  get place(): string {
    const { parent, step } = this;
    if (!parent) return String(step);
    const above = parent.parent ? parent.place : `${parent.place}: `;
    if (typeof step === "number") return `${above}[${step}]`;
    return `${above}${parent.parent ? "." : ""}${step.slice(0, 80)}`;
  }

  get isAbsent(): boolean {
    return this.value === undefined || this.value === null;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get isMap(): boolean {
    return typeof this.value === "object" && !this.isAbsent && !this.isList;
  }

  refuse(reason: string): never {
    throw new SelectorError(`${this.place}: ${reason}`);
  }

  expect(wanted: string): never {
    return this.refuse(`expected ${wanted}, but found ${shown(this.value)}`);
  }

  /** This field, or another in its absence. */
  or(other: Field): Field {
    return this.isAbsent ? other : this;
  }

  has(name: string): boolean {
    return this.isMap && Object.hasOwn(this.record(), name);
  }

  get(name: string): Field {
    const record = this.record();
    return new Field(Object.hasOwn(record, name) ? record[name] : undefined, name, this);
  }

  names(): string[] {
    return Object.keys(this.record());
  }

  at(position: number): Field {
    return new Field(this.array()[position], position, this);
  }

  list(): Field[] {
    return this.array().map((item, position) => new Field(item, position, this));
  }

  text(): string {
    return typeof this.value === "string" ? this.value : this.expect("text");
  }

  number(otherwise?: number): number {
    const value = this.value ?? otherwise;
    return typeof value === "number" && !Number.isNaN(value) ? value : this.expect("a number");
  }

  integer(otherwise?: number): number {
    const value = this.value ?? otherwise;
    return Number.isSafeInteger(value) ? Number(value) : this.expect("a whole number");
  }

  /** Files write their flags as booleans or as numbers. */
  flag(otherwise?: boolean): boolean {
    const value = this.value ?? otherwise;
    const isFlag = typeof value === "boolean" || Number.isInteger(value);
    return isFlag ? Boolean(value) : this.expect("true or false");
  }

  /** What a table has under this name or number. */
  choice<Value>(what: string, table: Readonly<Record<string, Value>> | readonly Value[]): Value {
    const { value } = this;
    if (typeof value !== (Array.isArray(table) ? "number" : "string")) this.expect(`a ${what}`);
    if (Object.hasOwn(table, String(value))) return Reflect.get(table, String(value));
    throw new UnknownName(this.place, `unknown ${what} ${shown(value)}`);
  }

  private record(): Readonly<Record<string, unknown>> {
    return this.isMap ? (this.value as Record<string, unknown>) : this.expect("a map");
  }

  private array(): readonly unknown[] {
    return Array.isArray(this.value) ? this.value : this.expect("a list");
  }
}
