/** The calls that are timed. */
import { seededRandom } from "@kernelpick/kernels";
import type { GemmRuntime } from "@kernelpick/runtime";
import { times } from "../../statistics.js";

/** Makes some calls on a runtime and into a pass, and returns their promises. */
export type Step = (runtime: GemmRuntime, encoder: GPUComputePassEncoder) => unknown[];
/** Gives the step for each round. */
export type Scenario = (round: number) => Step;

type Floats = (length?: number) => GPUBuffer;
type Call = (
  runtime: GemmRuntime,
  encoder: GPUComputePassEncoder,
  b: GPUBuffer,
  count: number,
) => unknown;

const storageUsage = 0x80;

export function scenarios(device: GPUDevice): Record<string, Scenario> {
  const floats: Floats = (length = 2 ** 14) =>
    device.createBuffer({ size: 4 * length, usage: storageUsage });
  return { ...oneKindOfCall(floats), decodeLoop: decodeLoop(floats) };
}

/** Steps of 200 products, each with weights of its own. */
function oneKindOfCall(floats: Floats): Record<string, Scenario> {
  const [a, c] = [floats(2 ** 19), floats()];
  const weights = times(200, () => floats());
  const random = seededRandom(1);
  const anyWeights = (): GPUBuffer => weights[Math.floor(random() * weights.length)] as GPUBuffer;

  const plain: Call = (runtime, encoder, b) =>
    runtime.matmul({ m: 1, n: 64, k: 64, a, b, c, encoder });
  const reshaped: Call = (runtime, encoder, b, count) =>
    runtime.matmul({ m: 1, n: 1 + (count % 113), k: 1 + (count % 127), a, b, c, encoder });
  const moving: Call = (runtime, encoder, b, count) =>
    runtime.matmul({
      m: 1,
      n: 16,
      k: 64,
      batch: 4,
      transB: true,
      ldb: 256,
      strideB: 64,
      alpha: 0.125,
      a: { data: a, offset: 4 * count },
      b: { data: b, offset: 8 },
      c: { data: c, offset: 12 },
      encoder,
    });
  const sliced: Call = (runtime, encoder, b) => moving(runtime, encoder, b, 1);

  function each(call: Call, weightsOfRound = (): GPUBuffer[] => weights): Scenario {
    return (round) => {
      const buffers = weightsOfRound();
      return (runtime, encoder) =>
        buffers.map((b, index) => call(runtime, encoder, b, round * buffers.length + index));
    };
  }
  return {
    repeated: each(plain),
    repeatedWithOffsetsAndStrides: each(sliced),
    repeatedInAnyOrder: each(sliced, () => weights.map(anyWeights)),
    newOffset: each(moving),
    newBuffer: each(plain, () => weights.map(() => floats(64 * 64))),
    newShape: each(reshaped),
  };
}

/** A token of a 12-layer model, in 97 products. In each layer two write to a KV cache, and two read it. */
function decodeLoop(floats: Floats): Scenario {
  const [width, heads, head, capacity, words] = [768, 12, 64, 1024, 32000];
  const [x, query, mixed] = [floats(width), floats(width), floats(width)];
  const [hidden, scores, logits] = [floats(4 * width), floats(heads * capacity), floats(words)];
  const embedding = floats(words * width);
  const matrix = (rows: number): GPUBuffer => floats(rows * width);
  const layers = times(12, () => ({
    ...{
      toQuery: matrix(width),
      toKey: matrix(width),
      toValue: matrix(width),
      toOutput: matrix(width),
    },
    ...{
      up: matrix(4 * width),
      down: matrix(4 * width),
      keys: matrix(capacity),
      values: matrix(capacity),
    },
  }));

  return (position) => (runtime, encoder) => {
    const [length, offset] = [position + 1, position * width];
    const linear = (
      a: GPUBuffer,
      b: GPUBuffer,
      c: GPUBuffer | { data: GPUBuffer; offset: number },
      n = width,
      k = width,
    ): unknown => runtime.matmul({ m: 1, n, k, a, b, c, encoder });
    const attend = (
      a: GPUBuffer,
      b: GPUBuffer,
      c: GPUBuffer,
      n: number,
      k: number,
      transB: boolean,
    ): unknown =>
      runtime.matmul({
        m: 1,
        n,
        k,
        batch: heads,
        transB,
        ldb: width,
        strideB: head,
        a,
        b,
        c,
        encoder,
      });
    const calls: unknown[] = [];
    for (const layer of layers) {
      calls.push(
        linear(x, layer.toQuery, query),
        linear(x, layer.toKey, { data: layer.keys, offset }),
        linear(x, layer.toValue, { data: layer.values, offset }),
        attend(query, layer.keys, scores, length, head, true),
        attend(scores, layer.values, mixed, head, length, false),
        linear(mixed, layer.toOutput, x),
        linear(x, layer.up, hidden, 4 * width),
        linear(hidden, layer.down, x, width, 4 * width),
      );
    }
    calls.push(linear(x, embedding, logits, words));
    return calls;
  };
}
