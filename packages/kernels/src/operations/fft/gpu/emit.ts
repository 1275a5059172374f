import type { KernelCode, Launch } from "../../../kernel.js";
import { type FftParameters, pointBytesOf } from "../parameters.js";
import type { Dialect } from "./dialect.js";
import { type WrittenStage, writeProgram } from "./program.js";

/** Writes a plan as one launch for each of its stages. */
export function emitGpu(parameters: FftParameters, dialect: Dialect): KernelCode {
  const { stages, scratch, constants, source } = writeProgram(parameters, dialect);
  const launchOf = (stage: WrittenStage): Launch => {
    const lines = `batch * ${stage.linesPerItem}`;
    const groups = `ceil(${lines} / ${stage.linesPerGroup})`;
    const gridRows = `max(1, ceil(${groups} / device.limits.groupsX))`;
    return {
      entry: stage.name,
      arguments: [
        ...stage.bindings.map(({ buffer }) => ({ buffer })),
        { scalar: "u32", value: lines },
      ],
      grid: [`ceil(${groups} / ${gridRows})`, gridRows, 1],
      ...dialect.resources(stage.threads, stage.sharedPoints * pointBytesOf(parameters.type)),
    };
  };
  return {
    source: source(...stages.map(dialect.entryPoint)),
    scratch,
    constants,
    launches: stages.map(launchOf),
  };
}
