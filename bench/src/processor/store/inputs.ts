/** Seeded problems and trials. */
import { createHash } from "node:crypto";
import type { DeviceIdentity, Trial } from "@kernelpick/kernel-cache-nearest";
import { formatProblem, gemm, type Problem } from "@kernelpick/problem-key";

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** A GEMM with log-uniform sizes, half of them multiples of 8. `mixed` varies its types and layout. */
export function problemAt(seed: number | string, mixed = true): Problem {
  const bytes = digest(`problem ${seed}`);
  const size = (axis: number): number => {
    const value = 2 ** (14 * (bytes.readUInt32LE(4 * axis) / 2 ** 32));
    return bytes.readUInt8(12 + axis) % 2 ? Math.ceil(value) : 8 * Math.ceil(value / 8);
  };
  const pick = <Choice>(place: number, choices: Choice[]): Choice =>
    choices[mixed ? bytes.readUInt8(place) % choices.length : 0] as Choice;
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

/** One of four. */
export function deviceAt(seed: number): DeviceIdentity {
  return {
    backend: "cuda",
    name: `Simulated ${"ABCD"[seed % 4]}`,
    vendor: "nvidia",
    architecture: "sm_90",
    driver: "12.8",
    compiler: "nvrtc 12.8",
    details: {
      features: ["cp.async", "mma"],
      computeUnits: 132,
      limits: { threadsPerGroup: 1024 },
    },
  };
}

/** A trial that follows from its seed, so that a reader can check every field. */
export function trialAt(
  seed: number | string,
  problem: string = formatProblem(problemAt(seed)),
): Trial {
  const bytes = digest(`trial ${seed}`);
  const [tileM, tileN] = [1 + (bytes.readUInt8(16) % 32), 1 + (bytes.readUInt8(17) % 32)];
  return {
    id: bytes.toString("hex", 0, 16),
    at: new Date(1.7e12 + bytes.readUInt32LE(0)).toISOString(),
    device: deviceAt(bytes.readUInt8(18)),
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
      samplesMicros: Array.from(bytes.subarray(20, 27), (byte) => 10 + byte / 7),
      relativeError: 1e-7,
    },
  };
}
