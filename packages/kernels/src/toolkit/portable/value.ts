/**
 * The typed expressions of a portable kernel. A value has one lane or several. Where the two meet,
 * the single lane is repeated, so the same code serves a scalar and a vector.
 */

/** What a value is computed in. WGSL computes `i64` in 32 bits. */
export type ValueType = "f32" | "i32" | "i64" | "bool";

/** A value, or a number that takes the type of the values beside it. */
export type Operand = Value | number;

/** What every language can print. `quotient` divides integers that are known not to be negative. */
// biome-ignore format: a table
export type Operator =
  | "add" | "sub" | "mul" | "div" | "quotient" | "neg" | "abs" | "min" | "max"
  | "floor" | "ceil" | "round" | "trunc" | "sqrt"
  | "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "and" | "or" | "xor" | "not" | "shl" | "shr"
  | "select" | "convert" | "bitcast" | "splat" | "laneNumbers";

/** Functions that some languages have, and that `math.ts` and `storage.ts` spell out in the others. */
// biome-ignore format: a table
export type Native =
  | "exp" | "log" | "sin" | "cos" | "atan" | "tanh" | "erf" | "pow" | "fmod"
  | "halfToFloat" | "floatToHalf"
  // The third operand plus the four products of the first two's bytes. Only GPUs have these.
  | "dotBytes" | "dotSignedBytes";

export type Form =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "name"; readonly name: string; readonly changes?: boolean }
  | { readonly kind: "element"; readonly array: string; readonly index: Value }
  | { readonly kind: "lane"; readonly vector: Value; readonly lane: number }
  | {
      readonly kind: "operation";
      readonly operator: Operator | Native;
      readonly operands: readonly [Value, ...Value[]];
    };

export class Value {
  readonly type: ValueType;
  readonly lanes: number;
  readonly form: Form;

  constructor(type: ValueType, lanes: number, form: Form) {
    this.type = type;
    this.lanes = lanes;
    this.form = form;
  }

  /** The number that this is, if it is a constant. */
  get constant(): number | undefined {
    return this.form.kind === "constant" ? this.form.value : undefined;
  }

  /** The name of a variable. */
  get name(): string {
    if (this.form.kind === "name") return this.form.name;
    throw new Error("an expression has no name");
  }

  /** Whether this is a variable that may be assigned to. */
  get changes(): boolean {
    return this.form.kind === "name" && this.form.changes === true;
  }

