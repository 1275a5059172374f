import type { Constant, KernelCode, Scratch } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { type Precision, pointBytesOf } from "../parameters.js";
import type { Table } from "../tables.js";

export const get = (local: string): string => `(local.get $${local})`;
export const integer = (value: number): string => `(i32.const ${value})`;
export const plus = (address: string, bytes: number): string =>
  bytes === 0 ? address : `(i32.add ${address} ${integer(bytes)})`;

/** The instructions and locals of one function, gathered in order. */
export class Body {
  #lines: string[] = [];
  readonly #locals = new Map<string, string>();
  #depth = 0;

  constructor(private readonly parameters: readonly string[]) {}

  add(...lines: readonly string[]): void {
    this.#lines.push(...lines);
  }

  /** Assigns a local, declaring it if need be, and returns what reads it. */
  set(local: string, value: string, type: "i32" | "v128" = "i32"): string {
    if (!this.parameters.includes(local)) this.#locals.set(local, type);
    this.add(`(local.set $${local} ${value})`);
    return get(local);
  }

  call(name: string, ...values: readonly string[]): void {
    this.add(`(call $${name} ${values.join(" ")})`);
  }

  /** Runs `fill` so many times, and after each advances the locals in `steps` by their bytes. */
  repeat(
    count: number | string,
    steps: Readonly<Record<string, number | string>>,
    fill: () => void,
  ): void {
    const turn = (): void => {
      fill();
      for (const [local, step] of Object.entries(steps)) {
        this.set(
          local,
          `(i32.add ${get(local)} ${typeof step === "number" ? integer(step) : step})`,
        );
      }
    };
    if (count === 1) turn();
    else if (count !== 0) this.#loop(typeof count === "number" ? integer(count) : count, turn);
  }

  #loop(count: string, turn: () => void): void {
    const left = `left${++this.#depth}`;
    this.set(left, count);
    const outer = this.#lines;
    this.#lines = [];
    turn();
    outer.push(code`
      (loop $next
        ${this.#lines}
        (br_if $next (local.tee $${left} (i32.sub ${get(left)} ${integer(1)}))))`);
    this.#lines = outer;
    this.#depth--;
  }

  text(name: string): string {
    return code`
      (func $${name} ${this.parameters.map((each) => `(param $${each} i32)`).join(" ")}
        ${[...this.#locals].map(([local, type]) => `(local $${local} ${type})`)}
        ${this.#lines})`;
  }
}

/** Gathers a module's functions, and the tables and scratch memory that they use. */
export class Module {
  readonly pointBytes: number;
  /** Real values in a vector. */
  readonly lanes: number;
  readonly #functions: string[] = [];
  readonly #constants: Constant[] = [];
  readonly #scratch: Scratch[] = [];

  constructor(
    readonly type: Precision,
    /** Whether relaxed SIMD's fused multiply-add may be used. */
    readonly fused: boolean,
  ) {
    this.pointBytes = pointBytesOf(type);
    this.lanes = 32 / this.pointBytes;
  }

  /** Defines a function whose parameters are addresses or counts, and returns its name. */
  define(name: string, comment: string, parameters: string[], fill: (body: Body) => void): string {
    const body = new Body(parameters);
    fill(body);
    this.#functions.push(`;; ${comment}\n${body.text(name)}`);
    return name;
  }

  /** The address of a new table. */
  table(name: string, table: Table): string {
    this.#constants.push({ name, recipe: { ...table, type: this.type } });
    return `(global.get $${name})`;
  }

  /** The address of new room for so many complex points. */
  scratch(name: string, points: number): string {
    this.#scratch.push({ name, bytes: points * this.pointBytes });
    return `(global.get $${name})`;
  }

  /** The kernel that calls `(transform from to)` on every item of the batch. */
  finish(transform: string, itemBytes: { input: number; output: number }): KernelCode {
    const names = [...this.#constants, ...this.#scratch].map(({ name }) => name);
    const parameters = ["input", "output", ...names, "batch"];
    this.define("fft", "Transforms a batch of at least one item.", parameters, (body) => {
      body.add(...names.map((name) => `(global.set $${name} ${get(name)})`));
      body.repeat(get("batch"), itemBytes, () => body.call(transform, get("input"), get("output")));
    });
    const buffers = parameters.slice(0, -1).map((buffer) => ({ buffer }));
    return {
      source: code`
        (module
          (import "device" "memory" (memory 1))
          (export "fft" (func $fft))
          ${names.map((name) => `(global $${name} (mut i32) ${integer(0)})`)}

          ${this.#functions.join("\n\n")})`,
      constants: this.#constants,
      scratch: this.#scratch,
      launches: [
        {
          entry: "fft",
          arguments: [...buffers, { scalar: "u32", value: "batch" }],
          when: "batch > 0",
        },
      ],
    };
  }
}
