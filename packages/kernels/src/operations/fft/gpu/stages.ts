import type { ComplexPlan, Plan, RealPlan, StockhamPlan } from "@kernelpick/fft-planner";
import { binsOf, type FftShape } from "../parameters.js";

/**
 * How a signal lies in memory: as plain complex points, as the real values of an odd length, or as
 * the half spectrum of a real signal of odd length (`mirrored`) or of even length (`tangled`).
 */
export type Form = "complex" | "real" | "mirrored" | "tangled";

/** One end of a stage. */
export interface Port {
  readonly form: Form;
  /** Elements in each signal. */
  readonly extent: number;
  /** Whether real and imaginary parts change places, which makes the transform an inverse one. */
  readonly swaps?: boolean;
  /** The length of the chirp that multiplies the signal as it enters or leaves a convolution. */
  readonly chirp?: number;
}

/**
 * One trip through memory, and one launch. It cuts every signal into lines of the kernel's length,
 * and transforms each line on chip. Without a kernel, it only untangles a real signal's spectrum.
 */
export interface Stage {
  readonly kernel?: StockhamPlan;
  /** Points in a signal, padding included. */
  readonly length: number;
  /** The length of the transforms that earlier stages have finished. */
  readonly span: number;
  /** Elements between a signal's points. The signals of that many columns lie side by side. */
  readonly stride: number;
  /** Signals in one item of the batch. */
  readonly signals: number;
  /** If set, the stage goes on to convolve with a chirp of this length, and starts the way back. */
  readonly convolves?: number;
  readonly source: Port;
  readonly target: Port;
}

type Axis = Pick<Stage, "stride" | "signals" | "source" | "target">;

/** The stages that carry out a plan, in order. */
export function stagesOf(plan: Plan, shape: FftShape): Stage[] {
  const swaps = shape.direction === "inverse";
  if (plan.kind !== "2d") return rowStages(plan, shape);
  const columns = binsOf(shape);
  const port: Port = { form: "complex", extent: shape.rows, swaps };
  const axis = { stride: columns, signals: columns, source: port, target: port };
  const axes = [rowStages(plan.row, shape), complexStages(plan.column, axis)];
  return (shape.kind === "c2r" ? axes.toReversed() : axes).flat();
}

function rowStages(plan: ComplexPlan | RealPlan, shape: FftShape): Stage[] {
  const swaps = shape.direction === "inverse";
  const rows = { stride: 1, signals: shape.rows };
  if (plan.kind !== "real") {
    const port: Port = { form: "complex", extent: plan.length, swaps };
    return complexStages(plan, { ...rows, source: port, target: port });
  }
  const { length } = plan.complex;
  const isPacked = length < plan.length;
  const signal: Port = { form: isPacked ? "complex" : "real", extent: length, swaps };
  const spectrum: Port = { form: isPacked ? "tangled" : "mirrored", extent: binsOf(shape), swaps };
  if (shape.kind === "c2r") {
    return complexStages(plan.complex, { ...rows, source: spectrum, target: signal });
  }
  const stages = complexStages(plan.complex, { ...rows, source: signal, target: spectrum });
  if (!isPacked || stages.length === 1) return stages;
  // Untangling pairs each bin with its mirror image, which a split leaves in another group.
  const packed: Port = { ...spectrum, form: "complex" };
  return [
    ...complexStages(plan.complex, { ...rows, source: signal, target: packed }),
    { ...rows, length, span: 1, source: packed, target: spectrum },
  ];
}

function complexStages(plan: ComplexPlan, axis: Axis): Stage[] {
  const chirp = plan.kind === "bluestein" ? plan.length : undefined;
  const smooth = plan.kind === "bluestein" ? plan.convolution : plan;
  const { length } = smooth;
  const parts = smooth.kind === "split" ? smooth.parts : [smooth];
  // The last part of a convolution's way out is also the first of its way back.
  const kernels = chirp ? [...parts, ...parts.toReversed().slice(1)] : parts;
  const between: Port = { form: "complex", extent: length };
  let finished = 1;
  return kernels.map((kernel, index) => {
    const span = finished;
    const convolves = index === parts.length - 1 ? chirp : undefined;
    finished = (convolves ? 1 : span) * kernel.length;
    const source = index === 0 ? { ...axis.source, chirp } : between;
    const target = index === kernels.length - 1 ? { ...axis.target, chirp } : between;
    return { ...axis, kernel, length, span, convolves, source, target };
  });
}

/** The span with which a stage writes: 1 once a convolution has turned round. */
export function spanWritten({ span, convolves }: Stage): number {
  return convolves ? 1 : span;
}

/** Whether every group writes just the places that it read. */
function worksInPlace(stage: Stage): boolean {
  const { kernel, length, source, target } = stage;
  if (!kernel) return true;
  const isPlain = source.form === "complex" && target.form === "complex";
  return (
    isPlain && source.extent === target.extent && spanWritten(stage) * kernel.length === length
  );
}

/** A stage with the buffers that it reads and writes. */
export interface RoutedStage extends Stage {
  readonly from: string;
  readonly to: string;
  readonly isLast: boolean;
}

/** Leads the data from `input` to `output`, through as little scratch memory as it can. */
export function route(stages: readonly Stage[]): RoutedStage[] {
  const routed: RoutedStage[] = [];
  for (const stage of stages.toReversed()) {
    const to = routed[0]?.from ?? "output";
    const spare = to === "scratchA" ? "scratchB" : "scratchA";
    const from = stage === stages[0] ? "input" : worksInPlace(stage) ? to : spare;
    routed.unshift({ ...stage, from, to, isLast: routed.length === 0 });
  }
  return routed;
}