  plus(other: Operand): Value {
    if (this.#isWhole(other, 0)) return this;
    if (typeof other === "number" && other < 0) return this.minus(-other);
    return this.#isWhole(this, 0) && other instanceof Value ? other : apply("add", this, other);
  }

  minus(other: Operand): Value {
    return this.#isWhole(other, 0) ? this : apply("sub", this, other);
  }

  times(other: Operand): Value {
    if (this.#isWhole(this, 0)) return this;
    const factor = valueLike(other, this.type);
    return factor.constant === 1 && factor.lanes <= this.lanes ? this : apply("mul", this, factor);
  }

  /** An integer's divisor must not be 0. */
  over(other: Operand): Value {
    return apply("div", this, other);
  }

  /** What `min` and `max` make of NaN differs between languages; see `arithmetic.ts`. */
  min(other: Operand): Value {
    return apply("min", this, other);
  }

  max(other: Operand): Value {
    return apply("max", this, other);
  }

  clamp(least: Operand, most: Operand): Value {
    return this.max(least).min(most);
  }

  negated(): Value {
    return apply("neg", this);
  }

  abs(): Value {
    return apply("abs", this);
  }

  equals(other: Operand): Value {
    return compare("eq", this, other);
  }

  differs(other: Operand): Value {
    return compare("ne", this, other);
  }

  below(other: Operand): Value {
    return compare("lt", this, other);
  }

  atMost(other: Operand): Value {
    return compare("le", this, other);
  }

  above(other: Operand): Value {
    return compare("gt", this, other);
  }

  atLeast(other: Operand): Value {
    return compare("ge", this, other);
  }

  /** Whether this is a coordinate of an axis with that extent. */
  within(extent: Operand): Value {
    return this.atLeast(0).and(this.below(extent));
  }

  /** Logical for booleans, and bitwise for integers. So are `or` and `xor`. */
  and(other: Operand): Value {
    return apply("and", this, other);
  }

  or(other: Operand): Value {
    return apply("or", this, other);
  }

  xor(other: Operand): Value {
    return apply("xor", this, other);
  }

  not(): Value {
    return apply("not", this);
  }

  /** All lanes shift by the same number of bits. */
  shiftedLeft(bits: Operand): Value {
    return operation("shl", this.type, this.lanes, this, valueLike(bits, "i32"));
  }

  /** Keeps the sign. */
  shiftedRight(bits: Operand): Value {
    return operation("shr", this.type, this.lanes, this, valueLike(bits, "i32"));
  }

  /** The same number in another type. Floats are cut towards zero, and all but 0 is true. */
  to(type: ValueType): Value {
    if (type === this.type) return this;
    if (this.constant !== undefined) return constant(this.constant, type, this.lanes);
    if (this.type === "bool") return select(this, constant(1, type), 0);
    if (type !== "bool") return operation("convert", type, this.lanes, this);
    return (this.type === "f32" ? this.bitsAs("i32").and(0x7fffffff) : this).differs(0);
  }

  bitsAs(type: "f32" | "i32"): Value {
    return operation("bitcast", type, this.lanes, this);
  }

  /** This in each of some lanes, unless it has them already. */
  splat(lanes: number): Value {
    if (this.lanes === lanes) return this;
    if (this.lanes > 1) throw new Error(`${this.lanes} lanes cannot become ${lanes}`);
    if (this.constant !== undefined) return constant(this.constant, this.type, lanes);
    return operation("splat", this.type, lanes, this);
  }

  lane(lane: number): Value {
    return this.lanes === 1 ? this : new Value(this.type, 1, { kind: "lane", vector: this, lane });
  }

  /** Floats are left alone, since adding 0 changes −0. */
  #isWhole(operand: Operand, value: number): boolean {
    return this.type !== "f32" && (operand instanceof Value ? operand.constant : operand) === value;
  }
}

/** The nearest number that a type holds. */
export function constant(number: number, type: ValueType = "f32", lanes: number = 1): Value {
  const bound = type === "i32" ? 2 ** 31 : 2 ** 63;
  const whole = Math.max(-bound, Math.min(bound - 1, Math.trunc(number))) || 0;
  const value = type === "f32" ? Math.fround(number) : type === "bool" ? +(number !== 0) : whole;
  return new Value(type, lanes, { kind: "constant", value });
}

export function integer(number: number): Value {
  return constant(number, "i32");
}

/** `first` in the first lane, and `step` more in each further one. */
export function ramp(first: Value, step: Operand, lanes: number): Value {
  if (lanes === 1) return first;
  return first.plus(operation("laneNumbers", "i32", lanes, integer(0)).times(step));
}

/** An operator whose operands and result all have one type. */
export function apply(operator: Operator | Native, first: Operand, ...rest: Operand[]): Value {
  const operands = alike([first, ...rest]);
  return operation(operator, operands[0].type, operands[0].lanes, ...operands);
}

export function select(condition: Value, ifTrue: Operand, ifFalse: Operand): Value {
  const sides = alike([ifTrue, ifFalse]);
  const lanes = Math.max(condition.lanes, sides[0].lanes);
  const spread = sides.map((side) => side.splat(lanes));
  return operation("select", sides[0].type, lanes, condition.splat(lanes), ...spread);
}

export function operation(
  operator: Operator | Native,
  type: ValueType,
  lanes: number,
  ...operands: readonly [Value, ...Value[]]
): Value {
  return new Value(type, lanes, { kind: "operation", operator, operands });
}

export function valueLike(operand: Operand, type: ValueType): Value {
  if (typeof operand === "number") return constant(operand, type);
  if (operand.type === type) return operand;
  throw new Error(`expected a value of type ${type}, not ${operand.type}`);
}

function compare(operator: Operator, left: Value, right: Operand): Value {
  const operands = alike([left, right]);
  return operation(operator, "bool", operands[0].lanes, ...operands);
}

/** The operands in one type, with the same lanes. Numbers alone are floats. */
function alike(operands: readonly [Operand, ...Operand[]]): [Value, ...Value[]] {
  const values = operands.filter((operand) => operand instanceof Value);
  const lanes = Math.max(1, ...values.map((value) => value.lanes));
  const type = values[0]?.type ?? "f32";
  return operands.map((operand) => valueLike(operand, type).splat(lanes)) as [Value, ...Value[]];
}
