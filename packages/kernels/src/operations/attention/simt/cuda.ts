import { and, inRange } from "@kernelpick/predicates";
import { registersPerUnit } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { gathered, optionalParameters, tensorParameter } from "../cuda/parameters.js";
import { tensors } from "../operands.js";
import type { Dialect, Entry, Routine, SimtSignature } from "./dialect.js";

const scalarTypes = { i32: "int", Offset: "long long", f32: "float" } as const;

const lanewise = (value: (lane: string) => string): string =>
  `{ return vec4f(${[..."xyzw"].map(value).join(", ")}); }`;

const sharedWords = code`
  #define let const auto
  #define var auto
  using i32 = int;
  using f32 = float;
  using Offset = long long;

  struct alignas(16) vec4f {
    float x, y, z, w;
    vec4f() = default;
    __device__ vec4f(float all) : x(all), y(all), z(all), w(all) {}
    __device__ vec4f(float x, float y, float z, float w) : x(x), y(y), z(z), w(w) {}
  };

  ${[..."+-*"].map((sign) => `__device__ vec4f operator${sign}(vec4f a, vec4f b) ${lanewise((lane) => `a.${lane} ${sign} b.${lane}`)}`)}
  __device__ vec4f max(vec4f a, vec4f b) ${lanewise((lane) => `fmaxf(a.${lane}, b.${lane})`)}
  __device__ vec4f exp2(vec4f a) ${lanewise((lane) => `exp2f(a.${lane})`)}
  __device__ vec4f subgroupShuffleXor(vec4f a, int lanes) ${lanewise((lane) => `__shfl_xor_sync(~0u, a.${lane}, lanes)`)}
  __device__ float select(float otherwise, float then, bool condition) { return condition ? then : otherwise; }
  __device__ bool isMinusInfinity(float value) { return __float_as_uint(value) == 0xff800000; }
  __device__ void workgroupBarrier() { __syncthreads(); }`;

function accessors({ aligned, mask }: SimtSignature): string {
  const fetch = aligned
    ? code`
      __device__ static vec4f fetch(const Input* source) {
        const Packet<4> quad = *(const Packet<4>*)source;
        return vec4f(quad[0], quad[1], quad[2], quad[3]);
      }
      __device__ void putO(Offset at, vec4f value) {
        *(Vector<Output, 4>*)(o + at) = {narrow(value.x), narrow(value.y), narrow(value.z), narrow(value.w)};
      }`
    : code`
      __device__ static float fetch(const Input* source) { return widen(*source); }
      __device__ void putO(Offset at, float value) { o[at] = narrow(value); }`;
  return code`
    ${fetch}
    ${[..."qkv"].map((name) => `__device__ auto fetch${name.toUpperCase()}(Offset at) { return fetch(${name} + at); }`)}
    ${mask !== "none" && `__device__ auto fetchMask(Offset at) { return ${mask === "additive" ? "widen(mask[at])" : "mask[at]"}; }`}`;
}

function define({ comment, name, takes, gives, body }: Routine): string {
  const parameters = Object.entries(takes).map(([taken, type]) => `${type} ${taken}`);
  return code`
    ${comment && `// ${comment}`}
    __device__ __forceinline__ ${gives ?? "void"} ${name}(${parameters.join(", ")}) {
      ${body}
    }`;
}

function launchBounds({ threads, registers }: Entry): string {
  return `${threads}, ${Math.max(1, Math.min(4, Math.floor(registersPerUnit / threads / registers)))}`;
}

export const cuda: Dialect = {
  language: "cuda",
  prefix: "cuda-simt",
  groupsPerUnit: 4,
  specialise: (device) => ({ overlap: canOverlap(device) }),
  subgroupChoices: () => [true],
  requires: ({ overlap = false }, { sharedBytes }) =>
    and(allowsOverlap(overlap), inRange("device.limits.sharedBytesPerGroup", { min: sharedBytes })),
  assemble({ summary, signature, scalars, sharedQuads, routines, entries }) {
    const { type, overlap = false } = signature;
    const buffers = [
      ...tensors.map(tensorParameter),
      ...optionalParameters(signature),
      buffer("vec4f*", "partials"),
    ];
    const sizes = (["i32", "Offset", "f32"] as const).map((kind) =>
      Object.entries(scalars[kind]).map(([name, value]) => scalar(scalarTypes[kind], name, value)),
    );
    const [operands, problem] = [gathered("Operands", [buffers]), gathered("Problem", sizes)];
    const parameters = [buffers, ...sizes];
    const start = (entry: Entry): string => code`
      awaitPreviousLaunch();
      admitNextLaunch();
      Attention attention{${operands.value}, ${problem.value}};
      attention.${entry.name}(threadIdx.x, blockIdx.x);`;
    const takes = { thread: "i32", block: "i32" } as const;
    return {
      source: code`
        // ${summary}
        ${prelude({ type, overlap })}

        ${sharedWords}

        extern __shared__ vec4f tile[];

        ${operands.definition}

        ${problem.definition}

        struct Attention : Operands {
          Problem problem;

          ${accessors(signature)}

          ${[...routines, ...entries.map(({ name, body }) => ({ name, takes, body }))].map(define).join("\n\n")}
        };

        ${entries.map((entry) => entryPoint(entry.name, launchBounds(entry), parameters, start(entry))).join("\n\n")}`,
      launches: entries.map(({ name, threads, blocks, when }) => ({
        entry: name,
        arguments: argumentsOf(parameters),
        grid: [blocks, 1, 1],
        block: [threads, 1, 1],
        sharedBytes: 16 * sharedQuads,
        overlapsPrevious: overlap,
        ...(when && { when }),
      })),
    };
  },
};
