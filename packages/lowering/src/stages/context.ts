import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { Model, Tensor } from "@kernelpick/shape-inference";
import { UnsupportedError } from "../errors.js";
import { type Extent, product, type Shape } from "../extents.js";
import { cast, listed, stored } from "../graph/formulas.js";
import { Numbering } from "../graph/numbering.js";
import type { Value } from "../graph/value.js";
import { type HasKernel, kernelsOf } from "../kinds.js";
import type { Plan, Storage, Target } from "../plan.js";
import { isFloat, tensorTypeOf } from "../tensor-type.js";
import type { Slot } from "./state.js";
import { weightValue } from "./weights.js";

/** A tensor's elements, if all are known. Integers past 2^53 have been rounded, so data comes first. */
export function knownValues({ shape, values, data, dtype }: Tensor): readonly Extent[] | undefined {
  if (shape?.includes(0)) return [];
  if (!values?.every((value) => value !== undefined)) return undefined;
  const isRounded =
    dtype?.includes("INT64") && values.some((value) => Math.abs(Number(value)) > 2 ** 53);
  return data && isRounded ? undefined : values;
}

export function storedType(name: string, { dtype, sequence }: Tensor): TensorType {
  const type = tensorTypeOf(dtype);
  if (type) return type;
  const what = sequence ? "is a sequence" : dtype ? `has the type ${dtype}` : "has no known type";
  throw new UnsupportedError(`tensor "${name}" ${what}, which is not supported`);
}

const isWide = (value: Extent | undefined): boolean =>
  typeof value === "number" && (value >= 2 ** 31 || value < -(2 ** 31));

/** What all the stages of one model share. */
export class Context {
  /** Names the constants, so that two plans can share what is made of a weight. */
  readonly constants = new Numbering();
  readonly hasKernel: HasKernel;
  readonly maxOperandBytes: number;
  readonly packs: () => boolean;
  readonly #target: Target;
  readonly #weights = new Map<Tensor, Value>();
  readonly #tooWide = new WeakMap<Storage, string>();
  readonly #computed = new Map<TensorType, TensorType>();

  constructor(
    readonly model: Model,
    target: Target,
  ) {
    this.#target = target;
    this.hasKernel = kernelsOf(target);
    this.maxOperandBytes = target.maxOperandBytes ?? Infinity;
    this.packs = target.packsWeights ?? ((): boolean => false);
  }

  /** A target that cannot multiply a 16-bit type computes in f32 from the inputs to the outputs. */
  computedType(type: TensorType): TensorType {
    if (!isFloat(type) || type === "f32") return type;
    const computed =
      this.#computed.get(type) ??
      ((this.#target.runs?.("gemm", { m: 64, n: 64, k: 64, type }) ?? true) ? type : "f32");
    this.#computed.set(type, computed);
    return computed;
  }

  /** A tensor that is not the result of a node in this stage. */
  sourceValue(name: string, { tensor, held }: Slot): Value {
    const type = storedType(name, tensor);
    const shape = tensor.shape as Shape;
    const values = knownValues(tensor);
    const input = { kind: "input", name } as const;
    const source = values
      ? listed(values, this.computedType(type), shape)
      : held
        ? stored({ type: held.type ?? type, length: product(shape), source: input }, shape)
        : this.#weight(name, tensor, type);
    const wide =
      this.#target.lacksInt64 && !isFloat(type) ? tensor.values?.find(isWide) : undefined;
    if (wide !== undefined && source.kind === "stored")
      this.#tooWide.set(source.storage, `tensor "${name}" holds ${wide}`);
    return cast(source, this.computedType(type));
  }

  /** Refuses a plan whose kernels read an integer that they cannot hold. The host may read it. */
  requireNarrowIntegers({ steps }: Plan): void {
    for (const { storage } of steps.flatMap(({ operands }) => Object.values(operands))) {
      const fault = this.#tooWide.get(storage);
      if (fault)
        throw new UnsupportedError(`${fault}, but the device computes integers in 32 bits`);
    }
  }

  #weight(name: string, tensor: Tensor, type: TensorType): Value {
    const { shape, data } = tensor as Tensor & { shape: readonly number[] };
    const mostElements = (8 * this.maxOperandBytes) / tensorTypeBits[this.computedType(type)];
    const weight =
      this.#weights.get(tensor) ??
      weightValue({ name, key: `weight ${this.#weights.size}`, type, shape, data }, mostElements);
    this.#weights.set(tensor, weight);
    return weight;
  }
}
