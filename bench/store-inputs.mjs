// Seeded problems and trials for the store's benchmark and soak.
import { createHash } from "node:crypto";
import { formatProblem, gemm } from "../packages/problem-key/dist/index.js";

const digest = (text) => createHash("sha256").update(text).digest();

/** A GEMM with log-uniform sizes, half of them multiples of 8. */
export function problemAt(seed, { mixed = true } = {}) {
  const bytes = digest(`problem ${seed}`);
  const size = (axis) => {
    const value = 2 ** (14 * (bytes.readUInt32LE(4 * axis) / 2 ** 32));
    return bytes[12 + axis] % 2 ? Math.ceil(value) : 8 * Math.ceil(value / 8);
  };
  const pick = (place, choices) => choices[mixed ? bytes[place] % choices.length : 0];
  return gemm({
    m: size(0),
    n: size(1),
    k: size(2),
    batch: pick(16, [1, 1, 1, 8, 32]),
    type: pick(17, ["f32", "f16", "bf16"]),
    transA: pick(18, ["N", "T"]),
    transB: pick(19, ["N", "T"]),
  });
}

export const devices = ["A", "B", "C", "D"].map((name) => ({
  backend: "cuda",
  name: `Simulated ${name}`,
  vendor: "nvidia",
  architecture: "sm_90",
  driver: "12.8",
  compiler: "nvrtc 12.8",
  details: { features: ["cp.async", "mma"], computeUnits: 132, limits: { threadsPerGroup: 1024 } },
}));

/** A trial that follows from its seed, so that a reader can check every field. */
export function trialAt(seed, problem = formatProblem(problemAt(seed))) {
  const bytes = digest(`trial ${seed}`);
  const [tileM, tileN] = [1 + (bytes[16] % 32), 1 + (bytes[17] % 32)];
  return {
    id: bytes.toString("hex", 0, 16),
    at: new Date(1.7e12 + bytes.readUInt32LE(0)).toISOString(),
    device: devices[bytes[18] % devices.length],
    problem,
    kernel: {
      name: `gemm_tiled_${tileM}x${tileN}`,
      family: "gemm",
      variant: "tiled",
      parameters: { tileM, tileN },
    },
    sourceHash: `${tileM}x${tileN}`.padStart(16, "0"),
    cache: "cold",
    stage: "search",
    outcome: {
      status: "measured",
      samplesMicros: [...bytes.subarray(20, 27)].map((byte) => 10 + byte / 7),
      relativeError: 1e-7,
    },
  };
}
