/** The CUDA kernel that holds a row in the registers of a warp, a block or a cluster. */
import { code } from "../../source-text.js";
import { storageBytes } from "../../storage.js";
import { clusterExchange } from "../../toolkit/cuda/cluster.js";
import { narrowPair } from "../../toolkit/cuda/elements.js";
import { constants, entryPoint, type ParameterLines } from "../../toolkit/cuda/entry-point.js";
import { prelude } from "../../toolkit/cuda/prelude.js";
import { cudaText } from "../../toolkit/portable/dialects/cuda.js";
import { Value } from "../../toolkit/portable/value.js";
import type { RowFormulas, Scope } from "./row-operation.js";
import type { Signature } from "./signature.js";
import { resultOf } from "./statements.js";

export type RegisterTiling = Signature & {
  readonly overlap: boolean;
  /** The threads of a block that share a row, and the vectors that each holds. */
  readonly team: number;
  readonly loads: number;
  /** The blocks of a cluster that share a row. */
  readonly blocks: number;
  /** Whether the scale and bias are loaded with the row, which saves a wait and takes registers. */
  readonly prefetch: boolean;
};

export function threadsOf({ team }: Pick<RegisterTiling, "team">): number {
  return Math.max(team, 128);
}

const float = (name: string): Value => new Value("f32", 1, { kind: "name", name });

const scope: Scope = {
  exp: (x) => float(`fastExp(${cudaText(x)})`),
  log: (x) => float(`logf(${cudaText(x)})`),
  field: float,
};

const fastExp = code`
  __device__ float fastExp(float x) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * 1.44269504f));
    return power;
  }`;

const acrossTeam = code`
  struct Add { __device__ float operator()(float a, float b) const { return a + b; } };
  struct Max { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };

  template <int LANES, class Combine>
  __device__ float acrossLanes(float value, Combine combine) {
    #pragma unroll
    for (int mask = LANES / 2; mask > 0; mask /= 2) value = combine(value, __shfl_xor_sync(~0u, value, mask));
    return value;
  }

  // Gives every thread of a team the combination of their values. Each ROUND has its own memory.
  template <int ROUND, class Combine>
  __device__ float acrossTeam(float value, Combine combine) {
    constexpr int WARPS = TEAM / 32;
    if constexpr (WARPS <= 1) {
      return acrossLanes<TEAM>(value, combine);
    } else {
      __shared__ float warps[THREADS / 32];
      value = acrossLanes<32>(value, combine);
      if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
      __syncthreads();
      return acrossLanes<WARPS>(warps[threadIdx.x / TEAM * WARPS + threadIdx.x % WARPS], combine);
    }
  }`;

function storeVector({ type, vector }: RegisterTiling): string {
  const inPairs = storageBytes[type] === 2 && vector > 1;
  const [element, count, value] = inPairs
    ? ["unsigned", "VECTOR / 2", "narrowPair(values[2 * i], values[2 * i + 1])"]
    : ["Output", "VECTOR", "narrow(values[i])"];
  return code`
    ${inPairs && narrowPair(type)}

    __device__ void store(Output* to, const float (&values)[VECTOR]) {
      Vector<${element}, ${count}> packed;
      #pragma unroll
      for (int i = 0; i < ${count}; i++) packed.elements[i] = ${value};
      *reinterpret_cast<decltype(packed)*>(to) = packed;
    }`;
}

/** Runs statements for each vector that the thread holds, which starts at `column`. */
function forEachLoad(body: string): string {
  return code`
    #pragma unroll
    for (int load = 0; load < LOADS; load++) {
      const int column = first + load * TEAM * VECTOR;
      if (column >= end) continue;
      ${body}
    }`;
}

function forEachElement(statement: string): string {
  return `#pragma unroll\nfor (int i = 0; i < VECTOR; i++) ${statement}`;
}

function loadRow(tiling: RegisterTiling, weights: readonly string[]): string {
  const { residual, prefetch, sum } = tiling;
  const matrices = residual ? ["input", "residual"] : ["input"];
  const early = prefetch ? weights : [];
  const element = residual
    ? "widen(narrow(inputs[load][i] + residuals[load][i]))"
    : "inputs[load][i]";
  return code`
    Packet<VECTOR> ${[...matrices, ...early].map((name) => `${plural(name)}[LOADS]`).join(", ")};
    ${forEachLoad(code`
      ${matrices.map((name) => `${plural(name)}[load] = packetAt(${name} + start + column);`)}
      ${early.map((name) => `${plural(name)}[load] = packetAt(${name} + column);`)}`)}
    float values[LOADS][VECTOR];
    ${forEachLoad(code`
      ${forEachElement(`values[load][i] = ${element};`)}
      ${sum && "store(sum + start + column, values[load]);"}`)}`;
}

function plural(name: string): string {
  return name === "bias" ? "biases" : `${name}s`;
}

