import {
  openSchema,
  type Problem,
  type Role,
  type Schema,
  schemaOf,
} from "@kernelpick/problem-key";
import type { Column, SelectorDevice, SelectorKernel } from "../selector.js";

/** What was timed on one problem. */
export interface TimingRow {
  /** The problem. */
  readonly problem: Problem;
  /** How much it matters, such as its call count. */
  readonly weight: number;
  /** Times by kernel name. An absent kernel was not tried, and one at `Infinity` failed. */
  readonly micros: Readonly<Record<string, number>>;
  /** The kernel to list for this problem in the exact table. */
  readonly winner?: string;
}

/** Tells a learner how a family's kernels share tuned configurations. */
export interface Specialiser {
  /** A kernel without what its problem specialised, under a name of its own. */
  configurationOf(kernel: SelectorKernel): Omit<SelectorKernel, "predicate">;
  /** Gives what a kernel's configuration comes to on these problems, the most specialised first. */
  kernelsFor(problems: readonly Problem[]): (kernel: SelectorKernel) => readonly SelectorKernel[];
  /** The kernels, each with its `follows` and `twins` for what these problems do not have. */
  adapt(kernels: readonly SelectorKernel[], problems: readonly Problem[]): SelectorKernel[];
}

/** The timings of one operation on one device. */
export interface TimingTable {
  /** Where the times were taken. */
  readonly device: SelectorDevice;
  /** The operation of every row's problem. */
  readonly op: string;
  /** The operation's schema, as `schemaOf` gives it for a family. By default it follows from `sizes`. */
  readonly schema?: Schema;
  /** The fields that are sizes. Features derive from them, and rows are held out by them. */
  readonly sizes: readonly string[];
  /** Each kernel serves only the problems that it was timed on, so no tree is learnt. */
  readonly exactOnly?: boolean;
  /** Every kernel that the rows name. */
  readonly kernels: readonly SelectorKernel[];
  /** Kernels that together apply everywhere. They are never dropped. */
  readonly lastResorts: readonly string[];
  /** A rough time for any kernel on any problem, which learning corrects. */
  readonly estimateMicros?: (kernel: SelectorKernel, problem: Problem) => number | undefined;
  /** @internal How many waves of tiles a kernel runs, as an expression in a problem's fields. */
  readonly wavesOf?: (kernel: SelectorKernel) => string | undefined;
  /** The kernel that would run without a selector. With estimates, a tree may use it untimed. */
  readonly untunedChoice?: (problem: Problem) => SelectorKernel | undefined;
  /** Becomes the selector's leeway for this operation. */
  readonly leeway?: number;
  /** With it, a tree ranks tuned configurations, and so serves every layout and epilogue. */
  readonly specialiser?: Specialiser;
  /** Problems without timings that the selector will be asked about, such as draws from a range. */
  readonly expected?: readonly Problem[];
  /** The timings. */
  readonly rows: readonly TimingRow[];
  /**
   * Present for a bare matrix, which has no predicates. There a kernel without a time is taken not
   * to apply, and whoever uses the ranking passes over it.
   */
  readonly columns?: readonly Column[];
}

/** A kernel's time in a row; NaN if it was not tried. */
export function timeOf({ micros }: TimingRow, { name }: SelectorKernel): number {
  return Object.hasOwn(micros, name) ? (micros[name] as number) : Number.NaN;
}

/** The fields, other than `op`, that every row's problem has. */
export function sharedFields({ rows }: TimingTable): string[] {
  return Object.keys(rows[0]?.problem ?? {}).filter(
    (field) => field !== "op" && rows.every(({ problem }) => Object.hasOwn(problem, field)),
  );
}

/** A table whose schema gives each of its fields a role. */
export interface DescribedTable extends TimingTable {
  readonly schema: Schema;
}

export function described(table: TimingTable): DescribedTable {
  const { op, sizes, rows } = table;
  const schema = schemaOf({ name: op, sizes, schema: table.schema });
  return { ...table, schema: schema.isOpen ? openSchema(op, sizes, rows[0]?.problem) : schema };
}

export function hasRole({ fields }: Schema, field: string, role: Role): boolean {
  return fields[field]?.role === role;
}

/** Whether a kernel is one of a vendor's algorithms, which serve only the problems they were timed on. */
export function isVendorAlgorithm({ vendor, parameters }: SelectorKernel): boolean {
  return Boolean(vendor) && (parameters === undefined || Object.keys(parameters).length > 0);
}
