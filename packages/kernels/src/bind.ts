import type {
  Argument,
  BufferRange,
  DeviceInfo,
  Dispatch,
  Program,
  Triple,
} from "@kernelpick/gpu-backend";
import { evaluateExpression } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { KernelCode, Launch, LaunchArgument, Size } from "./kernel.js";

/** The memory behind each name that a kernel's launches mention. */
export type Buffers = Readonly<Record<string, BufferRange>>;

/** A kernel whose sizes have been worked out for one problem on one device. */
export interface BoundKernel {
  readonly scratch: readonly {
    readonly name: string;
    readonly bytes: number;
    readonly zeroed: boolean;
  }[];
  /** One call of the kernel. `buffers` holds the problem's operands, the scratch and the constants. */
  dispatches(program: Program, buffers: Buffers): Dispatch[];
}

type Scope = Record<string, unknown>;
type BoundLaunch = (program: Program, buffers: Buffers) => Dispatch;

/**
 * Evaluates a kernel's sizes once, so that each call only has to supply its buffers.
 *
 * @param kernel - A kernel, from {@link resolveKernel}.
 * @param problem - The problem that it is to solve.
 * @param device - The `info` of the device that will run it.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { bindKernel, gemmFamily, resolveKernel } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const { info } = await openWasmDevice();
 * const problem = gemm({ m: 64, n: 64, k: 64 });
 * const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(problem, info)[0]);
 * // Allocate these beside the operands, and give them all to `dispatches`.
 * console.log(bindKernel(kernel, problem, info).scratch);
 * ```
 */
export function bindKernel(kernel: KernelCode, problem: Problem, device: DeviceInfo): BoundKernel {
  // V8 is many times slower to add fields to an object that began as a spread.
  const scope: Scope = Object.assign({}, problem, { device });
  for (const [name, size] of Object.entries(kernel.derived ?? {})) {
    scope[name] = evaluate(size, scope);
  }
  const launches: BoundLaunch[] = [];
  for (const launch of kernel.launches) {
    for (const repetition of repetitionsOf(launch, scope)) {
      const bound = bindLaunch(launch, repetition);
      if (bound) launches.push(bound);
    }
  }
  return {
    scratch: (kernel.scratch ?? []).map(({ name, bytes, zeroed = false }) => ({
      name,
      bytes: evaluate(bytes, scope),
      zeroed,
    })),
    dispatches: (program, buffers) => launches.map((launch) => launch(program, buffers)),
  };
}

function repetitionsOf({ repeat }: Launch, scope: Scope): Scope[] {
  if (!repeat) return [scope];
  const length = evaluate(repeat.count, scope);
  return Array.from({ length }, (_, index) => ({ ...scope, [repeat.index]: index }));
}

function bindLaunch(launch: Launch, scope: Scope): BoundLaunch | undefined {
  if (launch.when !== undefined && !evaluateExpression(launch.when, scope)) return undefined;
  const grid = evaluateAll(launch.grid ?? [1, 1, 1], scope);
  if (grid.includes(0)) return undefined;
  const { entry, block, overlapsPrevious } = launch;
  const sharedBytes = evaluate(launch.sharedBytes ?? 0, scope);
  const cluster = launch.cluster && evaluateAll(launch.cluster, scope);
  const bound = launch.arguments.map((argument) => bindArgument(argument, scope));
  return (program, buffers) => ({
    program,
    entry,
    arguments: bound.map((argument) => argument(buffers)),
    grid,
    block,
    sharedBytes,
    cluster,
    overlapsPrevious,
  });
}

function bindArgument(argument: LaunchArgument, scope: Scope): (buffers: Buffers) => Argument {
  if ("scalar" in argument) {
    const value = evaluate(argument.withBoxLines ?? argument.value, scope);
    const scalar = { scalar: argument.scalar, value };
    return () => scalar;
  }
  if ("tensorMap" in argument) {
    const { tensorMap: name, boxLines, ...layout } = argument;
    const extents = evaluateAll(layout.extents, scope);
    const strideBytes = evaluateAll(layout.strideBytes, scope);
    const box = boxLines ? layout.box.with(1, evaluate(boxLines, scope)) : layout.box;
    const im2col = layout.im2col?.map((axis) => evaluateAll(axis, scope));
    return (buffers) => ({
      tensorMap: { ...layout, extents, strideBytes, box, im2col, range: lookUp(buffers, name) },
    });
  }
  const skipped = evaluate(argument.offsetBytes ?? 0, scope);
  const most = evaluate(argument.bytes ?? Infinity, scope);
  return (buffers) => {
    const { buffer, offset, bytes } = lookUp(buffers, argument.buffer);
    return { range: { buffer, offset: offset + skipped, bytes: Math.min(most, bytes - skipped) } };
  };
}

function lookUp(buffers: Buffers, name: string): BufferRange {
  const range = buffers[name];
  if (range) return range;
  const given = Object.keys(buffers).join(", ");
  throw new Error(`a launch needs the buffer "${name}", which is not among ${given}`);
}

function evaluate(size: Size, scope: Scope): number {
  return typeof size === "number" ? size : Number(evaluateExpression(size, scope));
}

function evaluateAll(sizes: Triple<Size>, scope: Scope): Triple;
function evaluateAll(sizes: readonly Size[], scope: Scope): readonly number[];
function evaluateAll(sizes: readonly Size[], scope: Scope): readonly number[] {
  return sizes.map((size) => evaluate(size, scope));
}
