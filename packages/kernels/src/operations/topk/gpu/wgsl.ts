import { code } from "../../../source-text.js";
import { infinityBits, type ValueType, valuesPerVector } from "../operands.js";
import {
  calledBy,
  type Dialect,
  type EntryPoint,
  entryStruct,
  type Layout,
  type Module,
  textOf,
} from "./dialect.js";

/** Shaders may assume that no float is NaN or infinite, so values never become floats here. */
function canonical(type: ValueType): string {
  const [widened, infinity] =
    type === "f32" ? ["bits", infinityBits.f32] : ["bits << 16", infinityBits[type] << 16];
  return code`
    fn canonical(bits: u32) -> u32 {
      let word = ${widened};
      let magnitude = word & 0x7fffffff;
      return select(select(word, 0u, magnitude == 0), 0x7fffffffu, magnitude > 0x${infinity.toString(16)});
    }`;
}

function valueAccess({ type, vectors }: Layout): Record<string, string> {
  const wordAt = (word: string): string =>
    vectors ? `input[${word} / 4][${word} % 4]` : `input[${word}]`;
  const readVector = `fn readVector(at: Offset) -> vec4u { return input[at / ${valuesPerVector(type)}]; }`;
  if (type === "f32") {
    return {
      readVector,
      readValue: `fn readValue(at: Offset) -> u32 { return ${wordAt("at")}; }`,
      writeValue: "fn writeValue(at: Offset, bits: u32) { values[at] = bits; }",
    };
  }
  return {
    readVector,
    readValue: code`
      fn readValue(at: Offset) -> u32 {
        let word = at / 2;
        return extractBits(${wordAt("word")}, 16 * (at % 2), 16);
      }`,
    writeValue: code`
      // Another thread may be writing the other half of the word.
      fn writeValue(at: Offset, bits: u32) {
        let shift = 16 * (at % 2);
        atomicAnd(&values[at / 2], ~(0xffffu << shift));
        atomicOr(&values[at / 2], bits << shift);
      }`,
  };
}

const cooperation = {
  beats: code`
    fn beats(a: Entry, b: Entry) -> bool {
      return select(a.key > b.key, a.tag > b.tag, a.key == b.key);
    }`,
  agreed: code`
    var<workgroup> agreement: u32;

    fn agreed(value: u32) -> u32 {
      if (thread == 0) { agreement = value; }
      return workgroupUniformLoad(&agreement);
    }`,
  sumBefore: code`
    var<workgroup> threadSums: array<u32, THREADS>;
    var<workgroup> teamSums: array<u32, THREADS / 16>;

    fn sumBefore(value: u32) -> u32 {
      threadSums[thread] = value;
      workgroupBarrier();
      var sum = 0u;
      for (var other = thread - thread % 16; other < thread; other++) { sum += threadSums[other]; }
      if (thread % 16 == 15) { teamSums[thread / 16] = sum + value; }
      workgroupBarrier();
      for (var team = 0u; team < thread / 16; team++) { sum += teamSums[team]; }
      return sum;
    }`,
  subgroupBarrier: "fn subgroupBarrier() { workgroupBarrier(); }",
};

function bindings({ layout, scratch, sizes }: Module): string {
  const elements = {
    input: layout.vectors ? "vec4u" : "u32",
    values: layout.type === "f32" ? "u32" : "atomic<u32>",
    indices: "u32",
    ...scratch,
  };
  const variables = Object.entries(elements).map(
    ([name, element]) =>
      `var<storage, ${name === "input" ? "read" : "read_write"}> ${name}: array<${element}>;`,
  );
  return code`
    struct Sizes { ${sizes.map((name) => `${name}: u32`).join(", ")} }

    ${[...variables, "var<uniform> sizes: Sizes;"].map(
      (variable, index) => `@group(0) @binding(${index}) ${variable}`,
    )}
    var<private> thread: u32;`;
}

function entryPoint({ name, comment, body }: EntryPoint, { scratch }: Module): string {
  const buffers = ["input", "values", "indices", ...Object.keys(scratch)];
  return code`
    // ${comment}
    @compute @workgroup_size(THREADS)
    fn ${name}(
      @builtin(local_invocation_index) invocation: u32,
      @builtin(workgroup_id) place: vec3u,
      @builtin(num_workgroups) grid: vec3u,
    ) {
      ${buffers.map((buffer) => `_ = &${buffer};`).join(" ")}
      thread = invocation;
      let group = place.y * grid.x + place.x;
      ${body}
    }`;
}

export const wgslDialect: Dialect = {
  language: "wgsl",
  subgroupsPerGroup: 1,
  write(module: Module): string {
    const { layout, threads, usesSubgroups, parts, entryPoints } = module;
    const library = { canonical: canonical(layout.type), ...valueAccess(layout), ...cooperation };
    const sections = [
      code`
        ${usesSubgroups && "enable subgroups;\ndiagnostic(off, subgroup_uniformity);"}

        alias Offset = u32;
        const THREADS = ${threads}u;`,
      entryStruct,
      bindings(module),
      ...calledBy(textOf(module), library),
      ...parts,
      ...entryPoints.map((each) => entryPoint(each, module)),
    ];
    return `${sections.join("\n\n")}\n`;
  },
};
