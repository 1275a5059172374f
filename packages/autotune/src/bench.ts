import type { Ceilings } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, guardFor, resolveKernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { schemasOf } from "@kernelpick/problem-key";
import { type Selector, type SelectorKernel, selectGuarded, type Via } from "@kernelpick/selector";
import { familyOf } from "./family-of.js";
import { floorMicros } from "./measure/ceilings.js";
import { timingModeOn } from "./measure/timing-mode.js";
import { randomId } from "./random-id.js";
import { refusalOn } from "./refusal.js";
import { vendorPeerFor } from "./runner/peer.js";
import type { Entrant, Runner, VendorKernel } from "./runner/runner.js";
import { finiteMedian } from "./standings.js";

/** What to measure, and against what. */
export interface BenchOptions {
  /** The problems. */
  readonly problems: readonly Problem[];
  /** Chooses each problem's kernel. Where it has none, the untuned choice runs. */
  readonly selector: Selector;
  /** Runs the kernels. */
  readonly runner: Runner;
  /** What is measured in turns with ours: a library's first choice, such as `cublas`, or `untuned`. */
  readonly against?: string;
  /** Also times the other algorithms that the library proposes, for each row's `peerBestMicros`. */
  readonly everyAlgorithm?: boolean;
  /** Whether operands are rotated past the memory cache (the default) or left in it. */
  readonly cache?: "cold" | "warm";
  /** On a GPU, puts a small foreign kernel before each timed call, the peer's too, and subtracts its time. */
  readonly between?: boolean;
  /** The families that the runner knows; the built-in ones by default. */
  readonly families?: readonly Family[];
  /** Called as each row is finished. */
  readonly onRow?: (row: BenchRow) => void;
}

/** One problem's measurements. A time is null unless its result was verified. */
export interface BenchRow {
  /** The problem's canonical text. */
  readonly key: string;
  /** The name of the kernel that ran. */
  readonly kernel: string;
  /** How the selector reached it. */
  readonly via: Via;
  /** The median time of one call. */
  readonly micros: number | null;
  /** The peer's, on the same operands. */
  readonly peerMicros: number | null;
  /** With `everyAlgorithm`, the time of the fastest one that the library proposed. */
  readonly peerBestMicros?: number;
  /** The least time that the device's arithmetic and memory allow. */
  readonly floorMicros: number;
  /** Relative L2 error against the float64 reference. */
  readonly relativeError: number | null;
  /** The peer's. */
  readonly peerRelativeError: number | null;
  /** Why our kernel has no time. */
  readonly failure?: string;
}

/** A selector's kernels beside a peer's. */
export interface Benchmark {
  /** The peer's library with its version, or `untuned`; null if it ran on no problem. */
  readonly peer: string | null;
  /** Whether a foreign kernel ran between the timed calls. */
  readonly between: boolean;
  /** What the floors come from. */
  readonly ceilings: Ceilings;
  /** In the order given. */
  readonly rows: readonly BenchRow[];
  /** The problems that no kernel supports, or that do not fit the device. */
  readonly unsupported: readonly { readonly key: string; readonly reason: string }[];
}

const untuned = "untuned";
/** Only a kernel that hangs takes this many times its floor, and this much more. */
const hang = { floors: 2000, graceSeconds: 30 };

/**
 * Verifies and times the kernel that a selector picks for each problem, in turns with a peer.
 *
 * @param options - The problems, the selector, the runner, and the peer to race against.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { bench } from "@kernelpick/autotune";
 * import { startRunner } from "@kernelpick/autotune/node";
 * import { gemm } from "@kernelpick/problem-key";
 * import { parseSelector } from "@kernelpick/selector";
 *
 * const runner = await startRunner({ backend: "wasm" });
 * const { rows } = await bench({
 *   problems: [gemm({ m: 100, n: 40, k: 64 })],
 *   selector: parseSelector(readFileSync("kernelpick-out/selector.json", "utf8")),
 *   runner,
 *   against: "untuned",
 * });
 * runner.close();
 * console.log(rows[0].kernel, rows[0].micros, rows[0].peerMicros);
 * ```
 */
