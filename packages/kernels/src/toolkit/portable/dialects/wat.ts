/** A vector is a `v128` of four 32-bit lanes. A boolean is 0 or 1, and in a vector a mask. */
import { tensorTypeBits } from "@kernelpick/problem-key";
import type { Launch } from "../../../kernel.js";
import { code, times } from "../../../source-text.js";
import { exp, expLocals } from "../../wat/exp.js";
import { get, set } from "../../wat/text.js";
import { type Buffer, type Dialect, type Entry, extendsSign, type Module } from "../dialect.js";
import { constant, type Native, type Operator, select, type Value } from "../value.js";
import { floatText, integerText } from "./literals.js";

const lineWidth = 96;

/** An instruction in folded form, with an operand on each line if they do not fit on one. */
function fold(instruction: string, ...operands: readonly string[]): string {
  const line = `(${[instruction, ...operands].join(" ")})`;
  if (line.length <= lineWidth && !line.includes("\n")) return line;
  return `(${[instruction, ...operands].join("\n").replaceAll("\n", "\n  ")})`;
}

function shapeOf({ type, lanes }: Pick<Value, "type" | "lanes">): string {
  if (lanes > 1 && type === "i64") throw new Error("a WebAssembly vector cannot hold four i64");
  return `${type === "bool" ? "i32" : type}${lanes > 1 ? "x4" : ""}`;
}

function literal(number: number, { type, lanes }: Value): string {
  if (type !== "f32") return integerText(type === "bool" && lanes > 1 ? -number : number);
  if (Number.isFinite(number)) return floatText(number);
  return Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

/** What an operator is called for floats and for integers, where that is not its own name. */
const instructions: Partial<Record<Operator | Native, readonly [float: string, integer: string]>> =
  {
    div: ["div", "div_s"],
    quotient: ["div", "div_u"],
    min: ["min", "min_s"],
    max: ["max", "max_s"],
    lt: ["lt", "lt_s"],
    le: ["le", "le_s"],
    gt: ["gt", "gt_s"],
    ge: ["ge", "ge_s"],
    shr: ["", "shr_s"],
    round: ["nearest", ""],
  };

function print(value: Value): string {
  const { form, lanes } = value;
  const shape = shapeOf(value);
  if (form.kind === "name") return get(form.name);
  if (form.kind === "element") throw new Error("WebAssembly has no groups to share an array");
  if (form.kind === "constant") {
    const numbers = times(lanes, () => literal(form.value, value)).join(" ");
    return lanes > 1 ? `(v128.const ${shape} ${numbers})` : `(${shape}.const ${numbers})`;
  }
  if (form.kind === "lane") {
    const lane = fold(`${shapeOf(form.vector)}.extract_lane ${form.lane}`, print(form.vector));
    return value.type === "bool" ? fold("i32.and", lane, "(i32.const 1)") : lane;
  }
  const { operator, operands } = form;
  const special = (lanes > 1 ? printVector : printScalar)(operator, value, operands as Operands);
  if (special) return special;
  const [first] = operands;
  if (operator === "convert") return fold(`${shape}.${conversion(first, value)}`, print(first));
  const instruction = instructions[operator]?.[first.type === "f32" ? 0 : 1] ?? operator;
  return fold(`${shapeOf(first)}.${instruction}`, ...operands.map(print));
}

type Operands = readonly [Value, Value, Value];

function conversion(from: Value, to: Value): string {
  if (from.type === "f32") return `trunc_sat_${shapeOf(from)}_s`;
  if (to.type === "f32") return `convert_${shapeOf(from)}_s`;
  return to.type === "i64" ? "extend_i32_s" : "wrap_i64";
}

function printScalar(operator: string, value: Value, [a, b, c]: Operands): string | undefined {
  if (operator === "select") return fold("select", print(b), print(c), print(a));
  if (operator === "not") return fold("i32.eqz", print(a));
  if (operator === "bitcast") return fold(`${value.type}.reinterpret_${a.type}`, print(a));
  if (operator === "exp") return fold("f32x4.extract_lane 0", exp(print(a.splat(4))));
  if (value.type === "f32") return undefined;
  if (operator === "neg") return fold(`${value.type}.sub`, print(constant(0, a.type)), print(a));
  if (operator === "abs") return print(select(a.below(0), a.negated(), a));
  if (operator === "min") return print(select(a.below(b), a, b));
  return operator === "max" ? print(select(a.above(b), a, b)) : undefined;
}

function printVector(operator: string, value: Value, operands: Operands): string | undefined {
  const [a, b, c] = operands;
  switch (operator) {
    case "and":
    case "or":
    case "xor":
    case "not":
      return fold(`v128.${operator}`, ...operands.map(print));
    case "select":
      return fold("v128.bitselect", print(b), print(c), print(a));
    case "bitcast":
      return print(a);
    case "laneNumbers":
      return "(v128.const i32x4 0 1 2 3)";
    case "splat":
      if (a.type !== "bool") return fold(`${shapeOf(value)}.splat`, print(a));
      return fold("i32x4.splat", fold("i32.sub", "(i32.const 0)", print(a)));
    case "exp":
      return exp(print(a));
    case "min":
    case "max": {
      if (value.type !== "f32") return undefined;
      // pmin and pmax are one instruction on x86, but pass on a NaN in their first operand only.
      const extreme = fold(`f32x4.p${operator}`, print(a), print(b));
      if (Number.isFinite(b.constant)) return extreme;
      return fold("v128.or", extreme, fold("v128.and", print(b), print(b.differs(b))));
    }
    case "div":
      if (value.type === "f32") return undefined;
      return pack(times(4, (lane) => a.lane(lane).over(b.lane(lane))));
    default:
      return undefined;
  }
}

function pack([first, ...rest]: readonly Value[]): string {
  const vector = (first as Value).splat(4);
  return rest.reduce(
    (packed, lane, at) => fold(`${shapeOf(vector)}.replace_lane ${at + 1}`, packed, print(lane)),
    print(vector),
  );
}

function bitsOf({ type }: Buffer): number {
  return Math.max(8, tensorTypeBits[type]);
}

function address(buffer: Buffer, index: Value): string {
  const shift = Math.log2(bitsOf(buffer) / 8);
  return fold("i32.add", get(buffer.name), print(shift ? index.shiftedLeft(shift) : index));
}

/** How a scalar instruction names a width that is not its type's own. */
function narrowWidth(buffer: Buffer, { type }: Value): string {
  return type.endsWith(String(bitsOf(buffer))) ? "" : String(bitsOf(buffer));
}

function load(name: Value, buffer: Buffer, index: Value): string {
  const [at, sign] = [address(buffer, index), extendsSign(buffer.type) ? "s" : "u"];
  const width = narrowWidth(buffer, name);
  if (name.lanes === 1) return fold(`${name.type}.load${width && `${width}_${sign}`}`, at);
  if (width !== "8") return fold(width ? `v128.load16x4_${sign}` : "v128.load", at);
  const shorts = fold(`i16x8.extend_low_i8x16_${sign}`, fold("v128.load32_zero", at));
  return fold(`i32x4.extend_low_i16x8_${sign}`, shorts);
}

function store(buffer: Buffer, index: Value, value: Value): string {
  const [at, text] = [address(buffer, index), print(value)];
  const width = narrowWidth(buffer, value);
  if (value.lanes === 1) return fold(`${value.type}.store${width}`, at, text);
  if (!width) return fold("v128.store", at, text);
  const bytes = bitsOf(buffer) / 8;
  const low = times(16, (byte) => (4 * Math.floor(byte / bytes) + (byte % bytes)) % 16);
  const packed = fold(`i8x16.shuffle ${low.join(" ")}`, text, text);
  return fold(`v128.store${32 * bytes}_lane 0`, at, packed);
}

function assign(target: Value, text: string): string {
  return fold(`local.set $${target.name}`, text);
}

function when(condition: Value, body: readonly string[]): string {
  return code`
    (if ${print(condition)} (then
      ${body}))`;
}

/** Declarations, as many to a line as fit. */
function declarations(kind: string, variables: readonly (readonly string[])[]): string {
  const all = variables.map(([name, type]) => `(${kind} $${name} ${type}) `).join("");
  return all.replace(/(.{1,96}\)) /g, "$1\n").trimEnd();
}

