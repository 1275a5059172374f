/** A vector is an array in registers, and a statement about one is a loop over its lanes. */
import type { TensorType } from "@kernelpick/problem-key";
import type { Launch } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { alignedVector, conversions } from "../../cuda/elements.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../cuda/entry-point.js";
import { launchOverlap } from "../../cuda/launch-overlap.js";
import type { Dialect, Entry, Module } from "../dialect.js";
import type { Native, Operator, Value, ValueType } from "../value.js";
import { atom, block, bound, call, level, type Printed, symbolic } from "./infix.js";
import { floatText, integerText, nonFiniteBits } from "./literals.js";

const valueTypes: Readonly<Record<ValueType, string>> = {
  f32: "float",
  i32: "int",
  i64: "long long",
  bool: "bool",
};

const elementTypes: Readonly<Record<TensorType, string>> = {
  f32: "float",
  f16: "unsigned short",
  bf16: "unsigned short",
  i64: "long long",
  u64: "long long",
  i32: "int",
  u32: "unsigned",
  i16: "short",
  u16: "unsigned short",
  i8: "signed char",
  u8: "unsigned char",
  i4: "unsigned char",
  u4: "unsigned char",
  bool: "unsigned char",
};

/** The others are the operator's name and an f. */
const floatFunctions: Partial<Record<Operator | Native, string>> = {
  abs: "fabsf",
  min: "fminf",
  max: "fmaxf",
  round: "rintf",
  halfToFloat: "halfToFloat",
};

const laneAccess = code`
  ${alignedVector}

  template <class Lane, int COUNT, class Element>
  __device__ void loadLanes(Lane (&lanes)[COUNT], const Element* from) {
    const auto vector = *(const Vector<Element, COUNT>*)from;
    for (int lane = 0; lane < COUNT; lane++) lanes[lane] = vector.elements[lane];
  }

  template <class Element, class Lane, int COUNT>
  __device__ void storeLanes(Element* to, const Lane (&lanes)[COUNT]) {
    Vector<Element, COUNT> vector;
    for (int lane = 0; lane < COUNT; lane++) vector.elements[lane] = lanes[lane];
    *(Vector<Element, COUNT>*)to = vector;
  }`;

function literal(value: number, type: ValueType): string {
  if (type === "bool") return String(value !== 0);
  if (type === "f32") {
    return Number.isFinite(value)
      ? `${floatText(value)}f`
      : `__uint_as_float(${nonFiniteBits(value)})`;
  }
  // The least integer's magnitude is too large for its type.
  if (type === "i32") return value === -(2 ** 31) ? "int(0x80000000)" : integerText(value);
  return value === -(2 ** 63) ? "(long long)(1ULL << 63)" : `${integerText(value)}LL`;
}

/** One lane of a value, which `lane` names or numbers. */
function print(value: Value, lane: string = "lane"): Printed {
  const { form, type } = value;
  const inLane = value.lanes > 1 ? `[${lane}]` : "";
  if (form.kind === "constant") return atom(literal(form.value, type));
  if (form.kind === "name") return atom(`${form.name}${inLane}`);
  if (form.kind === "element") return atom(`${form.array}[${print(form.index).text}]${inLane}`);
  if (form.kind === "lane") return print(form.vector, String(form.lane));
  const { operator } = form;
  const operands = form.operands.map((operand) => print(operand, lane));
  const [first, second, third] = operands as [Printed, Printed, Printed];
  switch (operator) {
    case "splat":
      return first;
    case "laneNumbers":
      return atom(lane);
    case "quotient":
      return atom(`int(unsigned(${first.text}) / ${bound(second, level.prefix)})`);
    case "select": {
      const parts = [first, second, third].map((part) => bound(part, level.comparison));
      return { text: `${parts[0]} ? ${parts[1]} : ${parts[2]}`, level: level.loose };
    }
    case "dotSignedBytes":
      return call("__dp4a", ...operands);
    case "dotBytes":
      return call("int", call("__dp4a", ...operands.map((word) => call("unsigned", word))));
    case "bitcast":
      return call(type === "f32" ? "__int_as_float" : "__float_as_int", first);
    case "convert":
      // A plain cast of a float out of range is undefined.
      if (form.operands[0].type === "f32") {
        return call(type === "i32" ? "__float2int_rz" : "__float2ll_rz", first);
      }
      return { text: `(${valueTypes[type]})${bound(first, level.atom)}`, level: level.prefix };
    default: {
      const name = type === "f32" ? (floatFunctions[operator] ?? `${operator}f`) : operator;
      return symbolic(operator, first, second) ?? call(name, ...operands);
    }
  }
}

