import { type Arithmetic, butterfly } from "../butterfly.js";
import { negated, type Vector, type Vectors } from "./vectors.js";

/**
 * Arithmetic on several complex values at once. Butterflies and twiddles meet i only through
 * `turn`, so turning the other way makes any of them an inverse.
 */
abstract class Complex<Value> implements Arithmetic<Value> {
  #prefix = "";

  constructor(
    protected readonly vectors: Vectors,
    protected readonly inverse: boolean,
  ) {}

  abstract turn(a: Value): Value;

  /** Applies an operation to the corresponding vectors of two values. */
  protected abstract map(
    a: Value,
    b: Value,
    apply: (a: Vector, b: Vector, part: string) => Vector,
  ): Value;

  add(a: Value, b: Value): Value {
    return this.map(a, b, (x, y) => this.vectors.add(x, y));
  }

  subtract(a: Value, b: Value): Value {
    return this.map(a, b, (x, y) => this.vectors.add(x, negated(y)));
  }

  scale(factor: number | Vector, a: Value): Value {
    return this.map(a, a, (x) => this.vectors.multiply(x, this.#vector(factor)));
  }

  addScaled(sum: Value, factor: number | Vector, a: Value): Value {
    return this.map(sum, a, (total, x) => this.vectors.multiplyAdd(total, x, this.#vector(factor)));
  }

  /** Multiplies by re + i · im, or going backwards by its conjugate. */
  times(a: Value, re: Vector, im: Vector): Value {
    return this.addScaled(this.scale(re, a), negated(im), this.turn(a));
  }

  keep(name: string, a: Value): Value {
    return this.map(a, a, (x, _, part) => this.vectors.keep(this.#prefix + name + part, x));
  }

  transform(name: string, points: readonly Value[]): Value[] {
    const outer = this.#prefix;
    this.#prefix += `${name}.`;
    const inputs = points.map((point, index) => this.keep(`in${index}`, point));
    const outputs = butterfly(inputs, this).map((point, index) => this.keep(String(index), point));
    this.#prefix = outer;
    return outputs;
  }

  #vector(factor: number | Vector): Vector {
    if (typeof factor !== "number") return factor;
    return { ...this.vectors.constant(Math.abs(factor)), negative: factor < 0 };
  }
}

/** Real parts in one vector and imaginary parts in another. */
export interface Parts {
  readonly re: Vector;
  readonly im: Vector;
}

/** Needs no shuffles, but two registers for every value. */
export class PlanarComplex extends Complex<Parts> {
  turn({ re, im }: Parts): Parts {
    return this.inverse ? { re: negated(im), im: re } : { re: im, im: negated(re) };
  }

  protected map(a: Parts, b: Parts, apply: (a: Vector, b: Vector, part: string) => Vector): Parts {
    return { re: apply(a.re, b.re, ".re"), im: apply(a.im, b.im, ".im") };
  }
}

/** Works on points as the caller stores them, each real part beside its imaginary one. */
export class InterleavedComplex extends Complex<Vector> {
  turn(a: Vector): Vector {
    const turned = this.conjugate(this.vectors.permute(a, (lane) => lane ^ 1));
    return this.inverse ? negated(turned) : turned;
  }

  conjugate(a: Vector): Vector {
    return this.vectors.flipOdd(a);
  }

  /** {@link times}, by factors that are interleaved too. */
  timesPoints(a: Vector, factors: Vector): Vector {
    const re = this.vectors.permute(factors, (lane) => lane & ~1);
    return this.times(
      a,
      re,
      this.vectors.permute(factors, (lane) => lane | 1),
    );
  }

  protected map(
    a: Vector,
    b: Vector,
    apply: (a: Vector, b: Vector, part: string) => Vector,
  ): Vector {
    return apply(a, b, "");
  }
}
