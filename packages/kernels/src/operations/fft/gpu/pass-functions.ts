// Each pass is two functions: one reads and transforms a task's points, and one writes them.
import type { StockhamPlan } from "@kernelpick/fft-planner";
import { times } from "../../../source-text.js";
import { at } from "../butterfly.js";
import type { Exchange } from "./exchange.js";
import type { Pass } from "./passes.js";
import { defineLoad, defineStore, defineUntangle, finishPoint, pointsThrough } from "./ports.js";
import type { StageScope } from "./scope.js";
import { spanWritten } from "./stages.js";
import { arrayOf, quotient, remainder, scaled, sum } from "./statements.js";
import { Task } from "./task.js";

/** A pass, and where its points come from and go to: an exchange, or else device memory. */
export interface PlacedPass extends Pass {
  readonly number: number;
  readonly kernel: StockhamPlan;
  readonly from?: Exchange;
  readonly to?: Exchange;
}

type Call = (...values: readonly string[]) => string;

const taskParameters = { firstLine: "index", task: "index" } as const;

function taskOf(scope: StageScope, pass: PlacedPass, role: "reads" | "writes"): Task {
  const { kernel, radix, across } = pass;
  return new Task(scope, kernel, { perLine: kernel.length / radix, across }, role);
}

/** Where a task's first point lies among the points of its signal, before the stage moves them. */
function firstIndex(task: Task): string {
  return task.index("index", sum(task.part, scaled(task.j, task.parts)));
}

/**
 * For a pass that copies lines which lie end to end in memory: where they start, and how many
 * points there are. Each task's number is then its index, which spares it the divisions.
 */
function unbrokenRun(
  scope: StageScope,
  { radix, across, kernel }: PlacedPass,
  task: Task,
  end: "source" | "target",
): { origin: string; points: string } | undefined {
  const { form, extent, chirp } = scope.stage[end];
  const isPlain =
    (form === "complex" || form === "real") && !chirp && extent === scope.stage.length;
  if (radix > 1 || across || !isPlain) return undefined;
  const lines = `min(${scope.member("lines")} - firstLine, ${kernel.transformsPerGroup})`;
  const points = task.index("points", kernel.length > 1 ? `${lines} * ${kernel.length}` : lines);
  return { origin: scaled("firstLine", kernel.length), points };
}

function loadPoints(scope: StageScope, pass: PlacedPass, task: Task): string[] {
  const { radix } = pass;
  const load = defineLoad(scope);
  const run = unbrokenRun(scope, pass, task, "source");
  if (run) return [load(run.origin, `min(task, ${run.points} - 1)`)];
  const origin = task.origin(scope.stage.source);
  const first = firstIndex(task);
  const step = scope.stage.length / radix;
  const limit = pointsThrough(scope, "source");
  const zero = "complex(0, 0)";
  return times(radix, (r) => {
    const index = sum(first, r * step);
    if (r * step >= limit) return zero;
    if ((r + 1) * step <= limit) return load(origin, index);
    const nearest = task.value("edge", load(origin, `min(${index}, ${limit - 1})`));
    return scope.dialect.select(`${index} < ${limit}`, nearest, zero);
  });
}

function gatherPoints(scope: StageScope, pass: PlacedPass, from: Exchange, task: Task): string[] {
  const { block, blockPitch, linePitch } = from;
  const step = pass.kernel.length / pass.radix;
  const padding =
    blockPitch > block ? scaled(quotient(task.j, block, step), blockPitch - block) : 0;
  const first = task.index("at", sum(task.place(linePitch), padding));
  const pitch = (step / block) * blockPitch;
  return times(pass.radix, (r) => `${scope.member("exchange")}[${sum(first, r * pitch)}]`);
}

/** The twiddle of a whole transform is that of the line times that of the place within the line. */
function twiddlePowers(scope: StageScope, pass: PlacedPass, task: Task): string[] {
  const { radix, span, stageSpan } = pass;
  const ofPlace = (): string[] => {
    const k = task.index("k", remainder(task.j, span, pass.kernel.length / radix));
    return scope.twiddlePowers({ period: span * radix, count: span, radix }, k);
  };
  if (stageSpan === 1) return ofPlace();
  const k = task.index("lineK", remainder(task.part, stageSpan, task.parts));
  const ofLine = scope.twiddlePowers(
    { period: stageSpan * span * radix, count: stageSpan, radix },
    k,
  );
  if (span === 1) return ofLine;
  return ofPlace().map((power, row) => scope.library.times(power, at(ofLine, row)));
}

