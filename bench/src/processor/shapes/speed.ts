/** Times shape inference on RT-DETR, and on many copies of it. */
import { readFileSync } from "node:fs";
import { inferShapes, type Model } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { startPython } from "../../peers/python-process.js";
import { median, rounded, times } from "../../statistics.js";
import { cpuMicrosOf, mediansInTurns } from "../../timing.js";
import { modelPath } from "./accuracy.js";

export interface Speed {
  readonly decodeMillis: number;
  readonly boundMillis: number;
  readonly symbolicMillis: number;
  /** Null if Python lacks onnx, onnxruntime or sympy. */
  readonly onnxruntime: { readonly version: string; readonly boundMillis: number } | null;
}

export interface Scaling {
  readonly nodes: number;
  readonly millis: number;
  /** Over the time of the size before. */
  readonly ratio: number | null;
}

const name = "rtdetr-r18";

/** The median of warm runs, after as many that are not counted. */
function cpuMillis(run: () => unknown, samples: number, batch: number): number {
  const micros = times(2 * samples, () =>
    cpuMicrosOf(() => {
      for (let turn = 0; turn < batch; turn++) run();
    }),
  );
  return rounded(median(micros.slice(samples)) / 1000 / batch);
}

async function timeOnnxRuntime(dims: object): Promise<Speed["onnxruntime"]> {
  const peer = await startPython("python/shapes_peer.py").catch(({ message }: Error) => {
    console.log(`onnxruntime is left out: ${message}`);
  });
  return (
    peer?.ask<Speed["onnxruntime"]>("time", { path: modelPath(name), dims }).finally(peer.close) ??
    null
  );
}

export async function timeRtDetr(samples: number): Promise<Speed> {
  const bytes = readFileSync(modelPath(name));
  const model = decodeModel(bytes);
  const dims = { batch_size: 1, height: 640, width: 640 };
  return {
    decodeMillis: cpuMillis(() => decodeModel(bytes), samples, 5),
    boundMillis: cpuMillis(() => inferShapes(model, { dims }), samples, 5),
    symbolicMillis: cpuMillis(() => inferShapes(model), samples, 5),
    onnxruntime: await timeOnnxRuntime(dims),
  };
}

/** Copies side by side in one graph, each with nodes and weights of its own. */
function copiesOf(bytes: Uint8Array, count: number): Model {
  const copies = times(count, (copy) => {
    const { inputs, constants = new Map(), nodes } = decodeModel(bytes).graph;
    const rename = (tensor: string): string => tensor && [copy, tensor].join(":");
    return {
      inputs: inputs.map((input) => ({ ...input, name: rename(input.name) })),
      constants: Array.from(constants, ([tensor, value]) => [rename(tensor), value] as const),
      nodes: nodes.map((node) => ({
        ...node,
        inputs: node.inputs.map(rename),
        outputs: node.outputs.map(rename),
      })),
    };
  });
  const graph = {
    inputs: copies.flatMap(({ inputs }) => inputs),
    constants: new Map(copies.flatMap(({ constants }) => constants)),
    nodes: copies.flatMap(({ nodes }) => nodes),
    outputs: [],
  };
  return { ...decodeModel(bytes), graph };
}

export async function timeScaling(counts: readonly number[], rounds: number): Promise<Scaling[]> {
  const bytes = readFileSync(modelPath(name));
  const sizes = counts.map((count) => ({
    model: copiesOf(bytes, count),
    batch: Math.ceil(20 / count),
  }));
  const samplers = sizes.map(
    ({ model, batch }) =>
      async () =>
        cpuMillis(() => inferShapes(model), 1, batch),
  );
  const medians = await mediansInTurns(samplers, rounds);
  return sizes.map(({ model }, index) => {
    const [before, millis = Number.NaN] = [medians[index - 1], medians[index]];
    return {
      nodes: model.graph.nodes.length,
      millis,
      ratio: before ? rounded(millis / before) : null,
    };
  });
}
