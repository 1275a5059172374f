import { sharedPoints } from "@kernelpick/fft-planner";
import { and, inRange, type Predicate, satisfies } from "@kernelpick/predicates";
import type { Constant, KernelCode, Launch, Scratch } from "../../kernel.js";
import { type FftParameters, planOf, pointBytesOf } from "../parameters.js";
import type { Dialect } from "./dialect.js";
import { Library } from "./library.js";
import type { Staging } from "./passes.js";
import { type Resource, StageScope } from "./scope.js";
import { transformingStage, untanglingStage } from "./stage-text.js";
import { type Port, type RoutedStage, route, type Stage, stagesOf } from "./stages.js";
import { linesPerItem } from "./task.js";

export type GpuParameters = FftParameters & { readonly staging: Staging };

/** Kernels index with 32-bit integers, and the last group may look a little past the end. */
export const mostElements: number = 2 ** 31 - 2 ** 16;

const elementsPerItem = (stage: Stage, { extent }: Port): number => stage.signals * extent;

function scratchOf(stages: readonly RoutedStage[], pointBytes: number): Scratch[] {
  const names = new Set(stages.map(({ to }) => to).filter((name) => name !== "output"));
  return [...names].map((name) => {
    const writers = stages.filter(({ to }) => to === name);
    const points = Math.max(...writers.map((stage) => elementsPerItem(stage, stage.target)));
    return { name, bytes: `batch * ${points * pointBytes}` };
  });
}

/** What a device must offer for the kernel, and how large a batch it can take. */
export function gpuLimits(parameters: FftParameters): Predicate {
  const pointBytes = pointBytesOf(parameters.type);
  const stages = stagesOf(planOf(parameters), parameters);
  const kernels = stages.flatMap(({ kernel }) => kernel ?? []);
  const ports = stages.flatMap((stage) =>
    [stage.source, stage.target].map((port) => {
      const elements = elementsPerItem(stage, port);
      return { elements, bytes: (elements * pointBytes) / (port.form === "real" ? 2 : 1) };
    }),
  );
  const most = (values: readonly number[]): number => Math.max(...values);
  return and(
    inRange("device.limits.threadsPerGroup", {
      min: most(kernels.map((each) => each.workGroupSize)),
    }),
    inRange("device.limits.sharedBytesPerGroup", {
      min: most(kernels.map(sharedPoints)) * pointBytes,
    }),
    satisfies(`batch * ${most(ports.map(({ elements }) => elements))} <= ${mostElements}`),
    satisfies(`batch * ${most(ports.map(({ bytes }) => bytes))} <= device.limits.bindingBytes`),
  );
}

/** Writes a plan's stages in a dialect, with their launches, tables and scratch memory. */
export function emitGpu(parameters: GpuParameters, dialect: Dialect): KernelCode {
  const pointBytes = pointBytesOf(parameters.type);
  const stages = route(stagesOf(planOf(parameters), parameters));
  const library = new Library(dialect);
  const constants = new Map<string, Constant>();
  const bufferOf = ({ contents }: Resource): string => {
    if (typeof contents === "string") return contents;
    const key = JSON.stringify(contents);
    const recipe = { ...contents, type: parameters.type };
    const constant = constants.get(key) ?? {
      name: `${contents.table}${constants.size + 1}`,
      recipe,
    };
    constants.set(key, constant);
    return constant.name;
  };

  const emitted = stages.map((stage, index) => {
    const name = stages.length === 1 ? "fft" : `stage${index + 1}`;
    const scope = new StageScope(name, stage, dialect, library);
    const text = stage.kernel
      ? transformingStage(scope, stage.kernel, parameters.staging, pointBytes)
      : untanglingStage(scope);
    const { resources, functions } = scope;
    const lines = `batch * ${linesPerItem(stage)}`;
    const groups = `ceil(${lines} / ${text.linesPerGroup})`;
    const gridRows = `max(1, ceil(${groups} / device.limits.groupsX))`;
    const launch: Launch = {
      entry: name,
      arguments: [
        ...resources.map((each) => ({ buffer: bufferOf(each) })),
        { scalar: "u32", value: lines },
      ],
      grid: [`ceil(${groups} / ${gridRows})`, gridRows, 1],
      ...dialect.resources(text.threads, text.sharedPoints * pointBytes),
    };
    return {
      launch,
      source: dialect.entryPoint({ ...text, name, bindings: resources, functions }),
    };
  });
  const pieces = [dialect.prelude, library.source, ...emitted.map(({ source }) => source)];
  return {
    source: `${pieces.filter(Boolean).join("\n\n")}\n`,
    scratch: scratchOf(stages, pointBytes),
    constants: [...constants.values()],
    launches: emitted.map(({ launch }) => launch),
  };
}
