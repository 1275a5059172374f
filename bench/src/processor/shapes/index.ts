import { defineSuite, type Suite } from "../../suite.js";
import { machine } from "../machine.js";
import { modelNames, scoreModel, scoreNodeCases } from "./accuracy.js";
import { measureMemory } from "./memory.js";
import { timeRtDetr, timeScaling } from "./speed.js";

/** Shape inference: its speed, scaling and memory, and its accuracy on the conformance data. */
export const shapes: Suite = defineSuite({
  name: "shapes",
  needs: { data: ["onnx/models", "onnx/node-cases.jsonl.gz"] },
  measure: async ({ smoke }) => ({
    machine: machine(),
    rtDetr: await timeRtDetr(smoke ? 1 : 11),
    scaling: await (smoke ? timeScaling([1, 2], 1) : timeScaling([1, 10, 100], 7)),
    memory: await measureMemory(smoke ? 2 : 128),
    nodeCases: scoreNodeCases(),
    models: modelNames()
      .slice(0, smoke ? 1 : undefined)
      .map(scoreModel),
  }),
  figures: ({ rtDetr, nodeCases, models, memory }) => [
    { name: "RT-DETR, ms", value: rtDetr.boundMillis },
    { name: "exact node cases", value: nodeCases.exact / nodeCases.cases },
    {
      name: "exact tensors, worst model",
      value: Math.min(...models.flatMap(({ bound, symbolic }) => [bound, symbolic])),
    },
    {
      name: "peak memory over the file's size",
      value: memory.problemsPeakBytes / memory.fileBytes,
    },
  ],
});
