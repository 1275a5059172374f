// Measures shape inference: accuracy on the conformance data, speed, scaling and memory.
//   node bench/shapes.mjs [PYTHON]
// PYTHON, an interpreter with onnx, onnxruntime and sympy, adds onnxruntime's time to the same run.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { evaluateExtent, inferShapes } from "../packages/shape-inference/dist/index.js";
import { decodeModel } from "../packages/shape-inference/dist/onnx/index.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const data = join(process.env.KERNELPICK_DATA ?? here("../../shared/data"), "onnx");
const unzip = (path) => gunzipSync(fs.readFileSync(join(data, path))).toString();
const modelPath = (name) => join(data, "models", `${name}.onnx`);
const round = (value) => Number(value.toPrecision(3));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of warm runs, in milliseconds of this process's CPU time, collection included. */
function cpuMillis(run, { samples, batch = 1 }) {
  const times = Array.from({ length: 2 * samples }, () => {
    const start = process.cpuUsage();
    for (let turn = 0; turn < batch; turn++) run();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / batch;
  });
  return round(median(times.slice(samples)));
}

/** Whether a tensor is as expected. `allowOpen` lets an extent that depends on data be unknown. */
function matches({ dtype, shape }, expected, dims, allowOpen) {
  const extents = shape?.map((extent) => evaluateExtent(extent, dims));
  return (
    dtype === expected.dtype &&
    extents?.length === expected.shape.length &&
    extents.every(
      (extent, axis) => extent === expected.shape[axis] || (allowOpen && extent === undefined),
    )
  );
}

function scoreNodeCases() {
  const cases = unzip("node-cases.jsonl.gz").trim().split("\n").map(JSON.parse);
  const exact = cases.filter(({ model, inputs, outputs, contentDependent }) => {
    const given = inputs.filter((input) => input.values);
    const values = Object.fromEntries(given.map(({ name, values }) => [name, values.map(Number)]));
    const { tensors } = inferShapes(decodeModel(Buffer.from(model, "base64")), { values });
    return outputs.every((output) =>
      matches(tensors.get(output.name), output, {}, contentDependent),
    );
  });
  return { cases: cases.length, exact: exact.length };
}

function scoreModel(name) {
  const model = decodeModel(fs.readFileSync(modelPath(name)));
  const { runs, contentDependent } = JSON.parse(unzip(`models/${name}.expected.json.gz`));
  const share = (bind) => {
    const results = runs.flatMap(({ dims, tensors }) => {
      const found = inferShapes(model, { dims: bind ? dims : {}, ignoreDeclared: true }).tensors;
      return Object.entries(tensors)
        .filter(([tensor]) => !contentDependent.includes(tensor))
        .map(([tensor, expected]) => matches(found.get(tensor), expected, dims, false));
    });
    return results.filter(Boolean).length / results.length;
  };
  return { name, nodes: model.graph.nodes.length, bound: share(true), symbolic: share(false) };
}

function timeRtDetr(python) {
  const path = modelPath("rtdetr-r18");
  const bytes = fs.readFileSync(path);
  const model = decodeModel(bytes);
  const dims = { batch_size: 1, height: 640, width: 640 };
  const timing = { samples: 11, batch: 5 };
  const peerWords = [here("shapes-peer.py"), path, JSON.stringify(dims)];
  return {
    decodeMillis: cpuMillis(() => decodeModel(bytes), timing),
    boundMillis: cpuMillis(() => inferShapes(model, { dims }), timing),
    symbolicMillis: cpuMillis(() => inferShapes(model), timing),
    onnxruntime: python ? JSON.parse(execFileSync(python, peerWords)) : null,
  };
}

