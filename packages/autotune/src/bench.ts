import type { Ceilings } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, resolveKernel } from "@kernelpick/kernels";
import { formatProblem, type Problem } from "@kernelpick/problem-key";
import { type Selector, type SelectorKernel, select, type Via } from "@kernelpick/selector";
import { familyOf } from "./family-of.js";
import { floorMicros } from "./measure/ceilings.js";
import { refusalOn } from "./refusal.js";
import { vendorPeerFor } from "./runner/peer.js";
import type { Entrant, Runner, VendorKernel } from "./runner/runner.js";
import { finiteMedian } from "./tune/finals.js";

/** What to measure, and against what. */
export interface BenchOptions {
  /** The problems. */
  readonly problems: readonly Problem[];
  /** Chooses each problem's kernel. Where it has none, the untuned choice runs. */
  readonly selector: Selector;
  /** Runs the kernels. */
  readonly runner: Runner;
  /** The library whose first choice is measured in turns with ours, such as `cublas`. */
  readonly against?: string;
  /** Whether operands are rotated past the memory cache (the default) or left in it. */
  readonly cache?: "cold" | "warm";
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
  /** The peer's library with its version; null if it ran on no problem. */
  readonly peer: string | null;
  /** What the floors come from. */
  readonly ceilings: Ceilings;
  /** In the order given. */
  readonly rows: readonly BenchRow[];
  /** The problems that no kernel supports, or that do not fit the device. */
  readonly unsupported: readonly { readonly key: string; readonly reason: string }[];
}

/** Only a kernel that hangs takes this many times its floor, and this much more. */
const hang = { floors: 2000, graceSeconds: 30 };

/** Verifies and times the kernel that a selector picks for each problem, in turns with a peer. */
export async function bench(options: BenchOptions): Promise<Benchmark> {
  const { runner, selector, against, cache = "cold", families = builtInFamilies } = options;
  const { device } = runner;
  const ceilings = await runner.ceilings();
  const unsupported: { key: string; reason: string }[] = [];
  const picks: (Pick<BenchRow, "key" | "via"> & { problem: Problem; entrant: Entrant })[] = [];
  for (const problem of options.problems) {
    const key = formatProblem(problem);
    const reason = refusalOn(device, problem, families);
    if (reason) unsupported.push({ key, reason });
    else picks.push({ key, problem, ...(await pick(problem, selector, runner, families)) });
  }
  await Promise.all(picks.map(({ entrant }) => runner.compile(entrant)));

  const rows: BenchRow[] = [];
  let peer: string | null = null;
  for (const { key, problem, entrant, via } of picks) {
    const floor = floorMicros(
      familyOf(problem, families).work(problem),
      problem.type,
      device,
      ceilings,
    );
    const [rival] = against ? await runner.vendorKernels(against, problem) : [];
    peer ??= rival?.library ?? null;
    const [ours, theirs] = await runner.measure({
      id: crypto.randomUUID(),
      problem,
      entrants: rival ? [entrant, { ...rival, forComparison: true }] : [entrant],
      cache,
      stage: "final",
      limitSeconds: hang.graceSeconds + (hang.floors * floor) / 1e6,
    });
    const row: BenchRow = {
      key,
      kernel: entrant.name,
      via,
      micros: finiteMedian(ours),
      peerMicros: finiteMedian(theirs),
      floorMicros: floor,
      relativeError: ours?.status === "measured" ? ours.relativeError : null,
      peerRelativeError: theirs?.status === "measured" ? theirs.relativeError : null,
      ...(ours && ours.status !== "measured" && { failure: `${ours.status}: ${ours.reason}` }),
    };
    rows.push(row);
    options.onRow?.(row);
  }
  return { peer, ceilings, rows, unsupported };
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
  const vendors = ({ name }: SelectorKernel): VendorKernel | undefined =>
    offered.find((kernel) => kernel.name === name);
  const runsHere = (kernel: SelectorKernel): boolean =>
    family.variants.some((of) => of.name === kernel.variant && of.language === device.language);
  const accept = (kernel: SelectorKernel): boolean => runsHere(kernel) || Boolean(vendors(kernel));

  const { kernel, via } = select(selector, problem, { device, accept });
  const { variant = "", parameters = {} } = kernel ?? family.defaults(problem, device)[0] ?? {};
  return {
    entrant: (kernel && vendors(kernel)) ?? resolveKernel(family, { variant, parameters }),
    via,
  };
}
