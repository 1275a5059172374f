import {
  type ElementwiseProblem,
  elementwiseSchema,
  type Problem,
  parseTerm,
  subterms,
  type Term,
} from "@kernelpick/problem-key";
import type { ParallelAxis, Part } from "../../family.js";
import { times } from "../../source-text.js";
import type { Buffer } from "../../toolkit/portable/dialect.js";
import { type PortableKernels, portableKernels } from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { cast, load, store } from "../../toolkit/portable/storage.js";
import { constant, integer, ramp, select, type Value } from "../../toolkit/portable/value.js";
import { numberedAxes, refuseView, viewPosition } from "../../toolkit/portable/views.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { functions, literalType } from "./functions.js";
import {
  type Access,
  inputsOf,
  layoutsOf,
  type Signature,
  signatureOf,
  tensorsOf,
  typeOf,
} from "./signature.js";

export const elementwiseKernels: PortableKernels<ElementwiseProblem> = portableKernels({
  schema: elementwiseSchema,
  signature: signatureOf,
  tensors: tensorsOf,
  layouts: layoutsOf,
  write,
  parallelAxes,
  refusal: (problem) =>
    [...inputsOf(problem.formula), { name: "y", indices: [] }]
      .filter(({ name }) => problem[`${name}Type` as "aType"] !== "index")
      .map(({ name, indices }) => refuseView(problem, name, indices.length > 0))
      .find(Boolean),
});

/** A part is the same problem with a shorter axis, and with its views moved along that. */
function parallelAxes(problem: ElementwiseProblem): ParallelAxis<ElementwiseProblem>[] {
  const fields: Problem = problem;
  const views = [...inputsOf(problem.formula).map(({ name }) => name), "y"];
  return times(problem.rank, (axis) => ({
    extent: Number(fields[`n${axis}`]),
    // Two threads should not write one cache line.
    granule: axis === 0 ? 64 : 1,
    slice(start: number, count: number): Part<ElementwiseProblem> {
      const offsets = views.map((view) => [
        `${view}Offset`,
        Number(fields[`${view}Offset`]) + start * Number(fields[`${view}${axis}`]),
      ]);
      const changes = Object.fromEntries([[`n${axis}`, count], ...offsets]);
      return { problem: Object.assign({}, problem, changes), offsets: {} };
    },
  })).reverse();
}

/** One operand, as a row of positions reads it. */
interface Source {
  readonly buffer: Buffer | undefined;
  readonly access: Access;
  /** Its position at the start of the row. */
  readonly start: Value;
}

function write(k: Writer, parameters: Signature): void {
  const { formula, rank } = parameters;
  const root = parseTerm(formula);
  // A copy of 16-bit floats moves their bits, which is quicker than converting them twice.
  const isCopy =
    root.kind === "operand" &&
    parameters.yType.endsWith("f16") &&
    typeOf(parameters, root.name) === parameters.yType &&
    !root.index?.text.match(`\\b${root.name}\\b`);
  const yType = isCopy ? "u16" : parameters.yType;
  const accessOf = (name: string): Access => (parameters[`${name}Access`] ?? "strided") as Access;
  const varies = ({ text }: Term): boolean =>
    inputsOf(text).some(({ name }) => accessOf(name) !== "broadcast");
  const inputs = inputsOf(formula).map(({ name, indices }) => {
    const type = isCopy && name === root.name ? yType : typeOf(parameters, name);
    const isScattered = accessOf(name) === "dense" && indices.some(varies);
    const access = isScattered ? "strided" : accessOf(name);
    return { name, access, buffer: type === "index" ? undefined : k.buffer(name, type) };
  });
  const y = k.buffer("y", yType);
  const terms = [...subterms(root).values()];

  const axes = numberedAxes(rank);
  const tiled = axes.find(([, extent]) => extent === parameters.tiledAxis);

  overPositions(k, { name: elementwiseSchema.op, tiled }, axes, (outer, along) => {
    const startOf = (name: string): Value => k.let(`${name}Row`, viewPosition(k, name, outer, 1));
    const sources = new Map<string, Source>(
      inputs.map((input) => [input.name, { ...input, start: startOf(input.name) }]),
    );
    const yStart = startOf("y");
    // What is the same along a row is computed before it.
    const fixed = new Map<string, Value>();
    for (const term of terms.filter((term) => !varies(term))) {
      fixed.set(
        term.text,
        evaluate(k, term, { sources, known: fixed, first: integer(0), lanes: 1 }),
      );
    }
    along((first, lanes) => {
      const known = new Map(fixed);
      for (const term of terms.filter(varies)) {
        known.set(term.text, evaluate(k, term, { sources, known, first, lanes }));
      }
      const step = accessOf("y") === "dense" ? first : first.times(k.size("y0"));
      store(k, y, yStart.plus(step), (known.get(formula) as Value).splat(lanes));
    });
  });
}

/** Some lanes of a row, and the values there of the terms that have been written so far. */
interface Scope {
  readonly sources: ReadonlyMap<string, Source>;
  readonly known: ReadonlyMap<string, Value>;
  readonly first: Value;
  readonly lanes: number;
}

function evaluate(k: Writer, term: Term, scope: Scope): Value {
  const written = ({ text }: Term): Value => scope.known.get(text) as Value;
  const name = `t${scope.known.size}`;
  switch (term.kind) {
    case "number":
      // Layers that differ only in a scale then share one source, and so one compilation.
      if (isLong(term.value)) return k.real(`number${scope.known.size}`, term.value);
      return constant(term.value, literalType(term.value));
    case "operand":
      return read(k, term.name, term.index && written(term.index), scope);
    case "cast":
      return k.let(name, cast(k, term.type, written(term.operand)));
    case "call": {
      const operands = term.operands.map(written) as [Value, Value, Value];
      // WGSL refuses a constant expression that overflows or leaves a function's domain.
      if (operands.every((operand) => operand.constant !== undefined)) {
        operands[0] = k.bind("literal", operands[0]);
      }
      return k.let(name, functions[term.name](k, ...operands));
    }
  }
}

/** Whether a number is a float with more digits than a formula's own constants have, such as 0.5. */
function isLong(number: number): boolean {
  const isFloat = literalType(number) === "f32" && Number.isFinite(Math.fround(number));
  return isFloat && Number(number.toPrecision(3)) !== number && number !== 0;
}

function read(k: Writer, name: string, index: Value | undefined, scope: Scope): Value {
  const { first, lanes } = scope;
  const { buffer, access, start } = scope.sources.get(name) as Source;
  const row = index ? start.plus(inRange(k, name, index).times(k.size(`${name}Step`))) : start;
  if (buffer && access === "dense") return load(k, buffer, row.plus(first), lanes);
  const stride = access === "broadcast" ? undefined : k.size(`${name}0`);
  const position = stride ? ramp(row.plus(first.times(stride)), stride, lanes) : row;
  return buffer ? load(k, buffer, position) : k.let(`${name}Value`, position);
}

/** A negative index counts back from the end, and one that is out of range goes to the nearer end. */
function inRange(k: Writer, name: string, given: Value): Value {
  const index = k.let(`${name}Given`, given.type === "i64" ? given : given.to("i32"));
  const count = k.size(`${name}Count`).to(index.type);
  const forward = k.let(`${name}Index`, select(index.below(0), index.plus(count), index));
  return forward.clamp(0, count.minus(1)).to("i32");
}
