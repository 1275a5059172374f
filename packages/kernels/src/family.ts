import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import type { Predicate, SpaceDefinition } from "@kernelpick/predicates";
import type { Problem, Schema } from "@kernelpick/problem-key";
import type { Check, Pattern, StorageType } from "./check.js";
import type { Configuration, KernelChoice, KernelCode } from "./kernel.js";

/** One of the buffers that a problem's caller supplies. */
export interface Operand {
  readonly name: string;
  readonly type: StorageType;
  /** Elements from the first to the last, padding included. */
  readonly length: number;
  readonly access: "read" | "write" | "read-write";
}

/** The least work that a problem takes, which gives its floor on a device. */
export interface Work {
  readonly flops: number;
  readonly bytes: number;
}

/** A piece of a problem: a smaller problem, on the same buffers. */
export interface Part<Subject extends Problem = Problem> {
  /** The smaller problem. */
  readonly problem: Subject;
  /** How many elements into each operand it starts; 0 for those left out. */
  readonly offsets: Readonly<Record<string, number>>;
}

/** An axis of a problem whose positions have results that are independent of each other. */
export interface ParallelAxis<Subject extends Problem = Problem> {
  /** The number of positions. */
  readonly extent: number;
  /** Parts start at multiples of this; 1 by default. */
  readonly granule?: number;
  /** The part that computes `count` positions from `start`. */
  slice(start: number, count: number): Part<Subject>;
}

/** One algorithm in one language, with parameters to tune. */
export interface Variant<
  Subject extends Problem = Problem,
  Parameters extends Configuration = Configuration,
> {
  /** Unique within its family. */
  readonly name: string;
  readonly language: Language;
  /** False if the order of its sums can change from run to run. */
  readonly deterministic?: boolean;
  /** The parameters that are tuned. The others are specialised: a problem decides their values. */
  readonly tuned?: readonly string[];
  /**
   * The configurations worth trying, or nothing where the variant does not apply. What is compiled
   * in, such as a type or layout, is a parameter too, offered with the values that suit the problem.
   */
  space(problem: Subject, device: DeviceInfo): SpaceDefinition | undefined;
  /** All that must hold of a problem and `device` for the kernel to be right. Cheap to build. */
  predicate(parameters: Parameters): Predicate;
  /** A pure function: the same parameters give the same code on every device. */
  emit(parameters: Parameters): KernelCode;
  /** A rough time that tells the search what to try first. Comparable across a family's variants. */
  estimateMicros?(parameters: Parameters, problem: Subject, device: DeviceInfo): number;
}

/** Runs one of a family's own kernels on some inputs, and resolves to the buffers that it wrote. */
export type Execute = (
  choice: KernelChoice,
  inputs: Readonly<Record<string, Pattern>>,
) => Promise<Readonly<Record<string, ArrayLike<number>>>>;

/** One operation's kernel generator. */
export interface Family<Subject extends Problem = Problem> {
  /** The `op` of its problems. */
  readonly name: string;
  /** Its problems' fields, defaults and roles. Without it, `schemaOf` derives them from `sizes`. */
  readonly schema?: Schema<Subject>;
  /** The fields that a selector generalises over, and that are varied to sample nearby problems. */
  readonly sizes: readonly string[];
  /** True if each kernel serves one size alone, so that a selector keeps an exact table only. */
  readonly exactOnly?: boolean;
  readonly variants: readonly Variant<Subject>[];
  /** What to tune when no workload is given. */
  readonly problems?: readonly { readonly problem: Subject; readonly count: number }[];
  /** A problem of each type and layout. A selector keeps their last resorts, to answer for all. */
  readonly specimens?: readonly Subject[];
  /** Why no kernel serves the problem (on this device, if one is given), or nothing if one does. */
  refusal(problem: Subject, device?: DeviceInfo): string | undefined;
  /**
   * Untuned choices that apply to the problem, best guess first. The last is the last resort: it
   * applies at every size, given the problem's types and layout. A caller that reads only the first
   * few says how many are `wanted`, and the list may then end there.
   */
  defaults(problem: Subject, device: DeviceInfo, wanted?: number): readonly KernelChoice[];
  /** The buffers that a caller supplies. */
  operands(problem: Subject): readonly Operand[];
  /** What a kernel must pass. The first check has realistic inputs, which are also the timed ones. */
  checks(
    problem: Subject,
    seed: number,
    execute?: Execute,
  ): readonly Check[] | Promise<readonly Check[]>;
  /**
   * Text that changes whenever the checks do, so that stored verdicts go stale with them. For a
   * user's family it is the source of `checks` by default.
   */
  describeChecks?(): string;
  /** The least that any kernel must do. */
  work(problem: Subject): Work;
  /** The ways to share a problem among WebAssembly's threads, best first. */
  parallelAxes?(problem: Subject): readonly ParallelAxis<Subject>[];
  /** Computes a kernel's constant table. */
  constant?(recipe: Configuration): ArrayBufferView;
}