/** So many copies of RT-DETR side by side in one graph, each with nodes and weights of its own. */
function copiesOfRtDetr(count) {
  const bytes = fs.readFileSync(modelPath("rtdetr-r18"));
  const copies = Array.from({ length: count }, (_, copy) => {
    const { inputs, constants, nodes } = decodeModel(bytes).graph;
    const rename = (name) => name && [copy, name].join(":");
    return {
      inputs: inputs.map((input) => ({ ...input, name: rename(input.name) })),
      constants: [...constants].map(([name, tensor]) => [rename(name), tensor]),
      nodes: nodes.map((node) => ({
        ...node,
        inputs: node.inputs.map(rename),
        outputs: node.outputs.map(rename),
      })),
    };
  });
  const all = (part) => copies.flatMap((copy) => copy[part]);
  const graph = {
    inputs: all("inputs"),
    constants: new Map(all("constants")),
    nodes: all("nodes"),
  };
  return { ...decodeModel(bytes), graph: { ...graph, outputs: [] } };
}

/** The sizes take turns, so that a passing slowdown touches them all. */
function timeScaling() {
  const sizes = [1, 10, 100].map((copies) => ({ copies, model: copiesOfRtDetr(copies) }));
  const rounds = Array.from({ length: 7 }, () =>
    sizes.map(({ copies, model }) =>
      cpuMillis(() => inferShapes(model), { samples: 1, batch: Math.ceil(20 / copies) }),
    ),
  );
  const millis = sizes.map((_, index) => median(rounds.map((times) => times[index])));
  return sizes.map(({ model }, index) => ({
    nodes: model.graph.nodes.length,
    millis: millis[index],
    ratio: index > 0 ? round(millis[index] / millis[index - 1]) : null,
  }));
}

/** A protobuf field whose payload is these bytes and then `more` that the caller writes. */
function field(number, head, more = 0) {
  const length = [];
  for (let rest = head.length + more; length.length === 0 || rest > 0; rest >>>= 7) {
    length.push((rest & 127) | (rest > 127 ? 128 : 0));
  }
  return Buffer.from([number * 8 + 2, ...length, ...head]);
}

/** The example model with 1 GB of inline weights appended, as raw bytes and as lists of floats. */
function writeLargeModel(path) {
  const weights = Buffer.alloc(4 * 125 ** 3, 1);
  fs.copyFileSync(here("../examples/gpt2-kv-topk.onnx"), path);
  for (let index = 0; index < 128; index++) {
    const description = [8, 125, 8, 125, 8, 125, 16, 1, ...field(8, Buffer.from(`extra${index}`))];
    const tensor = [...description, ...field(index % 2 ? 9 : 4, [], weights.length)];
    fs.appendFileSync(path, field(7, field(5, tensor, weights.length), weights.length));
    fs.appendFileSync(path, weights);
  }
}

function peakBytes(...words) {
  const report = "process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  const command = [
    "--import",
    `data:text/javascript,${report}`,
    here("../apps/tuner/dist/main.js"),
  ];
  const { status, stderr } = spawnSync(process.execPath, [...command, ...words], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return 1024 * Number(stderr.trim().split("\n").at(-1));
}

function measureMemory() {
  const folder = fs.mkdtempSync(join(tmpdir(), "kernelpick-"));
  const path = join(folder, "large.onnx");
  const dims = "batch_size=1,sequence_length=8,past_sequence_length=0,total_sequence_length=8";
  try {
    writeLargeModel(path);
    return {
      fileBytes: fs.statSync(path).size,
      shapesPeakBytes: peakBytes("shapes", path),
      problemsPeakBytes: peakBytes("problems", path, "--dim", dims),
    };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const names = fs
  .readdirSync(join(data, "models"))
  .flatMap((file) => /(.*)\.onnx$/.exec(file)?.[1] ?? []);
const results = {
  machine: {
    cpu: cpus()[0].model,
    cores: cpus().length,
    load: round(loadavg()[0]),
    node: process.version,
  },
  rtDetr: timeRtDetr(process.argv[2]),
  scaling: timeScaling(),
  memory: measureMemory(),
  nodeCases: scoreNodeCases(),
  models: names.map(scoreModel),
};
fs.writeFileSync(here("results/shapes.json"), `${JSON.stringify(results, null, 2)}\n`);
console.dir({ ...results, models: results.models.length }, { depth: 3 });
