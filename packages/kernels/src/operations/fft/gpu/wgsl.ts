import { code } from "../../../source-text.js";
import type { Dialect, StageText, ValueType } from "./dialect.js";

function typeName(type: ValueType): string {
  if (typeof type === "number") return `array<complex, ${type}>`;
  return type === "index" ? "u32" : type;
}

const member = (stage: string, name: string): string => `${stage}_${name}`;

function entryPoint(stage: StageText): string {
  const { name, bindings, sharedPoints } = stage;
  const declarations = bindings.map(({ name: binding, element, writable }, index) => {
    const variable = `var<storage, ${writable ? "read_write" : "read"}> ${member(name, binding)}`;
    return `@group(0) @binding(${index}) ${variable}: array<${element}>;`;
  });
  return code`
    // ${stage.comment}
    ${declarations}
    @group(0) @binding(${bindings.length}) var<uniform> ${member(name, "lines")}: u32;
    ${sharedPoints > 0 && `var<workgroup> ${member(name, "exchange")}: ${typeName(sharedPoints)};`}

    ${stage.functions.join("\n\n")}

    @compute @workgroup_size(${stage.threads})
    fn ${name}(
      @builtin(local_invocation_index) thread: u32,
      @builtin(workgroup_id) place: vec3u,
      @builtin(num_workgroups) grid: vec3u,
    ) {
      let group = place.y * grid.x + place.x;
      ${stage.body}
    }`;
}

export const wgslDialect: Dialect = {
  prelude: code`
    alias real = f32;
    alias complex = vec2f;`,
  barrier: "workgroupBarrier();",
  literal: (value) => value.toFixed(9),
  arrayBrackets: (count) => [`${typeName(count)}(`, ")"],
  declareIndex: (name, value) => `let ${name}: u32 = ${value};`,
  declare: (name, value) => `let ${name} = ${value};`,
  select: (condition, ifTrue, ifFalse) => `select(${ifFalse}, ${ifTrue}, ${condition})`,
  define({ name, parameters, returns }, body) {
    const list = Object.entries(parameters).map(([each, of]) => `${each}: ${typeName(of)}`);
    return code`
      fn ${name}(${list.join(", ")})${returns !== undefined && ` -> ${typeName(returns)}`} {
        ${body}
      }`;
  },
  member,
  entryPoint,
  resources: () => ({}),
};
