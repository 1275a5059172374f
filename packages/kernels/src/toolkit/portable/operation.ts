/** Makes the variants of an operation whose kernel is written once, for every language. */
import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and, equal, evaluateExpression, satisfies } from "@kernelpick/predicates";
import {
  type Problem,
  type Schema,
  type TensorType,
  tensorTypeBits,
} from "@kernelpick/problem-key";
import type { StorageType } from "../../check.js";
import { type DefinedVariant, defineVariant } from "../../define-variant.js";
import type { Family, Operand, ParallelAxis } from "../../family.js";
import type { Configuration } from "../../kernel.js";
import { outermostAxis } from "../../partition.js";
import { recent } from "../../recent.js";
import { storageBytes } from "../../storage.js";
import { allowsOverlap, canOverlap } from "../cuda/launch-overlap.js";
import { fitsGroup } from "../wgsl/grid.js";
import type { Settings } from "./dialect.js";
import { Writer } from "./writer.js";

/** One of the buffers that a caller supplies. */
export interface Tensor<Length = string> extends Pick<Operand, "name" | "access"> {
  readonly type: TensorType;
  /** Its elements from the first to the last: an expression over the fields, or its value. */
  readonly length: Length;
}

/**
 * For each parameter that describes how the operands lie, its values, best first, with the
 * expression under which each is right.
 */
export type Layouts = Readonly<Record<string, Readonly<Record<string, string>>>>;

export interface PortableOperation<Subject extends Problem, Signature extends Configuration> {
  readonly schema: Schema<Subject>;
  /** The fields that are compiled in. */
  signature(problem: Subject): Signature;
  tensors(signature: Signature): readonly Tensor[];
  /** A kernel with these lanes applies where each parameter has a value that is right. */
  layouts(signature: Signature, lanes: number, isGpu: boolean): Layouts;
  /** `parameters` holds the signature and the layout. */
  write(k: Writer, parameters: Signature & Configuration): void;
  /** Why no kernel serves a problem, apart from its operands' size. */
  refusal?(problem: Subject): string | undefined;
  /** A size that is outermost in every tensor, along which WebAssembly's threads can share the work. */
  readonly outermost?: string;
  /** Further ways to share it. Their offsets count the tensors' own elements. */
  parallelAxes?(problem: Subject): readonly ParallelAxis<Subject>[];
}

/** All that it takes to run an operation. Its checks stand apart, so that a bundle can omit them. */
export interface PortableKernels<Subject extends Problem> extends Omit<Family<Subject>, "checks"> {
  tensors(problem: Subject): Tensor<number>[];
}

/** Positions are counted in i32, with room for the idle threads of a last group. */
const mostElements = 2 ** 31 - 2 ** 24;
const signaturesKept = 512;

/** The untuned count comes first. */
const threadCounts: Readonly<Record<Language, readonly [number, ...number[]]>> = {
  cuda: [256, 128, 512],
  wgsl: [128, 64, 256],
  wat: [1],
};

/** The others are counted in bytes, and the 64-bit ones in words. */
const storageTypes: Partial<Record<TensorType, StorageType>> = {
  f32: "f32",
  f16: "f16",
  bf16: "bf16",
  i64: "i32",
  u64: "i32",
  i32: "i32",
  u32: "u32",
  i8: "i8",
};

export function operandOf({ name, type, length, access }: Tensor<number>): Operand {
  const unit = storageTypes[type] ?? "u8";
  const units = Math.ceil((length * tensorTypeBits[type]) / (8 * storageBytes[unit]));
  return { name, type: unit, length: units, access };
}

export function portableKernels<Subject extends Problem, Signature extends Configuration>(
  operation: PortableOperation<Subject, Signature>,
): PortableKernels<Subject> {
  const { schema, outermost } = operation;
  const variants = (["cuda", "wgsl", "wat"] as const).flatMap((language) => [
    variantOf(operation, language, "vector"),
    variantOf(operation, language, "scalar"),
  ]);
  const remembered = recent<readonly Tensor[]>(signaturesKept);
  const tensors = (problem: Subject): Tensor<number>[] => {
    const signature = operation.signature(problem);
    return remembered(Object.values(signature).join(), () => operation.tensors(signature)).map(
      (tensor) => ({ ...tensor, length: Number(evaluateExpression(tensor.length, problem)) }),
    );
  };
  const kernels: PortableKernels<Subject> = {
    name: schema.op,
    schema,
    sizes: schema.sizes,
    variants,
    tensors,
    refusal: (problem, device) =>
      operation.refusal?.(problem) ?? refuseSize(tensors(problem), device),
    // A layout is chosen by the conditions that are its predicate, which need no second look.
    defaults: (problem, device) =>
      variants
        .filter(({ language }) => language === device.language)
        .flatMap(({ name, untuned }) =>
          untuned(problem, device).map((parameters) => ({ variant: name, parameters })),
        ),
    operands: (problem) => tensors(problem).map(operandOf),
    work(problem) {
      const flops = schema.flops(problem) ?? 0;
      // A gather reads only some of its table.
      const bits = tensors(problem).map(
        (of) => Math.min(of.length, flops) * tensorTypeBits[of.type],
      );
      return { flops, bytes: bits.reduce((sum, each) => sum + each / 8, 0) };
    },
    parallelAxes: (problem) => [
      ...(outermost ? [outermostAxis(kernels, problem, outermost)] : []),
      ...(operation.parallelAxes?.(problem) ?? []).map((axis) => inUnits(axis, tensors(problem))),
    ],
  };
  return kernels;
}

