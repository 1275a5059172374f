import { times } from "../../../source-text.js";
import type { Body, Module } from "./module.js";

/** A vector's expression. Its sign stays outside, to be folded into whatever uses it. */
export interface Vector {
  readonly text: string;
  readonly negative?: boolean;
}

export const negated = ({ text, negative }: Vector): Vector => ({ text, negative: !negative });

const offsetOf = (bytes: number): string => (bytes === 0 ? "" : ` offset=${bytes}`);

/** Arithmetic on vectors of real values, within one function. */
export class Vectors {
  readonly lanes: number;
  readonly #shape: string;

  constructor(
    private readonly module: Module,
    private readonly body: Body,
  ) {
    this.lanes = module.lanes;
    this.#shape = `${module.type}x${module.lanes}`;
  }

  /** Repeats the values across the lanes. */
  constant(...values: readonly number[]): Vector {
    const written = values.map((value) => (Object.is(value, -0) ? "-0" : String(value)));
    const lanes = times(this.lanes, (lane) => written[lane % values.length]);
    return { text: `(v128.const ${this.#shape} ${lanes.join(" ")})` };
  }

  add(a: Vector, b: Vector): Vector {
    if (!a.negative === !b.negative) return { ...this.#apply("add", a, b), negative: a.negative };
    return a.negative ? this.#apply("sub", b, a) : this.#apply("sub", a, b);
  }

  multiply(a: Vector, b: Vector): Vector {
    return { ...this.#apply("mul", a, b), negative: !a.negative !== !b.negative };
  }

  /** sum + a × b */
  multiplyAdd(sum: Vector, a: Vector, b: Vector): Vector {
    const product = this.multiply(a, b);
    if (!this.module.fused) return this.add(sum, product);
    const operation = !sum.negative === !product.negative ? "relaxed_madd" : "relaxed_nmadd";
    return { ...this.#apply(operation, a, b, sum), negative: sum.negative };
  }

  /** Negates the odd lanes. */
  flipOdd(a: Vector): Vector {
    return { ...a, text: `(v128.xor ${a.text} ${this.constant(0, -0).text})` };
  }

  /** Picks lanes, counting on from the first vector into the second. */
  shuffle(a: Vector, b: Vector, lanes: readonly number[]): Vector {
    const laneBytes = 16 / this.lanes;
    const bytes = lanes.flatMap((lane) => times(laneBytes, (byte) => lane * laneBytes + byte));
    return { text: `(i8x16.shuffle ${bytes.join(" ")} ${this.#signed(a)} ${this.#signed(b)})` };
  }

  /** Rearranges one vector's lanes. */
  permute(a: Vector, source: (lane: number) => number): Vector {
    const plain = { text: a.text };
    return { ...this.shuffle(plain, plain, times(this.lanes, source)), negative: a.negative };
  }

  /** Alternates the lanes of two vectors, in runs of `run`, to fill two vectors. */
  zip(a: Vector, b: Vector, run = 1): [Vector, Vector] {
    const half = (start: number): Vector => {
      const lanes = times(this.lanes, (lane) => {
        const [pair, inPair] = [Math.floor(lane / (2 * run)), lane % (2 * run)];
        return start + pair * run + (inPair % run) + (inPair < run ? 0 : this.lanes);
      });
      return this.shuffle(a, b, lanes);
    };
    return [half(0), half(this.lanes / 2)];
  }

  /** Holds a vector in a local, unless it is in one already. */
  keep(name: string, a: Vector): Vector {
    return a.text.startsWith("(local.get")
      ? a
      : { ...a, text: this.body.set(name, a.text, "v128") };
  }

  /** With `half`, only the low eight bytes are touched. */
  load(name: string, address: string, offset = 0, half = false): Vector {
    const operation = half ? "v128.load64_zero" : "v128.load";
    return this.keep(name, { text: `(${operation}${offsetOf(offset)} ${address})` });
  }

  store(address: string, offset: number, a: Vector, half = false): void {
    const operation = half
      ? `v128.store64_lane${offsetOf(offset)} 0`
      : `v128.store${offsetOf(offset)}`;
    this.body.add(`(${operation} ${address} ${this.#signed(a)})`);
  }

  #signed({ text, negative }: Vector): string {
    return negative ? `(${this.#shape}.neg ${text})` : text;
  }

  #apply(operation: string, ...operands: readonly Vector[]): Vector {
    return { text: `(${this.#shape}.${operation} ${operands.map(({ text }) => text).join(" ")})` };
  }
}
