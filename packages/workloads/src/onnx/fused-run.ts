/* A model's problems as a session calls them, with the fusions of its lowering. */
import {
  ampleCapacity,
  fieldsOf,
  lower,
  type Plan,
  type Program,
  rehearse,
  type Sizes,
  sizeOf,
  type Target,
  UnsupportedError,
} from "@kernelpick/lowering";
import { builtInSchemas, type SchemaRegistry } from "@kernelpick/problem-key";
import type { InferenceOptions, Model } from "@kernelpick/shape-inference";
import type { Workload, WorkloadSink } from "../workload.js";
import { WorkloadBuilder } from "../workload-builder.js";

/** The lowered model, or why its calls cannot be listed from that. */
export function lowered(
  model: Model,
  target: Target,
  values: InferenceOptions["values"],
): Program | string {
  if (model.graph.outputs.length === 0) return "it declares no outputs";
  try {
    const program = lower(model, target, { values });
    const [needed] = program.first.needs.filter((name) =>
      program.inputs.some((input) => input.name === name),
    );
    if (needed !== undefined)
      return `its calls depend on the value of "${needed}", which --values can give`;
    for (let stage: Program["first"] | undefined = program.first; stage; stage = stage.successor) {
      const loop = stage.host.find(({ body }) => body);
      if (loop) return `the calls in the loop "${loop.label}" are known only as it runs`;
    }
    return program;
  } catch (error) {
    if (error instanceof UnsupportedError) return error.message;
    throw error;
  }
}

function addPlan(
  { steps, caches }: Plan,
  given: Sizes,
  file: string,
  schemas: SchemaRegistry,
  sink: WorkloadSink,
): void {
  const length = Math.max(
    0,
    ...caches.map(({ present, axis }) => sizeOf(present.shape[axis] ?? 0, given)),
  );
  const sizes = {
    ...given,
    ...Object.fromEntries(caches.map(({ capacity }) => [capacity, ampleCapacity(length)])),
  };
  for (const step of steps) {
    const isAtLoad = step.writes.every((name) => step.operands[name]?.storage.key !== undefined);
    if (isAtLoad || sizeOf(step.elements, sizes) === 0) continue;
    const source = `${file}: ${step.label}`;
    const problem = builtInSchemas.make(step.op, fieldsOf(step, sizes));
    const schema = builtInSchemas.of(problem);
    if (schemas.of(problem) === schema) sink.add({ problem, count: 1, sources: [source] });
    else
      sink.skip({
        source,
        reason: `${step.op} is the name of a kernel of your own`,
        flops: schema.flops(problem),
      });
  }
}

/** The calls of one run. Those that prepare the weights at load are left out. */
export function fusedWorkloadOfRun(
  program: Program,
  sizes: Sizes,
  file: string,
  schemas: SchemaRegistry,
): Workload {
  const builder = new WorkloadBuilder();
  const { stages, isWhole } = rehearse(program, sizes);
  for (const { plan, host } of stages) {
    addPlan(plan, sizes, file, schemas, builder);
    for (const { label, operator } of host)
      builder.skip({ source: `${file}: ${label}`, reason: `${operator}: runs on the host` });
  }
  if (!isWhole)
    builder.skip({
      source: file,
      reason: "the rest of the model: its sizes are not known until it runs",
    });
  return builder.build();
}
