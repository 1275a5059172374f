import { type ElementType, typeNamed } from "@kernelpick/problem-key";
import { WorkloadError } from "../../workload-error.js";

export interface TracedTensor {
  readonly shape: readonly number[];
  readonly strides: readonly number[];
  /** As PyTorch's C++ spells it. */
  readonly type: string;
}

/** C's names, which mean these types only in a trace. */
const cTypes: Readonly<Record<string, ElementType>> = {
  "signed char": "i8",
  "unsigned char": "u8",
  "long int": "i64",
  int: "i32",
  long: "i64",
};

export const product = (extents: readonly number[]): number => extents.reduce((a, b) => a * b, 1);

export function elementType({ type }: TracedTensor): ElementType {
  const known = Object.hasOwn(cTypes, type) ? cTypes[type] : typeNamed(type);
  if (known) return known;
  throw new WorkloadError(`no problem has the type ${type}`);
}

const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((item) => typeof item === "number");

/** The arguments of one operator's call, by position, as `record_shapes` writes them. */
export class OperatorCall {
  constructor(private readonly args: Readonly<Record<string, unknown>>) {}

  #item(list: string, at: number): unknown {
    const items = this.args[list];
    return Array.isArray(items) ? items[at] : undefined;
  }

  optionalTensor(at: number): TracedTensor | undefined {
    const [shape, strides, type] = ["Input Dims", "Input Strides", "Input type"].map((list) =>
      this.#item(list, at),
    );
    if (!isNumbers(shape) || typeof type !== "string" || /^$|Scalar|List/.test(type))
      return undefined;
    const tight = shape.map((_, axis) => product(shape.slice(axis + 1)));
    const isKnown = isNumbers(strides) && strides.length === shape.length;
    return { shape, type, strides: isKnown ? strides : tight };
  }

  tensor(at: number, ranks?: readonly number[]): TracedTensor {
    const tensor = this.optionalTensor(at);
    if (!tensor) throw new WorkloadError(`argument ${at} has no recorded shape`);
    if (!ranks || ranks.includes(tensor.shape.length)) return tensor;
    throw new WorkloadError(`no problem has a tensor of ${tensor.shape.length} dimensions there`);
  }

  /** A scalar or a list of them. True and false are 1 and 0. */
  numbers(at: number, otherwise?: readonly number[]): readonly number[] {
    const text = String(this.#item("Concrete Inputs", at) ?? "").replace(/^\[|\]$/g, "");
    const values = text.replace(/True/g, "1").replace(/False/g, "0").split(",").map(Number);
    const found = text !== "" && values.every(Number.isFinite) ? values : otherwise;
    if (found) return found;
    throw new WorkloadError(`argument ${at} has no recorded value`);
  }

  number(at: number, otherwise?: number): number {
    return this.numbers(at, otherwise === undefined ? undefined : [otherwise])[0] as number;
  }
}