function printModule({ buffers, scalars, entries }: Module): {
  source: string;
  launches: Launch[];
} {
  const parameters = [
    ...buffers.map(({ name }) => [name, "i32"]),
    ...scalars.map(({ name, type }) => [name, type]),
  ];
  const printEntry = ({ name, locals, body }: Entry): string => {
    const usesExp = body.some((statement) => statement.includes(expLocals[0]));
    const all = [
      ...locals.map((local) => [local.name, local.lanes > 1 ? "v128" : shapeOf(local)]),
      ...(usesExp ? expLocals.map((local) => [local, "v128"]) : []),
    ];
    return code`
      (func (export "${name}")
        ${declarations("param", parameters)}
        ${declarations("local", all)}
        ${body})`;
  };
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${entries.map(printEntry)})`;
  const given = [
    ...buffers.map(({ name }) => ({ buffer: name })),
    ...scalars.map(({ type, value }) => ({ scalar: type, value })),
  ];
  const launches = entries.map(({ name, when }) => ({
    entry: name,
    arguments: given,
    ...(when && { when }),
  }));
  return { source, launches };
}

export const watDialect: Dialect = {
  isGpu: false,
  natives: ["exp"],
  keepsNan: true,
  isLax: false,
  scalarName: (name) => name,
  declare: (name, value) => assign(name, print(value)),
  declareLanes: (name, lanes) => assign(name, pack(lanes)),
  load: (name, from, index) => assign(name, load(name, from, index)),
  store,
  assign: (target, value) => assign(target, print(value)),
  when,
  // It tests at the bottom, so that a turn costs one branch.
  loop(counter, { from, to, by }, body) {
    const turns = code`
      (loop $${counter.name}
        ${body}
        ${set(counter.name, print(counter.plus(by)))}
        (br_if $${counter.name} ${print(counter.below(to))}))`;
    return `${assign(counter, print(from))}\n${when(counter.below(to), [turns])}`;
  },
  barrier: "",
  print: printModule,
};
