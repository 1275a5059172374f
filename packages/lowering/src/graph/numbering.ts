import { inputsOf, type Value } from "./value.js";

/** Gives one number to all values that are computed in the same way from the same sources. */
export class Numbering {
  readonly #bySignature = new Map<string, number>();
  readonly #byValue = new WeakMap<Value, number>();

  numberOf(value: Value): number {
    const known = this.#byValue.get(value);
    if (known !== undefined) return known;
    const signature = this.#signature(value);
    const number = this.#bySignature.get(signature) ?? this.#bySignature.size;
    this.#bySignature.set(signature, number);
    this.#byValue.set(value, number);
    return number;
  }

  #signature(value: Value): string {
    const { kind, type, shape, inputs, label: _, isConstant: __, ...details } = value;
    const head = `${kind} ${type}[${shape}]`;
    // JSON writes all infinities as null, and -0 as 0.
    if (value.kind === "literal") return `${head} ${value.value} ${1 / value.value}`;
    if (value.kind === "stored")
      return `${head} ${value.storage.key ?? JSON.stringify(value.storage.source)}`;
    const roles = Object.entries(inputs).flatMap(([role, input]) => (input ? role : []));
    const numbers = inputsOf(value).map((input) => this.numberOf(input));
    const text = JSON.stringify(details, (_, is) => (typeof is === "number" ? `${is}` : is));
    return `${head} ${roles} ${numbers} ${text}`;
  }
}
