import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { expect, test } from "vitest";
import { seededFeeds } from "../src/models/cases.js";
import { type Run, startLane } from "../src/models/lanes.js";
import { largestLiveBytes } from "../src/models/live-activations.js";
import { negation } from "../src/models/onnxruntime-sides.js";
import { raceModel } from "../src/models/race-model.js";

async function raceAgainst(run: Run) {
  const { rows } = await raceModel({
    openDevice: () => openWasmDevice(),
    model: { name: "negation", output: "y", cases: [{ dims: { length: 100 } }] },
    bytes: negation(),
    peer: async () => ({ start: (task) => startLane(run, task), release() {} }),
    rounds: 1,
  });
  return rows;
}

const negate = async ({ x }) => ({ y: { data: x.data.map((value) => -value) } });

test("a model's row has both sides' times and starts", async () => {
  const [row] = await raceAgainst(negate);
  expect(row).toMatchObject({ key: "negation:length=100", relativeError: 0 });
  for (const time of [row.micros, row.peerMicros, row.startMillis, row.peerStartMillis]) {
    expect(time).toBeGreaterThan(0);
  }
});

test("a peer that is wrong, at once or only while it is timed, leaves no times", async () => {
  let runs = 0;
  const idle = async ({ x }) => ({ y: x });
  for (const run of [idle, (feeds) => (runs++ < 3 ? negate(feeds) : idle(feeds))]) {
    const failure = expect.stringContaining("2.0e+0 apart");
    expect(await raceAgainst(run)).toMatchObject([{ micros: null, peerMicros: null, failure }]);
  }
});

test("a generation feeds each cache back once, a token at a time, and frees it", async () => {
  const inputs = [
    { name: "position_ids", type: "int64", shape: ["batch_size", "sequence_length"] },
    { name: "attention_mask", type: "int64", shape: ["batch_size", "total_sequence_length"] },
    { name: "past_key_values.0.key", type: "float32", shape: ["past_sequence_length", 2] },
  ] as const;
  const [seen, freed] = [[], []];
  async function run({ position_ids, attention_mask, "past_key_values.0.key": past }) {
    const made = seen.push([`${position_ids.data}`, attention_mask.data.length, past.made]);
    return { "present.0.key": { made, dispose: () => freed.push(made) } };
  }
  const task = { inputs, output: "", dims: { sequence_length: 3 }, tokens: 4, rounds: 2 };
  const lane = await startLane(run, task);
  await lane.sample();
  lane.dispose();
  expect(seen).toEqual([
    ["0,1,2", 3, undefined],
    ["3", 4, 1],
    ["4", 5, 2],
  ]);
  expect(freed).toEqual([1, 2, 3]);
  expect(() => seededFeeds(inputs, {})).toThrow("position_ids needs batch_size");
});

test("live activations include a skip connection, and no weights", () => {
  const node = (operator, inputs, output) => ({ operator, inputs, outputs: [output] });
  const graph = {
    inputs: [{ name: "x", dtype: "FLOAT", shape: ["n", 4] }],
    constants: new Map([["w", { dtype: "FLOAT", shape: [8, 4] }]]),
    nodes: [
      node("Transpose", ["w"], "wide"),
      node("MatMul", ["x", "wide"], "a"),
      node("Relu", ["a"], "b"),
      node("MatMul", ["b", "w"], "c"),
      node("Add", ["c", "x"], "y"),
    ],
    outputs: ["y"],
  };
  expect(largestLiveBytes({ graph }, { n: 10, other: 1 })).toBe(4 * 10 * (4 + 8 + 8));
});
