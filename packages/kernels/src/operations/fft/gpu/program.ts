import type { Constant, KernelCode } from "../../../kernel.js";
import { type FftParameters, planOf, pointBytesOf } from "../parameters.js";
import type { Table } from "../tables.js";
import type { Binding, Dialect, StageText } from "./dialect.js";
import { Library } from "./library.js";
import { StageScope } from "./scope.js";
import { transformingStage, untanglingStage } from "./stage-text.js";
import { route, stagesOf } from "./stages.js";
import { linesPerItem } from "./task.js";

/** A stage's code, with what a launch must know of it. */
export interface WrittenStage extends StageText {
  /** `itemElements` is the distance between the batch's items, and 0 in a table. */
  readonly bindings: readonly (Binding & {
    readonly buffer: string;
    readonly itemElements: number;
  })[];
  readonly linesPerItem: number;
  readonly linesPerGroup: number;
}

/** A plan's stages, and all that they need but entry points and launches. */
export interface Program extends Required<Pick<KernelCode, "scratch" | "constants">> {
  readonly stages: readonly WrittenStage[];
  /** The whole source, given what follows the shared functions. */
  source(...entryPoints: readonly string[]): string;
}

/** Writes a plan's stages in a dialect. With `threads`, every stage's groups have that many. */
export function writeProgram(
  parameters: FftParameters,
  dialect: Dialect,
  threads?: number,
): Program {
  const pointBytes = pointBytesOf(parameters.type);
  const routed = route(stagesOf(planOf(parameters), parameters));
  const library = new Library(dialect);

  const constants = new Map<string, Constant>();
  const constantFor = (table: Table): string => {
    const key = JSON.stringify(table);
    const name = constants.get(key)?.name ?? `${table.table}${constants.size + 1}`;
    constants.set(key, { name, recipe: { ...table, type: parameters.type } });
    return name;
  };
  const itemElements = new Map<string, number>();
  for (const { from, to, signals, source, target } of routed) {
    for (const [buffer, { extent }] of [
      [from, source],
      [to, target],
    ] as const) {
      itemElements.set(buffer, Math.max(signals * extent, itemElements.get(buffer) ?? 0));
    }
  }

  const stages = routed.map((stage, index): WrittenStage => {
    const name = routed.length === 1 ? "fft" : `stage${index + 1}`;
    const scope = new StageScope(name, stage, dialect, library);
    const kernel = stage.kernel && {
      ...stage.kernel,
      workGroupSize: threads ?? stage.kernel.workGroupSize,
    };
    const text = kernel
      ? transformingStage(scope, kernel, pointBytes)
      : untanglingStage(scope, threads);
    const bindings = scope.resources.map(({ contents, ...binding }) => {
      const buffer = typeof contents === "string" ? contents : constantFor(contents);
      return { ...binding, buffer, itemElements: itemElements.get(buffer) ?? 0 };
    });
    return {
      ...text,
      name,
      bindings,
      functions: scope.functions,
      linesPerItem: linesPerItem(stage),
    };
  });
  return {
    stages,
    constants: [...constants.values()],
    scratch: [...itemElements]
      .filter(([name]) => name !== "input" && name !== "output")
      .map(([name, points]) => ({ name, bytes: `batch * ${points * pointBytes}` })),
    source: (...entryPoints) =>
      `${[dialect.prelude, library.source, ...entryPoints].filter(Boolean).join("\n\n")}\n`,
  };
}
