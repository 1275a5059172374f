import { always, and, equal, holds, includes, multipleOf } from "@kernelpick/predicates";
import { gemm } from "@kernelpick/problem-key";

export function seeded(seed: number) {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export const card = {
  name: "Card 9",
  backend: "cuda",
  vendor: "acme",
  architecture: "a9",
  computeUnits: 48,
  features: ["mma"],
  limits: { groupsY: 65535 },
};

/** Tiled kernels that compile in their layout, and one that runs anything slowly. */
export function simulatedKernels(tiles = [16, 32, 64, 128], splits = [1, 8]) {
  const tiled = ["N", "T"].flatMap((transA) =>
    tiles.flatMap((tileM) =>
      tiles.flatMap((tileN) =>
        splits.flatMap((split) =>
          [1, 4].map((vector) => ({
            name: `tiled_${transA}_${tileM}x${tileN}_s${split}_v${vector}`,
            family: "gemm",
            variant: "tiled",
            parameters: { tileM, tileN, split, vector, transA },
            predicate: and(
              equal("transA", transA),
              equal("type", "f32"),
              vector > 1 ? and(multipleOf("lda", 4), includes("device.features", "mma")) : always,
            ),
          })),
        ),
      ),
    ),
  );
  return [...tiled, { name: "plain", family: "gemm", variant: "plain", predicate: always }];
}

/** A cost with the usual trade-offs: big tiles reuse more, and small ones fill the device. */
export function simulatedMicros({ parameters }, { m, n, k }) {
  if (!parameters) return 5 + (m * n * k) / 2e5;
  const { tileM, tileN, split, vector } = parameters;
  const waves = Math.ceil((Math.ceil(m / tileM) * Math.ceil(n / tileN) * split) / 48);
  const perStep = (tileM * tileN + (40 * (tileM + tileN)) / Math.sqrt(vector)) / 1e5;
  return 3 + waves * Math.ceil(k / split) * perStep + (split > 1 ? 2 + (m * n * split) / 2e5 : 0);
}

export function randomProblem(random: () => number, most = 4096) {
  const size = () => {
    const value = Math.ceil(most ** random());
    return random() < 0.7 ? Math.ceil(value / 8) * 8 : value;
  };
  return gemm({ m: size(), n: size(), k: size(), transA: random() < 0.5 ? "N" : "T" });
}

export function runnable(kernels, problem, device = card) {
  return kernels.filter(({ predicate }) => holds(predicate, { ...problem, device }));
}

/** Timings as a search leaves them: the best few of each problem, and a share of the others. */
export function simulatedTable({ rowCount, share = 0.5, seed = 1, draw = randomProblem }) {
  const random = seeded(seed);
  const kernels = simulatedKernels();
  const rows = Array.from({ length: rowCount }, () => {
    const problem = draw(random);
    const times = runnable(kernels, problem)
      .map((kernel) => [kernel.name, simulatedMicros(kernel, problem) * (1 + 0.02 * random())])
      .sort((a, b) => a[1] - b[1]);
    const micros = Object.fromEntries(times.filter((_, at) => at < 3 || random() < share));
    return { problem, weight: 1, micros, winner: times[0][0] };
  });
  return {
    device: card,
    op: "gemm",
    sizes: ["m", "n", "k", "batch"],
    kernels,
    lastResorts: ["plain"],
    rows,
  };
}
