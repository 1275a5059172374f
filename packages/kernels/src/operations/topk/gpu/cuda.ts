import { code } from "../../../source-text.js";
import type { ValueType } from "../operands.js";
import {
  calledBy,
  type Dialect,
  type EntryPoint,
  entryStruct,
  type Module,
  textOf,
} from "./dialect.js";
import { cudaType, toCuda } from "./to-cuda.js";

const inline = "__device__ __forceinline__";

const widened: Readonly<Record<ValueType, string>> = {
  f32: "__uint_as_float(bits)",
  bf16: "__uint_as_float(bits << 16)",
  f16: "halfToFloat(bits)",
};

function library(type: ValueType): Record<string, string> {
  return {
    select: code`
      template <typename T>
      ${inline} T select(T ifFalse, T ifTrue, bool condition) {
        return condition ? ifTrue : ifFalse;
      }`,
    halfToFloat: code`
      ${inline} float halfToFloat(unsigned short bits) {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
      }`,
    canonical: code`
      // Adding zero turns -0 into 0, and every NaN into 0x7fffffff.
      ${inline} u32 canonical(u32 bits) {
        return __float_as_uint(__fadd_rn(${widened[type]}, 0.0f));
      }`,
    beats: code`
      ${inline} bool beats(Entry a, Entry b) {
        return (u64(a.key) << 32 | a.tag) > (u64(b.key) << 32 | b.tag);
      }`,
    agreed: code`
      ${inline} u32 agreed(u32 value) {
        __syncthreads();
        return value;
      }`,
    subgroupMax: reduction("Max", "max(value, other)"),
    subgroupAdd: reduction("Add", "value + other"),
    subgroupExclusiveAdd: code`
      ${inline} u32 subgroupExclusiveAdd(u32 value) {
        u32 sum = value;
        for (u32 distance = 1; distance < 32; distance *= 2) {
          const u32 below = __shfl_up_sync(~0u, sum, distance);
          if (threadIdx.x % 32 >= distance) sum += below;
        }
        return sum - value;
      }`,
    sumBefore: code`
      __shared__ u32 warpSums[32];

      ${inline} u32 sumBefore(u32 value) {
        const u32 lane = threadIdx.x % 32, warp = threadIdx.x / 32;
        const u32 inWarp = subgroupExclusiveAdd(value);
        if (lane == 31) warpSums[warp] = inWarp + value;
        __syncthreads();
        return inWarp + subgroupAdd(lane < warp ? warpSums[lane] : 0);
      }`,
  };
}

function reduction(operation: "Max" | "Add", combined: string): string {
  return code`
    ${inline} u32 subgroup${operation}(u32 value) {
    #if __CUDA_ARCH__ >= 800
      return __reduce_${operation.toLowerCase()}_sync(~0u, value);
    #else
      for (u32 distance = 1; distance < 32; distance *= 2) {
        const u32 other = __shfl_xor_sync(~0u, value, distance);
        value = ${combined};
      }
      return value;
    #endif
    }`;
}

const valueAccess = {
  readVector: code`
    ${inline} vec4u readVector(Offset at) {
      return __ldg(reinterpret_cast<const vec4u*>(input + at));
    }`,
  readValue: `${inline} u32 readValue(Offset at) { return __ldg(input + at); }`,
  writeValue: `${inline} void writeValue(Offset at, u32 bits) { values[at] = bits; }`,
};

function prelude({ layout, threads, sizes }: Module): string {
  return code`
    using i32 = int;
    using u32 = unsigned;
    using u64 = unsigned long long;
    using vec4u = uint4;
    using Offset = u64;
    using Value = ${layout.type === "f32" ? "u32" : "unsigned short"};
    constexpr u32 THREADS = ${threads};

    template <typename T, u32 length>
    struct array {
      T at[length];
      __device__ T& operator[](u32 index) { return at[index]; }
      __device__ const T& operator[](u32 index) const { return at[index]; }
    };

    struct Sizes {
      u32 ${sizes.join(", ")};
    };

    ${toCuda(entryStruct)}`;
}

function buffersOf({ scratch }: Module): [name: string, pointer: string][] {
  const elements = { input: "const Value", values: "Value", indices: "u32", ...scratch };
  return Object.entries(elements).map(([name, element]) => [name, `${cudaType(element)}* ${name}`]);
}

function entryPoint({ name, comment }: EntryPoint, module: Module): string {
  const { threads, residentThreads, sizes } = module;
  const buffers = buffersOf(module);
  const groups = residentThreads && `, ${Math.min(16, Math.ceil(residentThreads / threads))}`;
  const members = [...buffers.map(([buffer]) => buffer), `{${sizes.join(", ")}}`, "threadIdx.x"];
  return code`
    // ${comment}
    extern "C" __global__ void __launch_bounds__(THREADS${groups}) ${name}(
        ${buffers.map(([, pointer]) => pointer).join(", ")},
        ${sizes.map((size) => `u32 ${size}`).join(", ")}) {
      Thread self{${members.join(", ")}};
      self.${name}(blockIdx.y * gridDim.x + blockIdx.x);
    }`;
}

/** The functions are members of a struct, so that they reach the buffers as they do in WGSL. */
function write(module: Module): string {
  const { layout, parts, entryPoints } = module;
  const text = textOf(module);
  const paragraphs = parts.flatMap((part) => part.split(/\n\n(?=\S)/));
  const isFunction = (paragraph: string): boolean => /^fn /m.test(paragraph);
  const bodies = entryPoints.map(
    ({ name, body }) => code`
      fn ${name}(group: u32) {
        ${body}
      }`,
  );
  const functions = [...paragraphs.filter(isFunction), ...bodies].map(toCuda);
  const sections = [
    prelude(module),
    ...calledBy(text, library(layout.type)),
    ...paragraphs.filter((paragraph) => !isFunction(paragraph)).map(toCuda),
    code`
      struct Thread {
        ${buffersOf(module).map(([, pointer]) => `${pointer};`)}
        Sizes sizes;
        u32 thread;

        ${[...calledBy(text, valueAccess), ...functions].join("\n\n")}
      };`,
    ...entryPoints.map((each) => entryPoint(each, module)),
  ];
  return `${sections.join("\n\n")}\n`;
}

function onHopper(instruction: string): string {
  return code`
    #if __CUDA_ARCH__ >= 900
    asm volatile("${instruction};" ::: "memory");
    #endif`;
}

export const cudaDialect: Dialect = {
  language: "cuda",
  subgroupsPerGroup: 4,
  awaitPrevious: onHopper("griddepcontrol.wait"),
  releaseNext: onHopper("griddepcontrol.launch_dependents"),
  write,
};