/** Multiplies a finished spectrum by the filter, and swaps it so that the way back runs forwards. */
function filterPoints(
  scope: StageScope,
  { radix }: PlacedPass,
  task: Task,
  points: string,
): string {
  const { library, stage } = scope;
  const filter = { table: "filter", length: stage.convolves ?? 0, padded: stage.length } as const;
  const spectrum = task.value("spectrum", points);
  const first = task.index("bin", sum(task.part, scaled(task.j, task.parts)));
  const filtered = times(radix, (r) => {
    const factor = scope.lookUp(filter, sum(first, (r * stage.length) / radix));
    return library.swapParts(library.times(`${spectrum}[${r}]`, factor));
  });
  return task.value("filtered", arrayOf(scope.dialect, filtered));
}

/** Defines `(firstLine, task)`, which gives a task's transformed points. */
export function defineCompute(scope: StageScope, pass: PlacedPass): Call {
  const { dialect, library } = scope;
  const { radix, from } = pass;
  const task = taskOf(scope, pass, "reads");
  if (from && task.isRagged) {
    task.add(`if (task >= ${task.count}) { return ${dialect.arrayBrackets(radix).join("")}; }`);
  }
  const read = from ? gatherPoints(scope, pass, from, task) : loadPoints(scope, pass, task);
  let points = task.value("x", arrayOf(dialect, read));
  if (radix > 1 && pass.span * pass.stageSpan > 1) {
    const powers = task.value("w", arrayOf(dialect, twiddlePowers(scope, pass, task)));
    points = library.twiddle(radix, points, powers);
  }
  if (pass.turns) points = filterPoints(scope, pass, task, library.dft(radix, points));
  task.add(`return ${library.dft(radix, points)};`);
  const name = `compute${pass.number}`;
  return scope.define({ name, parameters: taskParameters, returns: radix }, task.lines);
}

function scatterPoints(scope: StageScope, pass: PlacedPass, to: Exchange, task: Task): void {
  const { radix, spanWritten: span } = pass;
  const perLine = pass.kernel.length / radix;
  const spread = (): string => {
    const block = scaled(quotient(task.j, span, perLine), to.blockPitch);
    return sum(scaled(task.slot, to.linePitch), block, remainder(task.j, span, perLine));
  };
  const first = task.index("at", to.blockPitch === 1 ? task.place(to.linePitch) : spread());
  task.add(
    ...times(radix, (r) => `${scope.member("exchange")}[${sum(first, r * span)}] = y[${r}];`),
  );
}

function storePoints(scope: StageScope, pass: PlacedPass, task: Task): void {
  const { radix, kernel } = pass;
  const store = defineStore(scope);
  const run = unbrokenRun(scope, pass, task, "target");
  if (run) {
    task.add(`if (task < ${run.points}) { ${store(run.origin, "task", "y[0]")}; }`);
    return;
  }
  const origin = task.origin(scope.stage.target);
  const span = spanWritten(scope.stage);
  const block = scaled(quotient(task.part, span, task.parts), span * kernel.length);
  const first = task.index(
    "index",
    sum(block, remainder(task.part, span, task.parts), scaled(task.j, span)),
  );
  const step = (span * kernel.length) / radix;
  const limit = pointsThrough(scope, "target");
  for (let r = 0; r < radix && r * step < limit; r++) {
    const index = sum(first, r * step);
    const statement = `${store(origin, index, `y[${r}]`)};`;
    task.add((r + 1) * step <= limit ? statement : `if (${index} < ${limit}) { ${statement} }`);
  }
}

/** Defines `(firstLine, task, points)`, which writes what the pass computed. */
export function defineWrite(scope: StageScope, pass: PlacedPass): Call {
  const task = taskOf(scope, pass, "writes");
  if (task.isRagged) task.add(`if (task >= ${task.count}) { return; }`);
  if (pass.to) scatterPoints(scope, pass, pass.to, task);
  else storePoints(scope, pass, task);
  const parameters = { ...taskParameters, y: pass.radix };
  return scope.define({ name: `write${pass.number}`, parameters }, task.lines);
}

/** Defines `(firstLine, task)`, a last pass that stores a real signal's spectrum in pairs of bins. */
export function defineUntanglePass(
  scope: StageScope,
  kernel: StockhamPlan,
  from: Exchange,
): { call: Call; tasks: number } {
  const untangle = defineUntangle(scope);
  const half = scope.stage.target.extent - 1;
  const task = new Task(
    scope,
    kernel,
    { perLine: Math.floor(half / 2) + 1, across: false },
    "writes",
  );
  if (task.isRagged) task.add(`if (task >= ${task.count}) { return; }`);
  const origin = task.origin(scope.stage.target);
  const mirror = task.index("mirror", remainder(`${half} - ${task.j}`, half));
  const point = (name: string, index: string): string => {
    const stored = `${scope.member("exchange")}[${sum(scaled(task.slot, from.linePitch), index)}]`;
    return task.value(name, finishPoint(scope, stored, index));
  };
  task.add(`${untangle(origin, task.j, point("low", task.j), point("high", mirror))};`);
  const call = scope.define({ name: "writeBins", parameters: taskParameters }, task.lines);
  return { call, tasks: task.count };
}
