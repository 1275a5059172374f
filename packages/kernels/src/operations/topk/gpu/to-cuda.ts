/** Respells the kernels' WGSL as CUDA C++. It knows the few forms that they use, a line at a time. */
import { code } from "../../../source-text.js";

/** CUDA's atomic functions work on plain words. */
export function cudaType(type: string): string {
  return type.replace("atomic<u32>", "u32");
}

/** The `name: type` pairs of a parameter list or a struct. */
function fieldsOf(list: string): { name: string; typed: string }[] {
  return Array.from(list.matchAll(/(\w+): (\w+)/g), ([, name = "", type]) => ({
    name,
    typed: `${type} ${name}`,
  }));
}

function signature(name: string, parameters: string, result = "void"): string {
  const list = fieldsOf(parameters).map(({ typed }) => typed);
  return `__device__ __forceinline__ ${result} ${name}(${list.join(", ")}) {`;
}

function struct(name: string, members: string): string {
  const fields = fieldsOf(members);
  const typed = fields.map((field) => field.typed);
  const initialisers = fields.map((field) => `${field.name}(${field.name})`);
  return code`
    struct __align__(8) ${name} {
      ${typed.map((field) => `${field};`)}
      ${name}() = default;
      __device__ ${name}(${typed.join(", ")}) : ${initialisers.join(", ")} {}
    };`;
}

const countsToConstant = /= 0u; \w+ < [A-Z_]+;/;

const rules: readonly (readonly [RegExp, (...groups: string[]) => string])[] = [
  [/atomic<u32>/g, cudaType],
  [/^fn (\w+)\((.*?)\)(?: -> (\w+))? \{/gm, (_, name, list, type) => signature(name, list, type)],
  [/^struct (\w+) \{ (.*) \}$/gm, (_, name, members) => struct(name, members)],
  [/^alias /gm, () => "using "],
  [/^const /gm, () => "constexpr u32 "],
  // A list of entries may outgrow static shared memory, so its launch gives the size.
  [/^var<workgroup> list: .*;/gm, () => "extern __shared__ Entry list[];"],
  [/^var<workgroup> (\w+): (.*);/gm, (_, name, type) => `__shared__ ${type} ${name};`],
  [/\bvar (\w+): (.*);/g, (_, name, type) => `${type} ${name}{};`],
  // Arrays stay in registers only if loops over them are unrolled. Other loops have few turns.
  [
    /^( *)for \(.*$/gm,
    (line, margin) => `${margin}#pragma unroll${countsToConstant.test(line) ? "" : " 1"}\n${line}`,
  ],
  [/\blet (?=\w+ =)/g, () => "const auto "],
  [/\bvar (?=\w+ =)/g, () => "auto "],
  [/\batomicLoad\(&([^()]+)\)/g, (_, word) => word],
  [/\batomicStore\(&([^,]+), (.*?)\);/g, (_, word, value) => `${word} = ${value};`],
  [/\bworkgroupBarrier\b/g, () => "__syncthreads"],
  [/\bsubgroupBarrier\b/g, () => "__syncwarp"],
  [/\batomicExchange\b/g, () => "atomicExch"],
  [/\bcountOneBits\b/g, () => "__popc"],
  [/\bcountLeadingZeros\b/g, () => "__clz"],
  [/\bbitcast<(\w+)>/g, (_, type) => type],
];

export function toCuda(wgsl: string): string {
  return rules.reduce((text, [pattern, respell]) => text.replace(pattern, respell), wgsl);
}
