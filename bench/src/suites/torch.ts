import type { Suite } from "../suite.js";
import { keyOf, type TorchCase } from "../torch/cases.js";
import { type TorchSuite, torchSuite } from "../torch/torch-suite.js";

const decoding = (batch: number): TorchCase => ({
  model: "llama-3-8b",
  batch,
  tokens: 1,
  context: 512,
});
const bert: TorchCase = { model: "bert-base", batch: 1, tokens: 128 };
const bertBatch: TorchCase = { ...bert, batch: 16 };
const steps = [1, 8, 64].map(decoding);
const cases: readonly TorchCase[] = [
  ...steps,
  { model: "llama-3-8b", batch: 1, tokens: 512 },
  bert,
  { model: "resnet50", batch: 1 },
];
const everyCase = cases.toSpliced(-1, 0, bertBatch);
const underGraphs = { graphs: true, compiled: false, int4: false };

const races: readonly Omit<TorchSuite, "tunedOn">[] = [
  {
    name: "torch-graphs",
    manner: underGraphs,
    cases,
    targets: [{ atLeast: 1.15 }, { atLeast: 1, worst: 1 }],
  },
  {
    name: "torch-eager",
    manner: { ...underGraphs, graphs: false },
    cases: everyCase,
    targets: [
      { atLeast: 1 },
      { atLeast: 0.96, worst: 1 },
      { name: "BERT at 16 × 128", atLeast: 1.08, where: ({ key }) => key === keyOf(bertBatch) },
    ],
  },
  { name: "torch-int4", manner: { ...underGraphs, int4: true }, cases: steps, targets: [] },
  {
    name: "torch-compile",
    manner: { ...underGraphs, compiled: true },
    // Compiling all the layers takes minutes.
    cases: [
      { ...decoding(1), layers: 4 },
      { ...bert, layers: 4 },
    ],
    targets: [],
  },
];

export const pytorchSuites: readonly Suite[] = races.map((race) =>
  torchSuite({ ...race, tunedOn: everyCase }),
);
