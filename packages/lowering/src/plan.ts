/* What a device is asked to do: a straight line of kernel calls, over sizes that are symbols. */
import type { FieldValue, TensorType } from "@kernelpick/problem-key";
import type { Expression, Extent, Shape, StoredData } from "@kernelpick/shape-inference";

/** A value for each symbol. */
export type Sizes = Readonly<Record<string, number>>;

/** A run of elements in a device's memory, laid out as the host lays them out. */
export interface Storage {
  /** The type of its elements. */
  readonly type: TensorType;
  /** How many it holds. */
  readonly length: Extent;
  /** What fills it. Without one, steps do. */
  readonly source?: Source;
  /**
   * Present if the contents are the same in every run, so that the steps that write them need run
   * only once. Storages with one key hold the same, in all the plans of a model.
   */
  readonly key?: string;
}

/** Where a storage's contents come from. */
export type Source =
  | { readonly kind: "input"; readonly name: string }
  /** `data` is absent if the model was read without `keepData`, or is damaged. */
  | { readonly kind: "weight"; readonly name: string; readonly data: StoredData | undefined }
  /** A short list of numbers, which may depend on sizes. */
  | { readonly kind: "values"; readonly values: readonly Extent[] };

/** The part of a storage that a kernel is given. */
export interface Operand {
  /** The memory. */
  readonly storage: Storage;
  /** Its first element. It is 0 unless the step is a GEMM: other problems have fields for it. */
  readonly offset: Extent;
}

/** A problem's fields, of which the sizes, strides and offsets may be expressions. */
export type StepFields = Readonly<Record<string, FieldValue | Expression | undefined>>;

/** One kernel call. It never reads a storage that it writes, but through the same operand. */
export interface Step {
  /** The operation, such as `gemm`. */
  readonly op: string;
  /** The problem's fields. */
  readonly fields: StepFields;
  /** By the names that the operation's family gives them. */
  readonly operands: Readonly<Record<string, Operand>>;
  /** The names of the operands that it writes, perhaps only in part. */
  readonly writes: readonly string[];
  /** The step has nothing to do when this is 0, and its fields may then make no problem. */
  readonly elements: Extent;
  /** The name of the model's node that it completes. */
  readonly label: string;
}

/** A tensor that enters or leaves a plan. It is dense and row-major, unless it is a cache. */
export interface PlanTensor {
  /** Its name in the model. */
  readonly name: string;
  /** Its extents. */
  readonly shape: Shape;
  /** An output's storage may also be an input's, a weight's or another output's. */
  readonly storage: Storage;
}

/**
 * An output that is an input with more positions along one axis, such as a cache of keys. Both
 * have one storage, laid out with `capacity` positions, and steps write only the new ones.
 */
export interface Cache {
  /** The input. */
  readonly past: PlanTensor;
  /** The output. */
  readonly present: PlanTensor;
  /** The axis that grows. */
  readonly axis: number;
  /** A symbol for the runner to bind, to at least the length of every cache that names it. */
  readonly capacity: string;
}

/** Work for a device, all of whose sizes are known before it starts. */
export interface Plan {
  /** The tensors that it reads, caches among them. */
  readonly inputs: readonly PlanTensor[];
  /** In order. */
  readonly steps: readonly Step[];
  /** The tensors that it gives, caches among them. */
  readonly outputs: readonly PlanTensor[];
  /** The inputs that grow in place. */
  readonly caches: readonly Cache[];
}

/** What lowering has to know of a device. */
export interface Target {
  /**
   * Whether there is a kernel for a problem, which is asked with typical sizes. Where there is
   * none, the work is spelt out in simpler steps. By default there is one for everything.
   */
  readonly runs?: (op: string, fields: Readonly<Record<string, FieldValue | undefined>>) => boolean;
  /** The most that one operand can hold. A larger weight is split. */
  readonly maxOperandBytes?: number;
  /** Whether it computes all integers in 32 bits. A listed constant that needs more is refused. */
  readonly lacksInt64?: boolean;
  /** Whether constant block-quantised weights are packed as they load, which suits CUDA's kernels. */
  readonly packsWeights?: () => boolean;
}
