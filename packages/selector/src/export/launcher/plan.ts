import type { Kernel, Launch, LaunchArgument, Size } from "@kernelpick/kernels";
import { evaluateExpression, parseExpression } from "@kernelpick/predicates";
import { type SelectorDevice, SelectorError } from "../../selector.js";
import type { Dialect, Lines, Section } from "../dialect.js";
import { join } from "../lower.js";
import { atom, type Code, Printer } from "../printer.js";
import { mentions, Names } from "../text.js";
import type { Host } from "./host.js";

/** What a plan is written for. */
export interface Setting {
  readonly dialect: Dialect;
  readonly host: Host;
  readonly section: Section;
  readonly device: SelectorDevice;
}

const scalarSteps = { i32: "integer", u32: "integer", i64: "integer", f32: "single", f64: "real" };
const wholeBuffer = -1;

/** Identifiers for names that come from a kernel. The mark keeps them off every language's own. */
export function localNames(): (name: string) => string {
  const names = new Names();
  return (name) => `${names.of(name)}_`;
}

/** The names of the caller's buffers that a kernel uses. */
export function operandsOf({ launches, scratch = [] }: Kernel): string[] {
  return launches
    .flatMap((launch) => launch.arguments)
    .flatMap((argument) => ("scalar" in argument ? [] : bufferOf(argument)))
    .filter((buffer) => !scratch.some(({ name }) => name === buffer));
}

function bufferOf(argument: Exclude<LaunchArgument, { scalar: string }>): string {
  return "buffer" in argument ? argument.buffer : argument.tensorMap;
}

/** The statements that size and launch one kernel. */
export function writePlan(kernel: Kernel, operands: readonly string[], setting: Setting): Lines {
  const { dialect, host } = setting;
  const { derived = {}, scratch = [], launches } = kernel;
  const local = localNames();
  const printer = printerFor(setting, (name) => (name in derived ? local(name) : undefined));
  const size = (value: Size): string =>
    typeof value === "number"
      ? dialect.literal(value)
      : printer.number(printer.print(parseExpression(value))).text;
  const step = (name: string, ...sizes: Size[]): string => host.step(name, sizes.map(size));
  const slots = [...operands, ...scratch.map(({ name }) => name)];

  function argumentSteps(argument: LaunchArgument): Lines {
    if ("scalar" in argument) {
      return [step(scalarSteps[argument.scalar], argument.withBoxLines ?? argument.value)];
    }
    const slot = slots.indexOf(bufferOf(argument));
    if ("buffer" in argument) {
      return [step("buffer", slot, argument.offsetBytes ?? 0, argument.bytes ?? wholeBuffer)];
    }
    const { extents, strideBytes, boxLines, elementBytes, swizzleBytes, im2col = [] } = argument;
    const box = argument.box.map((size, axis) => (axis === 1 ? (boxLines ?? size) : size));
    return [
      ...extents.map((extent, axis) =>
        step("axis", extent, strideBytes[axis - 1] ?? 0, box[axis] ?? 1),
      ),
      ...im2col.map((axis) => step("window", ...axis)),
      step("map", slot, elementBytes, swizzleBytes),
    ];
  }

  function launchSteps(launch: Launch): Lines {
    const { grid = [1, 1, 1], block = [1, 1, 1], cluster = [1, 1, 1], sharedBytes = 0 } = launch;
    const cuda = [...block, ...cluster, sharedBytes, Number(launch.overlapsPrevious ?? false)];
    const geometry = [...grid, ...(host.language === "cuda" ? cuda : [])].map(size);
    const steps = [
      ...launch.arguments.flatMap(argumentSteps),
      host.step("launch", [host.text(launch.entry), ...geometry]),
    ];
    // An empty launch is passed over whole, since a tensor map of nothing cannot be made.
    const extents = grid.flatMap((extent) => (typeof extent === "string" ? `(${extent}) > 0` : []));
    const tests = [launch.when ?? [], extents].flat().map(parseExpression);
    const { text, conjuncts } = printer.test(join("and", tests));
    return tests.length > 0 ? dialect.when(conjuncts ?? text, steps) : steps;
  }

  const body = [
    ...scratch.map(({ bytes, zeroed = false }) => step("scratch", bytes, Number(zeroed))),
    ...launches.flatMap(launchSteps),
  ];
  // From the last to the first, so that a size which only unused ones need is left out too.
  for (const [name, value] of Object.entries(derived).reverse()) {
    if (mentions(body, local(name)))
      body.unshift(...dialect.declare(local(name), "real", size(value)));
  }
  return body;
}

function printerFor(
  { dialect, host, section, device }: Setting,
  variableFor: (name: string) => string | undefined,
): Printer {
  const printer: Printer = new Printer(dialect, {
    field(name: string): Code {
      const variable = variableFor(name);
      const field = section.fields.find((candidate) => candidate.name === name);
      if (variable) return atom(variable, "real");
      if (field) return atom(dialect.field(field), field.type);
      throw new SelectorError(`a launch needs the field ${name}, which the selector never reads`);
    },
    fact(path, question): Code {
      const live = question ? undefined : host.live(path);
      if (live) return atom(live, "real");
      const [property, word] = [["device", ...path].join("."), JSON.stringify(question?.word)];
      const asked = question
        ? `${word} ${question.kind === "has" ? "in" : "=="} ${property}`
        : property;
      return printer.constant(evaluateExpression(asked, { device }));
    },
  });
  return printer;
}
