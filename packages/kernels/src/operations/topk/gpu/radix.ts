import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, satisfies } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode, Launch } from "../../../kernel.js";
import { stageMicros } from "../../../machine/stage.js";
import { countLines } from "../operands.js";
import type { Dialect, Layout } from "./dialect.js";
import { bytesAlongLines, sortInstructions } from "./estimate.js";
import { commonDerived, fits, type LaunchOptions, launchOf, layoutOf } from "./launching.js";
import { radixModule, radixShape } from "./radix-source.js";

type Slicing = {
  /** Lines are sliced until each compute unit has about this many groups. */
  readonly fill: number;
};

type Parameters = Layout & Slicing;

const { threads, items, digitBits, runLength } = radixShape;
const tile = threads * items;
const sortBytes = 2 * 8 * runLength;
/** With a smaller k, the sieve reads the input once where this reads it three times. */
const leastK = 256;

/** A line that is short, or of which most is wanted, is sorted whole. */
const shortlist = `(n if n <= max(${runLength}, 1.25 * k) else k + floor(k / 32) + 16)`;
const listBytes = `16 * rows * inner * ${shortlist} * (n > ${runLength})`;
const histogramBytes = `${4 * 2 ** digitBits} * rows * inner * (${shortlist} < n)`;

/** The digits of the key, and then those of the tag that a line is long enough to have. */
const digits = [
  ...[32 - digitBits, 32 - 2 * digitBits, 0].map((shift) => ({ byTag: 0, shift })),
  ...[2 * digitBits, digitBits, 0].map((shift) => ({ byTag: 1, shift })),
];

function emit(parameters: Parameters, dialect: Dialect): KernelCode {
  const module = radixModule(parameters);
  const launch = (
    entry: string,
    groupsPerLine: string,
    { sizes, ...options }: Omit<LaunchOptions, "groups">,
  ): Launch =>
    launchOf(module, entry, {
      groups: `lines * ${groupsPerLine}`,
      sizes: { groupsPerLine, byTag: 0, shift: 0, round: 0, ...sizes },
      ...options,
    });
  const selection = digits.flatMap((sizes) => {
    const when = `shortlist < n${sizes.byTag ? ` and n > ${2 ** sizes.shift}` : ""}`;
    return [
      launch("countDigits", "slices", { sizes, when }),
      launch("narrowWindows", "1", { sizes, when }),
    ];
  });
  const slicesToFill = `max(1, floor(${parameters.fill} * device.computeUnits / max(1, lines)))`;
  return {
    source: dialect.write(module),
    derived: {
      ...commonDerived,
      shortlist,
      sliceLength: `${tile} * max(1, ceil(n / ${tile} / ${slicesToFill}))`,
      slices: "ceil(n / sliceLength)",
      runs: `max(1, ceil(shortlist / ${runLength}))`,
    },
    scratch: [
      { name: "histograms", bytes: `max(256, ${histogramBytes})`, zeroed: true },
      { name: "windows", bytes: "max(256, 24 * lines * (shortlist < n))" },
      { name: "gathered", bytes: "max(256, 4 * lines * (shortlist < n))" },
      { name: "lists", bytes: `max(256, ${listBytes})` },
    ],
    launches: [
      ...selection,
      launch("gatherEntries", "slices", { when: "shortlist < n" }),
      launch("sortRuns", "runs", { sharedBytes: sortBytes }),
      launch("mergeRuns", `ceil(shortlist / ${threads})`, {
        sizes: { round: "round" },
        repeat: { index: "round", count: "ceil(log2(runs))" },
      }),
    ],
  };
}

function estimateMicros({ fill }: Parameters, problem: TopkProblem, device: DeviceInfo): number {
  const { n, k } = problem;
  const lines = countLines(problem);
  const isWhole = n <= Math.max(runLength, 1.25 * k);
  const length = isWhole ? n : k;
  const runs = Math.max(1, Math.ceil(length / runLength));
  const micros = (groups: number, bytes: number, instructions: number, waits: number): number =>
    stageMicros({ groups: lines * groups, threads, bytes, instructions, waits }, device);

  const tiles = Math.ceil(n / tile / Math.max(1, Math.floor((fill * device.computeUnits) / lines)));
  const reading = micros(Math.ceil(n / tile / tiles), bytesAlongLines(problem), 260 * tiles, tiles);
  const selection = 3 * reading + 8 * micros(1, 0, 50, 1);
  const sorting = micros(runs, 0, sortInstructions(Math.min(length, runLength), threads), 2);
  const merging = micros(Math.ceil(length / threads), 16 * lines * length, 160, 4);
  return (isWhole ? 0 : selection) + sorting + Math.ceil(Math.log2(runs)) * merging;
}

/** Radix selection by the whole device, and a merge sort. It suits a large k, up to n. */
export function radix(dialect: Dialect): DefinedVariant<TopkProblem> {
  return defineVariant<TopkProblem, Layout, Slicing>({
    name: `${dialect.language}-radix`,
    language: dialect.language,
    tuned: ["fill"],
    specialise: layoutOf,
    tunedSpace: ({ n, k }) =>
      k < Math.min(leastK, n / 4) ? undefined : { parameters: { fill: [2, 4, 8] } },
    guesses: () => [{ fill: 4 }],
    predicate: (parameters) =>
      and(
        fits(parameters, threads, sortBytes),
        satisfies(`max(${listBytes}, ${histogramBytes}) <= device.limits.bindingBytes`),
      ),
    emit: (parameters) => emit(parameters, dialect),
    estimateMicros,
  });
}