function deviationOf({ centre }: RowFormulas): Value {
  const value = float("values[load][i]");
  return centre === "zero" ? value : value.minus(float("centre"));
}

const centres = {
  maximum: { start: "-3.40282347e38f", combine: "Max" },
  mean: { start: "0", combine: "Add" },
  zero: undefined,
};

function statistics(formulas: RowFormulas): string {
  const centre = centres[formulas.centre];
  const divisor = formulas.centre === "mean" && " / max(end - offset, 1)";
  return code`
    ${
      centre &&
      code`
        float centre = ${centre.start};
        ${forEachLoad(forEachElement(`centre = ${centre.combine}()(centre, values[load][i]);`))}
        centre = acrossTeam<0>(centre, ${centre.combine}())${divisor};`
    }
    float spread = 0;
    ${forEachLoad(forEachElement(`spread += ${cudaText(formulas.term(deviationOf(formulas), scope))};`))}
    spread = acrossTeam<1>(spread, Add());`;
}

/** Each block hands its statistics to all the others, and lane i then reads those of block i. */
function mergeBlocks(formulas: RowFormulas): string {
  const hasCentre = formulas.centre !== "zero";
  const part = { spread: float("part.y"), count: float("count"), shift: float("shift") };
  return code`
    __shared__ float2 parts[BLOCKS];
    awaitCluster();
    if (threadIdx.x < BLOCKS) storeAtBlock(&parts[rank], threadIdx.x, ${hasCentre ? "centre" : 0}, spread);
    publishToCluster();
    const float2 part = parts[threadIdx.x % BLOCKS];
    ${formulas.centre === "maximum" && "centre = acrossLanes<BLOCKS>(part.x, Max());"}
    ${
      formulas.centre === "mean" &&
      code`
        const float count = min(max(n - int(threadIdx.x % BLOCKS) * TILE, 0), TILE);
        centre = acrossLanes<BLOCKS>(part.x * (count / n), Add());`
    }
    ${hasCentre && "const float shift = part.x - centre;"}
    spread = acrossLanes<BLOCKS>(${cudaText(hasCentre ? formulas.recentred(part, scope) : part.spread)}, Add());`;
}

function writeRow(
  formulas: RowFormulas,
  tiling: RegisterTiling,
  weights: readonly string[],
): string {
  const rescaled = resultOf(formulas, deviationOf(formulas), float("factor"), scope);
  const weight = (name: string): Value =>
    float(`${plural(name)}${tiling.prefetch ? "[load]" : ""}[i]`);
  const scaled = tiling.scale ? rescaled.times(weight("scale")) : rescaled;
  const result = tiling.bias ? scaled.plus(weight("bias")) : scaled;
  const late = tiling.prefetch ? [] : weights;
  return code`
    const float factor = ${cudaText(formulas.factor(float("spread"), scope))};
    ${forEachLoad(code`
      ${late.map((name) => `const Packet<VECTOR> ${plural(name)} = packetAt(${name} + column);`)}
      float results[VECTOR];
      ${forEachElement(`results[i] = ${cudaText(result)};`)}
      store(output + start + column, results);`)}`;
}

export function registersSource(
  formulas: RowFormulas,
  tiling: RegisterTiling,
  parameters: ParameterLines,
): string {
  const { team, loads, vector, blocks } = tiling;
  const weights = (["scale", "bias"] as const).filter((name) => tiling[name]);
  const isClustered = blocks > 1;
  const place = isClustered
    ? code`
      arriveAtCluster();
      const int row = blockIdx.x / BLOCKS, rank = blockIdx.x % BLOCKS;
      const int offset = rank * TILE, end = min(n, offset + TILE);`
    : code`
      const int row = blockIdx.x * (THREADS / TEAM) + threadIdx.x / TEAM;
      const int offset = 0, end = row < rows ? n : 0;`;
  const body = code`
    ${place}
    const int first = offset + threadIdx.x % TEAM * VECTOR;
    const long long start = (long long)row * n;
    awaitPreviousLaunch();
    admitNextLaunch();

    ${loadRow(tiling, weights)}

    ${statistics(formulas)}

    ${isClustered && mergeBlocks(formulas)}

    ${writeRow(formulas, tiling, weights)}`;
  return code`
    // ${team * blocks} threads hold a row in their registers, so that it is read only once.
    ${constants(
      { THREADS: threadsOf(tiling), TEAM: team, LOADS: loads, VECTOR: vector },
      ...(isClustered ? [{ BLOCKS: blocks, TILE: team * loads * vector }] : []),
    )}

    ${prelude(tiling)}

    __device__ Packet<VECTOR> packetAt(const Input* from) { return *reinterpret_cast<const Packet<VECTOR>*>(from); }

    ${storeVector(tiling)}

    ${body.includes("fastExp") && fastExp}

    ${acrossTeam}

    ${isClustered && clusterExchange}

    ${entryPoint("rescaleRows", "THREADS", parameters, body)}`;
}
