import type { Problem } from "@kernelpick/problem-key";
import type { Inference, InferredNode } from "@kernelpick/shape-inference";
import type { Workload, WorkloadSink } from "../workload.js";
import { WorkloadBuilder } from "../workload-builder.js";
import { isBadInput } from "../workload-error.js";
import { toProblem } from "./work-problem.js";

/** Arithmetic on shapes, which a runtime folds away. */
const isFolded = ({ outputs }: InferredNode): boolean =>
  outputs.every(({ values }) => values?.every((value) => typeof value === "number"));

/** Such as the product with an empty cache, for which no kernel is launched. */
const isEmpty = (problem: Problem): boolean =>
  ["m", "n", "k", "batch", "rows", "inner"].some((field) => problem[field] === 0);

function addNode(node: InferredNode, file: string, sink: WorkloadSink): void {
  const source = `${file}: ${node.name}`;
  const isCounted = typeof node.runs === "number";
  const runs = isCounted ? node.runs : 1;
  const skip = (reason: string): void => {
    const flops = node.flops();
    sink.skip({
      source,
      reason: `${node.operator}: ${reason}`,
      count: runs,
      ...(typeof flops === "number" && { flops: flops * runs }),
    });
  };
  const work = node.work();
  if (!node.known) skip("the operator is unknown");
  else if (!work) skip("its size is not known until the model runs");
  else if (work.length === 0) {
    if (node.flops() !== 0 && !isFolded(node)) skip("not a GEMM, FFT or TopK");
  } else {
    try {
      for (const { problem, calls, note } of work.map(toProblem)) {
        if (calls === 0 || isEmpty(problem)) continue;
        const notes = [note, !isCounted && "counted once, as data decides how often it runs"];
        const text = notes.filter(Boolean).join("; ");
        sink.add({ problem, count: calls * runs, sources: [source], ...(text && { note: text }) });
      }
    } catch (error) {
      if (!isBadInput(error)) throw error;
      skip(error.message);
    }
  }
}

/** The problems of one run of a model whose symbols are all bound. */
export function workloadOfRun({ nodes }: Inference, file: string): Workload {
  const builder = new WorkloadBuilder();
  for (const node of nodes) if (node.runs !== 0) addNode(node, file, builder);
  return builder.build();
}
