/** The suites that tune some problems from an empty store, and race the winners against peers. */
import type { Benchmark, BenchRow, Runner, Tuning } from "@kernelpick/autotune";
import { startRunner } from "@kernelpick/autotune/node";
import type { Backend, Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { type KernelChoice, resolveKernel } from "@kernelpick/kernels";
import { builtInSchemas, type Problem } from "@kernelpick/problem-key";
import { failuresOf, formatRow, speedupFigures, summarise, type Target } from "../comparison.js";
import { joinNeeds, type Settings, type Suite } from "../suite.js";
import { besideBusyProcesses } from "./busy.js";
import { benchWith, type FurtherRace } from "./further-races.js";
import { openDevice } from "./open-device.js";
import type { OpenPeer, Peer } from "./peer.js";
import { type Entry, type RaceTimes, runRace, type Timing } from "./race.js";
import { type Tuned, tuneAfresh } from "./tune-afresh.js";
import { type Cases, casesOf, familyOf, filesOf, type Shapes, untunedKernel } from "./workload.js";

export type KernelRow = BenchRow & Omit<RaceTimes, keyof BenchRow>;

/** The format of `kernelpick bench --json`, with a few more fields. */
export interface KernelResult extends Omit<Benchmark, "rows"> {
  readonly device: DeviceInfo;
  readonly cache: "cold" | "warm";
  readonly tuningSeconds: number;
  readonly speedup: ReturnType<typeof summarise>;
  readonly rows: readonly KernelRow[];
  readonly otherRows?: readonly KernelRow[];
}

export interface KernelSuite extends Shapes {
  readonly name: string;
  readonly backend: Backend;
  readonly budgetSeconds: number;
  /** Lets the vendor's algorithms compete in tuning. */
  readonly vendor?: boolean;
  /** What `kernelpick bench --against` takes, or peers, of which the fastest counts in each row. */
  readonly against: string | readonly Peer[];
  /** Against a vendor's library, times every algorithm that it proposes, and not just the first. */
  readonly everyAlgorithm?: boolean;
  /** Times a device copy of the same bytes too, as each row's `copyMicros`. */
  readonly withCopy?: boolean;
  readonly further?: readonly FurtherRace[];
  /** How many other processes keep a core busy while it tunes. */
  readonly busyProcesses?: number;
  readonly timing?: Timing;
  readonly targets?: readonly Target<KernelRow>[];
  /** Measures further fields of each row. */
  extendRow?(entry: Entry): Promise<object>;
  /** Puts the result into a format of the suite's own. */
  restate?(result: KernelResult, tuning: Tuning | undefined): object;
}

const bestAlgorithm: Target<KernelRow> = {
  name: "against the library's best of eight",
  against: ({ peerBestMicros }) => peerBestMicros,
};

export function kernelSuite(suite: KernelSuite): Suite<KernelResult> {
  const { name, further = [] } = suite;
  const targets = [...(suite.targets ?? []), ...further.map(({ target }) => target)];
  const targetsFor = (rows: readonly KernelRow[]): readonly Target<KernelRow>[] =>
    rows.some(({ peerBestMicros }) => peerBestMicros) ? [bestAlgorithm, ...targets] : targets;
  return {
    name,
    needs: joinNeeds([{ data: filesOf(suite) }, ...peersOf(suite).map(({ needs }) => needs)]),
    measure: (settings) => measure(withSettings(suite, settings), settings),
    figures: ({ rows }) => (suite.against.length > 0 ? speedupFigures(rows, targetsFor(rows)) : []),
    failures: ({ rows, otherRows = [], unsupported }) => [
      ...failuresOf([...rows, ...otherRows]),
      ...unsupported.map(({ key, reason }) => `${key}: ${reason}`),
    ],
  };
}

function peersOf({ against }: KernelSuite): readonly Peer[] {
  return typeof against === "string" ? [] : against;
}

function withSettings(suite: KernelSuite, settings: Settings): KernelSuite {
  const { backend = suite.backend, between = suite.timing?.between, smoke } = settings;
  const { budgetSeconds = smoke ? 0 : suite.budgetSeconds } = settings;
  const timing = { ...suite.timing, between, ...(smoke && { rounds: 1 }) };
  return { ...suite, backend, budgetSeconds, timing };
}

async function measure(suite: KernelSuite, settings: Settings): Promise<KernelResult> {
  const cases = await casesOf(suite, settings);
  const isRaced = peersOf(suite).length > 0 || suite.withCopy || suite.extendRow;
  const [runner, device] = await Promise.all([
    startRunner({ backend: suite.backend }),
    isRaced ? openDevice(suite.backend) : undefined,
  ]);
  const opening = openPeers(suite, cases.timed);
  // Peers load while a GPU is tuned, but would disturb the tuning of a processor.
  if (suite.backend === "wasm") await opening;
  const [peers, { tuned, benchmark }] = await Promise.all([
    opening,
    tuneAndBench(suite, cases, runner).finally(() => runner.close()),
  ]);

  const rows: KernelRow[] = [];
  for (const row of benchmark.rows) {
    const problem = cases.timed.find((of) => builtInSchemas.format(of) === row.key) as Problem;
    const raced =
      device && !row.failure && (await raceRow(suite, peers, entryOf(device, problem, row, tuned)));
    rows.push({ ...row, ...raced });
    console.log(formatRow({ ...row, ...raced }));
  }
  for (const peer of peers) peer.close?.();
  device?.dispose();

  const main = rows.filter(({ key }) => !cases.otherKeys.has(key));
  const result: KernelResult = {
    device: runner.device,
    cache: suite.timing?.cache ?? "cold",
    tuningSeconds: tuned.tuningSeconds,
    speedup: summarise(main),
    ...benchmark,
    peer: benchmark.peer ?? describePeers(rows),
    rows: main,
    ...(suite.others && { otherRows: rows.filter((row) => !main.includes(row)) }),
  };
  return { ...result, ...suite.restate?.(result, tuned.tuning) };
}

async function tuneAndBench(
  suite: KernelSuite,
  { tuned: { entries, ranges }, timed, families }: Cases,
  runner: Runner,
): Promise<{ tuned: Tuned; benchmark: Benchmark }> {
  const { name, budgetSeconds, vendor, against, everyAlgorithm } = suite;
  const { cache, between } = suite.timing ?? {};
  const tuned = await besideBusyProcesses(suite.busyProcesses ?? 0, () =>
    tuneAfresh(name, {
      ...{ problems: entries, ranges, runners: [runner], budgetSeconds, vendor, cache, between },
      families,
    }),
  );
  const benchmark = await benchWith(
    {
      ...{ problems: timed, selector: tuned.selector, runner, cache, between, everyAlgorithm },
      against: typeof against === "string" ? against : undefined,
    },
    suite.further,
  );
  if (typeof against === "string" && !benchmark.peer) {
    throw new Error(`${against} does not load, or takes none of these problems`);
  }
  return { tuned, benchmark };
}

/** One after another, since some change the globals while they load. */
async function openPeers(suite: KernelSuite, problems: readonly Problem[]): Promise<OpenPeer[]> {
  const opened: OpenPeer[] = [];
  for (const peer of peersOf(suite)) opened.push(await peer.open(problems));
  return opened;
}

function entryOf(device: Device, problem: Problem, row: BenchRow, { selector }: Tuned): Entry {
  const family = familyOf(problem);
  const listed = selector.kernels.find(({ name }) => name === row.kernel);
  const kernel = listed
    ? resolveKernel(family, listed as KernelChoice)
    : untunedKernel(problem, device.info);
  if (kernel.name !== row.kernel) throw new Error(`${row.kernel} cannot be made again`);
  return { device, family, problem, kernel };
}

/** Times a row again in this process, where the peers that a runner does not know can join in. */
async function raceRow(
  { withCopy, timing = {}, extendRow }: KernelSuite,
  peers: readonly OpenPeer[],
  entry: Entry,
): Promise<Partial<KernelRow>> {
  try {
    return {
      ...(await runRace(entry, { peers, withCopy }, timing)),
      ...(await extendRow?.(entry)),
    };
  } catch (error) {
    return { failure: (error as Error).message };
  }
}

function describePeers(rows: readonly KernelRow[]): string | null {
  const names = [...new Set(rows.flatMap(({ peers = [] }) => peers.map(({ name }) => name)))];
  return names.length > 1 ? `the fastest of ${names.join(", ")}` : (names[0] ?? null);
}