export async function bench(options: BenchOptions): Promise<Benchmark> {
  const { runner, selector, against, families = builtInFamilies } = options;
  const { device } = runner;
  const mode = timingModeOn(device, options);
  const schemas = schemasOf(families);
  const ceilings = await runner.ceilings();
  const unsupported: { key: string; reason: string }[] = [];
  const picks: (Pick<BenchRow, "key" | "via"> & { problem: Problem; entrant: Entrant })[] = [];
  for (const problem of options.problems) {
    const key = schemas.format(problem);
    const reason = refusalOn(device, problem, families);
    if (reason) unsupported.push({ key, reason });
    else picks.push({ key, problem, ...(await pick(problem, selector, runner, families)) });
  }
  await Promise.all(picks.map(({ entrant }) => runner.compile(entrant)));

  const rows: BenchRow[] = [];
  let peer: string | null = null;
  for (const { key, problem, entrant, via } of picks) {
    const family = familyOf(problem, families);
    const floor = floorMicros(family.work(problem), problem.type, device, ceilings);
    const offered = against ? await rivalsOn(problem, against, runner, family) : [];
    const rivals = options.everyAlgorithm ? offered : offered.slice(0, 1);
    const [rival] = rivals;
    if (rival) peer ??= "library" in rival ? rival.library : untuned;
    // One kernel has one time, so a selector that keeps the untuned choice neither gains nor loses.
    const isOurs = against === untuned && rival?.name === entrant.name;
    const outcomes = await runner.measure({
      id: randomId(),
      problem,
      key,
      entrants: isOurs ? [entrant] : [entrant, ...rivals],
      ...mode,
      stage: "final",
      limitSeconds: hang.graceSeconds + (hang.floors * floor) / 1e6,
    });
    const [ours, theirs] = [outcomes[0], outcomes[isOurs ? 0 : 1]];
    const peerTimes = outcomes.slice(1).flatMap((outcome) => finiteMedian(outcome) ?? []);
    const row: BenchRow = {
      key,
      kernel: entrant.name,
      via,
      micros: finiteMedian(ours),
      peerMicros: finiteMedian(theirs),
      ...(options.everyAlgorithm &&
        peerTimes.length > 0 && { peerBestMicros: Math.min(...peerTimes) }),
      floorMicros: floor,
      relativeError: ours?.status === "measured" ? ours.relativeError : null,
      peerRelativeError: theirs?.status === "measured" ? theirs.relativeError : null,
      ...(ours && ours.status !== "measured" && { failure: `${ours.status}: ${ours.reason}` }),
    };
    rows.push(row);
    options.onRow?.(row);
  }
  return { peer, between: mode.between, ceilings, rows, unsupported };
}

/** The peer's ways to solve a problem, its first choice first. */
async function rivalsOn(
  problem: Problem,
  against: string,
  runner: Runner,
  family: Family,
): Promise<Entrant[]> {
  if (against === untuned) {
    const [choice] = family.defaults(problem, runner.device);
    return choice ? [resolveKernel(family, choice)] : [];
  }
  const algorithms = await runner.vendorKernels(against, problem);
  return algorithms.map((algorithm) => ({ ...algorithm, forComparison: true }));
}

async function pick(
  problem: Problem,
  selector: Selector,
  runner: Runner,
  families: readonly Family[],
): Promise<{ entrant: Entrant; via: Via }> {
  const { device } = runner;
  const family = familyOf(problem, families);
  const peer = selector.kernels.some(({ vendor }) => vendor) && vendorPeerFor(device, problem.op);
  const offered = peer ? await runner.vendorKernels(peer, problem) : [];
  const vendors = ({ name }: SelectorKernel): VendorKernel | undefined => {
    // A leaf names the library alone, whose own choice is then judged as a peer's is.
    const own = offered[0]?.name.startsWith(`${name}:`) && { ...offered[0], forComparison: true };
    return own || offered.find((kernel) => kernel.name === name);
  };
  const runsHere = (kernel: SelectorKernel): boolean =>
    family.variants.some((of) => of.name === kernel.variant && of.language === device.language);
  const accept = (kernel: SelectorKernel): boolean => runsHere(kernel) || Boolean(vendors(kernel));

  const guard = guardFor(family, problem, device, (choice) => resolveKernel(family, choice));
  const { kernel, via } = selectGuarded(selector, problem, guard, { device, accept });
  const { variant = "", parameters = {} } = kernel ?? family.defaults(problem, device)[0] ?? {};
  return {
    entrant: (kernel && vendors(kernel)) ?? resolveKernel(family, { variant, parameters }),
    via,
  };
}