function declaration(name: Value): string {
  const lanes = name.lanes > 1 ? `[${name.lanes}]` : "";
  return `${valueTypes[name.type]} ${name.name}${lanes}`;
}

function assign(target: Value, value: Value): string {
  const loop = target.lanes > 1 ? `for (int lane = 0; lane < ${target.lanes}; lane++) ` : "";
  return `${loop}${print(target).text} = ${print(value).text};`;
}

function declareScalar(name: Value, text: string): string {
  return `${name.changes ? "" : "const "}${declaration(name)} = ${text};`;
}

/** At most so many scalars share a line of a declaration. */
const scalarsPerLine = 6;

function printModule({ buffers, scalars, shared, entries, threads, overlap, resident }: Module): {
  source: string;
  launches: Launch[];
} {
  const sizes = scalars.map(({ name, type, value }) =>
    scalar(type === "f32" ? "float" : "int", name, value),
  );
  const parameters = [
    buffers.map(({ name, type, isWritten }) =>
      buffer(`${isWritten ? "" : "const "}${elementTypes[type]}*`, name),
    ),
    ...sizes.flatMap((_, at) =>
      at % scalarsPerLine ? [] : [sizes.slice(at, at + scalarsPerLine)],
    ),
  ];
  const printEntry = ({ name, body }: Entry): string => {
    const whole = code`
      const int group = blockIdx.x, thread = threadIdx.x;
      admitNextLaunch();
      awaitPreviousLaunch();
      ${body}`;
    return entryPoint(name, resident ? `${threads}, ${resident}` : `${threads}`, parameters, whole);
  };
  const functions = entries.map(printEntry).join("\n\n");
  const source = code`
    ${/halfToFloat|floatToHalf/.test(functions) && conversions("f16")}

    ${buffers.some(({ lanes }) => lanes > 1) && laneAccess}

    ${launchOverlap(overlap)}

    ${shared.map(({ name, length, element: { type, lanes } }) => `__shared__ ${valueTypes[type]} ${name}[${length}]${lanes > 1 ? `[${lanes}]` : ""};`)}

    ${functions}`;
  const launches = entries.map(
    ({ name, groups, when }): Launch => ({
      entry: name,
      arguments: argumentsOf(parameters),
      grid: [groups, 1, 1],
      block: [threads, 1, 1],
      overlapsPrevious: overlap,
      ...(when && { when }),
    }),
  );
  return { source, launches };
}

export const cudaDialect: Dialect = {
  isGpu: true,
  // biome-ignore format: a table
  natives: ["exp", "log", "sin", "cos", "atan", "tanh", "erf", "pow", "fmod", "halfToFloat", "floatToHalf"],
  keepsNan: false,
  isLax: false,
  scalarName: (name) => name,
  declare: (name, value) =>
    name.lanes > 1
      ? `${declaration(name)};\n${assign(name, value)}`
      : declareScalar(name, print(value).text),
  declareLanes: (name, lanes) =>
    declareScalar(name, `{${lanes.map((lane) => print(lane).text).join(", ")}}`),
  load(name, from, index) {
    const element = `${from.name}[${print(index).text}]`;
    if (name.lanes === 1) return declareScalar(name, element);
    return `${declaration(name)};\nloadLanes(${name.name}, &${element});`;
  },
  store(to, index, value) {
    const element = `${to.name}[${print(index).text}]`;
    if (value.lanes === 1) return `${element} = ${print(value).text};`;
    return `storeLanes(&${element}, ${value.name});`;
  },
  assign,
  when: (condition, body) => block(`if (${print(condition).text})`, body),
  loop({ name }, { from, to, by }, body) {
    const advance = by.constant === 1 ? `${name}++` : `${name} += ${print(by).text}`;
    const test = `${name} < ${bound(print(to), level.sum)}`;
    return block(`for (int ${name} = ${print(from).text}; ${test}; ${advance})`, body);
  },
  barrier: "__syncthreads();",
  print: printModule,
};

/** A scalar's expression, for a kernel that is otherwise written in CUDA itself. */
export function cudaText(value: Value): string {
  return print(value).text;
}
