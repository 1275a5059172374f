import { type KernelSuite, kernelSuite } from "../kernels/kernel-suite.js";
import { copy } from "../peers/copy.js";
import { wasmFfts } from "../peers/wasm-fft.js";
import type { Suite } from "../suite.js";

const pointsPerBatch = 2 ** 25;

function batched(n: number, fields = "", rows = 1): string {
  return `fft:n=${n},rows=${rows},batch=${Math.floor(pointsPerBatch / n / rows)}${fields}`;
}

const smooth = [64, 256, 1024, 2048, 4096, 8192, 100, 360, 400, 1000, 3000, 6561];
const awkward = [127, 1021, 4099, 10007, 65537, 4095, 100000, 16384, 32768, 65536, 2 ** 20];

/** An FFT suite's result also has its target, and each row's speedup and untuned efficiency. */
function fftSuite(target: number | null, suite: Omit<KernelSuite, "budgetSeconds">): Suite {
  return kernelSuite({
    ...suite,
    budgetSeconds: 30,
    targets: [{ atLeast: target ?? undefined }],
    restate: ({ speedup, rows }, tuning) => ({
      trials: tuning?.trials,
      target,
      geomean: speedup?.geomean ?? null,
      rows: rows.map((row) => {
        const { micros, defaultMicros } = tuning?.problems.find(({ key }) => key === row.key) ?? {};
        return {
          ...row,
          peers: row.peers && Object.fromEntries(row.peers.map((peer) => [peer.name, peer.micros])),
          speedup: row.peerMicros && row.micros && row.peerMicros / row.micros,
          untunedEfficiency: micros && defaultMicros ? micros / defaultMicros : null,
        };
      }),
    }),
  });
}

const againstCufft = { backend: "cuda", against: "cufft" } as const;

export const fftSuites: readonly Suite[] = [
  fftSuite(0.95, {
    name: "cuda-fft-smooth",
    ...againstCufft,
    workload: smooth.map((n) => batched(n)),
  }),
  fftSuite(1.25, {
    name: "cuda-fft-awkward",
    ...againstCufft,
    workload: awkward.map((n) => batched(n)),
  }),
  fftSuite(null, {
    name: "cuda-fft-other",
    ...againstCufft,
    workload: [
      ...[8, 17, 262, 2 ** 22].map((n) => batched(n)),
      ...[100, 1024, 1021].map((n) => batched(n, ",kind=r2c")),
      batched(1024, ",type=f64"),
      batched(512, "", 512),
      batched(640, ",kind=r2c", 480),
    ],
  }),
  fftSuite(0.75, {
    name: "webgpu-fft",
    backend: "webgpu",
    workload: smooth.filter((n) => n <= 4096).map((n) => batched(n)),
    against: [copy],
    timing: { rounds: 15 },
  }),
  fftSuite(1.5, {
    name: "wasm-fft",
    backend: "wasm",
    // The peers take one signal at a time, which then stays in the cache.
    workload: [256, 1024, 4096, 16384, 65536].map((n) => `fft:n=${n}`),
    against: wasmFfts,
    // Most samples this short escape the scheduler, so their median holds on a busy machine.
    timing: { cache: "warm", rounds: 201, sampleMicros: 500 },
  }),
];
