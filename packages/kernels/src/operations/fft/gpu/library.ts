import { times } from "../../../source-text.js";
import { type Arithmetic, butterfly } from "../butterfly.js";
import { storedPowers } from "../tables.js";
import type { Dialect } from "./dialect.js";
import { arrayOf, grouped, Statements } from "./statements.js";

const helpers = {
  times: "complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)",
  timesMinusI: "complex(a.y, -a.x)",
  conjugate: "complex(a.x, -a.y)",
  swapParts: "complex(a.y, a.x)",
};

/** The functions that all stages share. Each is defined when first called, after those it calls. */
export class Library {
  readonly #definitions = new Map<string, string>();

  constructor(private readonly dialect: Dialect) {}

  get source(): string {
    return [...this.#definitions.values()].join("\n\n");
  }

  times(a: string, b: string): string {
    return this.#helper("times", a, b);
  }

  timesMinusI(a: string): string {
    return this.#helper("timesMinusI", a);
  }

  conjugate(a: string): string {
    return this.#helper("conjugate", a);
  }

  swapParts(a: string): string {
    return this.#helper("swapParts", a);
  }

  /** The forward transform of an array of `radix` points. */
  dft(radix: number, points: string): string {
    if (radix === 1) return points;
    return this.#call(`dft${radix}`, [points], (name) => {
      const body = new Statements(this.dialect);
      const results = butterfly(
        times(radix, (r) => `x[${r}]`),
        this.#arithmetic(body),
      );
      body.add(`return ${arrayOf(this.dialect, results)};`);
      return this.dialect.define({ name, parameters: { x: radix }, returns: radix }, body.lines);
    });
  }

  /** Multiplies point r by a twiddle's r-th power, given an array of its stored powers. */
  twiddle(radix: number, points: string, powers: string): string {
    return this.#call(`twiddle${radix}`, [points, powers], (name) => {
      const stored = storedPowers(radix);
      const power = (r: number): string =>
        stored.includes(r)
          ? `w[${stored.indexOf(r)}]`
          : this.times(power(r - (r % 4)), power(r % 4));
      const products = times(radix, (r) => (r === 0 ? "x[0]" : this.times(`x[${r}]`, power(r))));
      return this.dialect.define(
        { name, parameters: { x: radix, w: stored.length }, returns: radix },
        `return ${arrayOf(this.dialect, products)};`,
      );
    });
  }

  #helper(name: keyof typeof helpers, ...values: readonly string[]): string {
    const parameters = Object.fromEntries(values.map((_, index) => ["ab"[index], "complex"]));
    return this.#call(name, values, () =>
      this.dialect.define({ name, parameters, returns: "complex" }, `return ${helpers[name]};`),
    );
  }

  #call(name: string, values: readonly string[], define: (name: string) => string): string {
    if (!this.#definitions.has(name)) this.#definitions.set(name, define(name));
    return `${name}(${values.join(", ")})`;
  }

  #arithmetic(body: Statements): Arithmetic<string> {
    const scale = (factor: number, a: string): string =>
      `${this.dialect.literal(factor)} * ${grouped(a)}`;
    return {
      add: (a, b) => `${a} + ${grouped(b)}`,
      subtract: (a, b) => `${a} - ${grouped(b)}`,
      turn: (a) => this.timesMinusI(a),
      scale,
      addScaled: (sum, factor, a) =>
        `${sum} ${factor < 0 ? "-" : "+"} ${scale(Math.abs(factor), a)}`,
      keep: (name, a) => body.value(name, a),
      transform: (name, points) => {
        body.value(name, this.dft(points.length, arrayOf(this.dialect, points)));
        return points.map((_, index) => `${name}[${index}]`);
      },
    };
  }
}
