import type { Launch } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { shaderInterface } from "../../wgsl/bindings.js";
import { builtins, groupIndex } from "../../wgsl/grid.js";
import type { Dialect, Entry, Module } from "../dialect.js";
import { constant, type Value } from "../value.js";
import { atom, block, bound, call, level, type Printed, symbolic } from "./infix.js";
import { floatText, integerText, nonFiniteBits } from "./literals.js";
import { bufferPart, loadText, storeText } from "./wgsl-buffers.js";

const fromBits = code`
  // A constant expression may not be infinite or NaN, but a function's result may.
  fn fromBits(bits: u32) -> f32 { return bitcast<f32>(bits); }`;

function typeName({ type, lanes }: Pick<Value, "type" | "lanes">): string {
  if (type === "bool") return lanes > 1 ? "vec4<bool>" : "bool";
  const letter = type === "f32" ? "f" : "i";
  return lanes > 1 ? `vec4${letter}` : `${letter}32`;
}

function literal(value: number, { type }: Value): string {
  if (type === "bool") return String(value !== 0);
  if (type !== "f32") return integerText(constant(value, "i32").constant ?? 0);
  return Number.isFinite(value) ? floatText(value) : `fromBits(${nonFiniteBits(value)})`;
}

/** A vector with one value in all lanes as that scalar, which some operators take beside a vector. */
function printNarrow(value: Value): Printed {
  const { form } = value;
  if (form.kind === "constant") return atom(literal(form.value, value));
  return print(form.kind === "operation" && form.operator === "splat" ? form.operands[0] : value);
}

function print(value: Value): Printed {
  const { form, type, lanes } = value;
  if (form.kind === "constant") {
    return lanes > 1 ? call(typeName(value), printNarrow(value)) : printNarrow(value);
  }
  if (form.kind === "name") return atom(form.name);
  if (form.kind === "element") return atom(`${form.array}[${print(form.index).text}]`);
  if (form.kind === "lane") {
    return atom(`${bound(print(form.vector), level.atom)}.${"xyzw"[form.lane]}`);
  }
  const { operator, operands } = form;
  const [first, second, third] = operands as [Value, Value, Value];
  switch (operator) {
    case "splat":
      return call(typeName(value), print(first));
    case "laneNumbers":
      return atom("vec4i(0, 1, 2, 3)");
    case "quotient":
      return atom(`i32(u32(${print(first).text}) / u32(${print(second).text}))`);
    case "select":
      return call("select", print(third), print(second), printNarrow(first));
    case "dotSignedBytes":
    case "dotBytes": {
      const words = [first, second].map((word) => call("u32", print(word)));
      const sum = call(operator === "dotBytes" ? "dot4U8Packed" : "dot4I8Packed", ...words);
      return symbolic("add", print(third), call("i32", sum)) as Printed;
    }
    case "bitcast":
      return call(`bitcast<${typeName(value)}>`, print(first));
    case "convert":
      return typeName(first) === typeName(value)
        ? print(first)
        : call(typeName(value), print(first));
    case "shl":
    case "shr": {
      const count = second.constant === undefined ? call("u32", print(second)) : print(second);
      return symbolic(operator, print(first), lanes > 1 ? call("vec4u", count) : count) as Printed;
    }
    case "add":
    case "sub":
    case "mul":
    case "div": {
      const isMixed = printsNarrow(first) && !printsNarrow(second);
      const sides = isMixed
        ? [printNarrow(first), print(second)]
        : [print(first), printNarrow(second)];
      return symbolic(operator, ...(sides as [Printed, Printed])) as Printed;
    }
    default: {
      const printed = operands.map(print) as [Printed, Printed?];
      const symbol = operator === "xor" && type === "bool" ? "ne" : operator;
      return symbolic(symbol, printed[0], printed[1]) ?? call(operator, ...(printed as Printed[]));
    }
  }
}

function printsNarrow({ form }: Value): boolean {
  return form.kind === "constant" || (form.kind === "operation" && form.operator === "splat");
}

function declare(name: Value, text: string): string {
  return `${name.changes ? "var" : "let"} ${name.name} = ${text};`;
}

function printModule({ buffers, scalars, shared, entries, threads }: Module): {
  source: string;
  launches: Launch[];
} {
  const parts = buffers.map(bufferPart);
  const ofType = (wanted: string): Record<string, string | number> =>
    Object.fromEntries(
      scalars.filter(({ type }) => type === wanted).map(({ name, value }) => [name, value]),
    );
  const shader = shaderInterface(
    parts.flatMap(({ bindings }) => bindings),
    { i32: ofType("i32"), f32: ofType("f32") },
  );
  // Every launch binds all buffers, so an entry point must mention those that it has no use for.
  const printEntry = ({ name, buffers: used, body }: Entry): string => code`
    @compute @workgroup_size(${threads})
    fn ${name}(
      ${builtins.replace("group:", "groupId:").replace("thread:", "threadId:")}
    ) {
      let group = i32(groupIndex(groupId, groups));
      let thread = i32(threadId);
      ${buffers.map((buffer) => !used.has(buffer) && `_ = &${buffer.name};`)}
      ${body}
    }`;
  const functions = entries.map(printEntry).join("\n\n");
  const source = code`
    ${shader.declarations}
    ${shared.map(({ name, element, length }) => `var<workgroup> ${name}: array<${typeName(element)}, ${length}>;`)}

    ${groupIndex}

    ${functions.includes("fromBits(") && fromBits}

    ${parts.map((part) => part.source).join("\n\n")}

    ${functions}`;
  const launches = entries.map(({ name, groups, when }) => ({
    ...shader.launch(name, String(groups)),
    ...(when && { when }),
  }));
  return { source, launches };
}

export const wgslDialect: Dialect = {
  isGpu: true,
  avoidsBranches: true,
  // Its sine and cosine may be wrong beyond ±π, and its tanh overflows on some devices.
  natives: ["exp", "log"],
  keepsNan: false,
  isLax: true,
  scalarName: (name) => `problem.${name}`,
  declare: (name, value) => declare(name, print(value).text),
  declareLanes: (name, lanes) => declare(name, call(typeName(name), ...lanes.map(print)).text),
  load: (name, from, index) => declare(name, loadText(from, print(index))),
  store: (to, index, value) => storeText(to, print(index), print(value).text),
  assign: (target, value) => `${print(target).text} = ${print(value).text};`,
  when: (condition, body) => block(`if (${print(condition).text})`, body),
  loop({ name }, { from, to, by }, body) {
    const advance = by.constant === 1 ? `${name}++` : `${name} += ${print(by).text}`;
    const test = `${name} < ${bound(print(to), level.sum)}`;
    return block(`for (var ${name} = ${print(from).text}; ${test}; ${advance})`, body);
  },
  barrier: "workgroupBarrier();",
  print: printModule,
};