/** The axis with its offsets in the units that the operands are counted in. */
function inUnits<Subject extends Problem>(
  axis: ParallelAxis<Subject>,
  tensors: readonly Tensor<number>[],
): ParallelAxis<Subject> {
  return {
    ...axis,
    slice(start, count) {
      const { problem, offsets } = axis.slice(start, count);
      const counted = tensors.map((of) => [
        of.name,
        operandOf({ ...of, length: offsets[of.name] ?? 0 }).length,
      ]);
      return { problem, offsets: Object.fromEntries(counted) };
    },
  };
}

function refuseSize(tensors: readonly Tensor<number>[], device?: DeviceInfo): string | undefined {
  for (const { name, type, length } of tensors) {
    if (length > mostElements) return `"${name}" spans ${length} elements, above ${mostElements}`;
    const bytes = (length * tensorTypeBits[type]) / 8;
    if (device && bytes > device.limits.bindingBytes) {
      return `"${name}" takes ${bytes} bytes, and this device can bind ${device.limits.bindingBytes}`;
    }
  }
  return undefined;
}

function variantOf<Subject extends Problem, Signature extends Configuration>(
  operation: PortableOperation<Subject, Signature>,
  language: Language,
  width: "vector" | "scalar",
): DefinedVariant<Subject> {
  const [isGpu, threads] = [language !== "wat", threadCounts[language]];
  type Specialised = Signature & Omit<Settings, "threads">;
  const remembered = recent<(readonly [lanes: number, Layouts])[]>(signaturesKept);

  /** Eight lanes make 16 bytes of a 16-bit type, but only CUDA's vectors can be so long. */
  function candidates(signature: Signature): (readonly [lanes: number, Layouts])[] {
    const isShort = operation.tensors(signature).some(({ type }) => tensorTypeBits[type] === 16);
    const counts = width === "scalar" ? [1] : language === "cuda" && isShort ? [8, 4] : [4];
    return counts.map((lanes) => [lanes, operation.layouts(signature, lanes, isGpu)]);
  }

  return defineVariant<Subject, Specialised, Pick<Settings, "threads">>({
    name: `${language}-${width}`,
    language,
    tuned: ["threads"],
    specialise(problem, device) {
      const signature = operation.signature(problem);
      const overlap = language === "cuda" && canOverlap(device);
      const key = Object.values(signature).join();
      for (const [lanes, layouts] of remembered(key, () => candidates(signature))) {
        const layout = layoutOf(problem, layouts);
        if (layout) return Object.assign({ lanes, overlap }, signature, layout);
      }
      return undefined;
    },
    tunedSpace: () => ({ parameters: { threads } }),
    guesses: () => [{ threads: threads[0] }],
    predicate(parameters) {
      const fields = Object.keys(parameters).filter((name) => name in operation.schema.fields);
      const layouts = Object.entries(operation.layouts(parameters, parameters.lanes, isGpu));
      return and(
        ...fields.map((name) => equal(name, parameters[name] as Configuration[string])),
        ...layouts.map(([name, values]) => satisfies(values[String(parameters[name])] ?? "false")),
        ...operation
          .tensors(parameters)
          .map((of) => satisfies(`(${of.length}) <= ${mostElements}`)),
        allowsOverlap(parameters.overlap),
        fitsGroup(parameters.threads, 0),
      );
    },
    emit(parameters) {
      const k = new Writer(language, parameters);
      operation.write(k, parameters);
      return k.finish();
    },
  });
}

function layoutOf(problem: Problem, layouts: Layouts): Configuration | undefined {
  const layout: Record<string, string> = {};
  for (const [name, values] of Object.entries(layouts)) {
    const [value] =
      Object.entries(values).find(([, rule]) => evaluateExpression(rule, problem)) ?? [];
    if (value === undefined) return undefined;
    layout[name] = value;
  }
  return layout;
}

/** The condition that these sizes are multiples of the lanes, which only GPUs need. */
export function aligned(sizes: readonly string[], lanes: number, isGpu: boolean): string {
  return isGpu && lanes > 1 ? sizes.map((size) => `${size} % ${lanes} == 0`).join(" and ") : "true";
}
