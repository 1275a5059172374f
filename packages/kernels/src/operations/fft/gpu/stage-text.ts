import { registersPerThread, type StockhamPlan } from "@kernelpick/fft-planner";
import { type Piece, times } from "../../../source-text.js";
import { at } from "../butterfly.js";
import type { StageText } from "./dialect.js";
import { exchangeBetween } from "./exchange.js";
import { defineCompute, defineUntanglePass, defineWrite } from "./pass-functions.js";
import { passesOf } from "./passes.js";
import { defineUntangle } from "./ports.js";
import type { StageScope } from "./scope.js";
import { remainder, Statements, scaled, sum } from "./statements.js";

/** A stage's code, and how many of its lines a group takes. */
export type StageCode = Omit<StageText, "name" | "bindings" | "functions"> & {
  readonly linesPerGroup: number;
};

/** The stage that untangles a spectrum in place, where each line is one pair of bins. */
export function untanglingStage(scope: StageScope, threads: number = 64): StageCode {
  const { length: half, target } = scope.stage;
  const untangle = defineUntangle(scope);
  const pairs = Math.floor(half / 2) + 1;
  const body = new Statements(scope.dialect);
  const line = body.index("line", `group * ${threads} + thread`);
  body.add(`if (${line} >= ${scope.member("lines")}) { return; }`);
  const origin = body.index("origin", `${line} / ${pairs} * ${target.extent}`);
  const index = body.index("index", remainder(line, pairs));
  const point = (place: string): string => scope.element("source", sum(origin, place));
  const mirror = remainder(`${half} - ${index}`, half);
  body.add(`${untangle(origin, index, point(index), point(mirror))};`);
  return {
    comment: `Turns packed transforms of ${half} points into the spectra of real signals.`,
    threads,
    linesPerGroup: threads,
    registers: 32,
    sharedPoints: 0,
    body: body.lines,
  };
}

function describe({ stage }: StageScope, { length, radices }: StockhamPlan): string {
  const action = stage.convolves ? "Convolves" : "Transforms";
  const whole = length < stage.length ? `, as part of ${stage.length}` : "";
  return `${action} lines of ${length} points by radices ${radices.join(", ")}${whole}.`;
}

/** A stage that takes lines through passes of butterflies, exchanging points in shared memory. */
export function transformingStage(
  scope: StageScope,
  kernel: StockhamPlan,
  pointBytes: number,
): StageCode {
  const { dialect, stage } = scope;
  const { workGroupSize: threads, transformsPerGroup: linesPerGroup } = kernel;
  const passes = passesOf(stage, kernel);
  const exchanges = passes
    .slice(1)
    .map((reader, index) => exchangeBetween(at(passes, index), reader, kernel, pointBytes));
  const rounds = (tasks: number): string[] =>
    times(Math.ceil(tasks / threads), (round) => sum("thread", round * threads));

  const steps = passes.map((pass, index): Piece => {
    const [from, to] = [exchanges[index - 1], exchanges[index]];
    if (from && !to && stage.target.form === "tangled") {
      const { call, tasks } = defineUntanglePass(scope, kernel, from);
      return rounds(tasks).map((task) => `${call("firstLine", task)};`);
    }
    const placed = { ...pass, number: index + 1, kernel, from, to };
    const [compute, write] = [defineCompute(scope, placed), defineWrite(scope, placed)];
    const tasks = rounds((linesPerGroup * kernel.length) / pass.radix);
    const result = (round: number): string => `y${placed.number}_${round}`;
    return [
      tasks.map((task, round) => dialect.declare(result(round), compute("firstLine", task))),
      from && to && dialect.barrier,
      tasks.map((task, round) => `${write("firstLine", task, result(round))};`),
      to && dialect.barrier,
    ];
  });
  return {
    comment: describe(scope, kernel),
    threads,
    linesPerGroup,
    registers: registersPerThread(kernel, pointBytes, stage.convolves !== undefined),
    sharedPoints: linesPerGroup * Math.max(0, ...exchanges.map(({ linePitch }) => linePitch)),
    body: [
      dialect.declareIndex("firstLine", scaled("group", linesPerGroup)),
      `if (firstLine >= ${scope.member("lines")}) { return; }`,
      steps,
    ],
  };
}
