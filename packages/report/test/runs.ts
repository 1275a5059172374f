import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { always, equal } from "@kernelpick/predicates";
import type { ProblemResult, Run } from "@kernelpick/report";
import { createSelector } from "@kernelpick/selector";

export function problemOf(key: string, changes: Partial<ProblemResult> = {}): ProblemResult {
  const times = { micros: 10, defaultMicros: 20, peerMicros: null, floorMicros: 5 };
  return {
    key,
    count: 1,
    status: "tuned",
    kernel: "gemm.tiled:tileM=64",
    ...times,
    flops: 5e6,
    bytes: 1e5,
    ...changes,
  };
}

export function runOf(problems: ProblemResult[], changes: Partial<Run> = {}): Run {
  return {
    device: { backend: "cuda", name: "Card" },
    ceilings: { flopsPerMicro: 1e6, bytesPerMicro: 1e5, launchMicros: 1 },
    cache: "cold",
    partial: false,
    trials: { measured: 3, reused: 0, failed: 0 },
    failures: [],
    problems,
    unsupported: [],
    heldOutEfficiency: 0.97,
    heldOutShapes: 12,
    portfolio: [
      { kernels: 1, efficiency: 0.8 },
      { kernels: 2, efficiency: 0.995 },
      { kernels: 3, efficiency: 1 },
    ],
    ...changes,
  };
}

export function trialOf(
  problem: string,
  tileM: number,
  micros: number,
  stage: Trial["stage"] = "search",
): Trial {
  return {
    id: `${problem} ${tileM} ${stage}`,
    at: "2030-01-01T00:00:00.000Z",
    device: {
      backend: "cuda",
      name: "Card",
      vendor: "",
      architecture: "",
      driver: "",
      compiler: "",
    },
    problem,
    kernel: {
      name: `gemm.tiled:tileM=${tileM}`,
      family: "gemm",
      variant: "tiled",
      parameters: { tileM },
    },
    sourceHash: "0",
    cache: "cold",
    stage,
    outcome: { status: "measured", samplesMicros: [micros], relativeError: 0 },
  };
}

/** m ≤ 100 takes the first kernel. Above that, a multiple of 8 takes the third unless n is 1. */
export function selectorOf(variants: string[], label = "tree") {
  const splits = [
    { feature: 0, threshold: 100, atMost: -1, above: 1 },
    { feature: 1, threshold: 0.5, atMost: -2, above: -3 },
  ];
  const library = {
    kind: "tree",
    features: ["m", "m % 8 == 0"],
    splits,
    leaves: [[0], [1, 0], [1, 2]],
  } as const;
  const lastResorts = {
    kind: "rows",
    rows: [0, 1].map((kernel) => ({
      predicate: always,
      library: { kind: "fallback", kernels: [kernel] } as const,
    })),
  } as const;
  return createSelector({
    kernels: variants.map((variant, position) => ({
      name: `gemm.${variant}`,
      family: "gemm",
      variant,
      predicate: position === 1 ? equal("n", 1) : always,
    })),
    library: {
      kind: "rows",
      rows: [
        { label, predicate: always, library },
        { label: "last resorts", predicate: always, library: lastResorts },
      ],
    },
  });
}

/** What a reader sees, without tags. */
export function textOf(html: string) {
  return html
    .replace(/<(style|script)>.*?<\/\1>/gs, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, " ");
}
