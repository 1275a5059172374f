import { code } from "../../../source-text.js";
import type { Precision } from "../parameters.js";
import type { Binding, Dialect, StageText, ValueType } from "./dialect.js";

const registerFile = 65536;

function typeName(type: ValueType | undefined): string {
  if (typeof type === "number") return `Points<${type}>`;
  return type === "index" ? "int" : (type ?? "void");
}

export const pointerType = ({ element, writable }: Binding): string =>
  `${writable ? "" : "const "}${element}*`;

export const structName = ({ name }: StageText): string =>
  name.replace(/^./, (initial) => initial.toUpperCase());

/** A stage is a struct, so that its functions reach the arrays as they do in WGSL. */
export function stageStruct(stage: StageText): string {
  return code`
    // ${stage.comment}
    struct ${structName(stage)} {
      ${stage.bindings.map((binding) => `${pointerType(binding)} ${binding.name};`)}
      int lines;
      complex* exchange;

      ${stage.functions.join("\n\n")}

      __device__ __forceinline__ void run(int thread, int group) {
        ${stage.body}
      }
    };`;
}

/** Asks the compiler to leave room for as many groups as the expected registers allow. */
export function launchBounds(threads: number, registers: number): string {
  // Registers are shared out among four schedulers, each of which holds whole warps.
  const residentWarps = Math.min(32, 4 * Math.floor(registerFile / 128 / registers));
  const groups = Math.min(16, Math.floor(residentWarps / Math.ceil(threads / 32)));
  return `__launch_bounds__(${threads}, ${Math.max(1, groups)})`;
}

function entryPoint(stage: StageText): string {
  const { name, bindings } = stage;
  return code`
    ${stageStruct(stage)}

    extern "C" __global__ void ${launchBounds(stage.threads, stage.registers)} ${name}(
        ${bindings.map((binding) => `${pointerType(binding)} __restrict__ ${binding.name},`)}
        int lines) {
      extern __shared__ complex exchange[];
      ${structName(stage)} stage{${bindings.map((binding) => binding.name).join(", ")}, lines, exchange};
      stage.run(threadIdx.x, blockIdx.x);
    }`;
}

export function cudaDialect(type: Precision): Dialect {
  const isDouble = type === "f64";
  return {
    prelude: code`
      using real = ${isDouble ? "double" : "float"};

      struct __align__(${isDouble ? 16 : 8}) complex {
        real x, y;
        complex() = default;
        __device__ complex(real x, real y) : x(x), y(y) {}
        __device__ complex operator+(complex b) const { return complex(x + b.x, y + b.y); }
        __device__ complex operator-(complex b) const { return complex(x - b.x, y - b.y); }
        __device__ friend complex operator*(real a, complex b) { return complex(a * b.x, a * b.y); }
      };

      template <int count>
      struct Points {
        complex at[count];
        __device__ complex operator[](int index) const { return at[index]; }
      };`,
    barrier: "__syncthreads();",
    literal: (value) => (isDouble ? String(value) : `${value.toFixed(9)}f`),
    arrayBrackets: (count) => [`Points<${count}>{`, "}"],
    declareIndex: (name, value) => `const int ${name} = ${value};`,
    declare: (name, value) => `const auto ${name} = ${value};`,
    select: (condition, ifTrue, ifFalse) => `(${condition} ? ${ifTrue} : ${ifFalse})`,
    define({ name, parameters, returns }, body) {
      const list = Object.entries(parameters).map(([each, of]) => `${typeName(of)} ${each}`);
      return code`
        __device__ __forceinline__ ${typeName(returns)} ${name}(${list.join(", ")}) {
          ${body}
        }`;
    },
    member: (_, name) => name,
    entryPoint,
    resources: (threads, sharedBytes) => ({ block: [threads, 1, 1], sharedBytes }),
  };
}
