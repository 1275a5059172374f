// All of a plan's stages in one CUDA launch. Each stage follows the one before it through the batch
// at a short distance, so that it finds its input still in the L2 cache, and the data crosses the
// memory bus once instead of once for every stage.
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { type FftParameters, type Precision, planOf, pointBytesOf } from "../parameters.js";
import { cudaDialect, launchBounds, pointerType, stageStruct, structName } from "./cuda.js";
import type { Dialect } from "./dialect.js";
import { type WrittenStage, writeProgram } from "./program.js";
import { stagesOf } from "./stages.js";
import { scaled, sum } from "./statements.js";

/** `lagMebibytes` is how much data a stage stays behind the one before it. */
export type PipelineParameters = FftParameters & { readonly lagMebibytes: number };

/** The size of each stage's groups in the plan. In a pipeline, all take the largest. */
export function groupSizesOf(parameters: FftParameters): number[] {
  const stages = stagesOf(planOf(parameters), parameters);
  return stages.flatMap(({ kernel }) => kernel?.workGroupSize ?? []);
}

/** The shared memory that a group's ticket takes, with the alignment of what follows it. */
export const ticketBytes = 16;

const groupsOf = ({ linesPerItem, linesPerGroup }: WrittenStage): number =>
  Math.ceil(linesPerItem / linesPerGroup);

/** Marks the input and the finished output for early eviction, to leave room for what is between. */
function streamingDialect(type: Precision): Dialect {
  const dialect = cudaDialect(type);
  const pair = type === "f64" ? "double2" : "float2";
  return {
    ...dialect,
    prelude: code`
      ${dialect.prelude}

      __device__ __forceinline__ complex loadOnce(const complex& element) {
        const ${pair} parts = __ldcs(reinterpret_cast<const ${pair}*>(&element));
        return complex(parts.x, parts.y);
      }

      __device__ __forceinline__ void storeOnce(complex& element, complex value) {
        __stcs(reinterpret_cast<${pair}*>(&element), ${pair}{value.x, value.y});
      }`,
    streaming: {
      load: (element) => `loadOnce(${element})`,
      store: (element, value) => `storeOnce(${element}, ${value});`,
    },
  };
}

const synchronisation = code`
  // Groups take their work in the order they start, so whatever one waits for is already running.
  __device__ __forceinline__ int takeTicket(unsigned* tickets) {
    __shared__ int ticket;
    if (threadIdx.x == 0) ticket = atomicInc(tickets, gridDim.x - 1);
    __syncthreads();
    return ticket;
  }

  __device__ __forceinline__ void awaitGroups(const volatile unsigned* finished, unsigned count) {
    if (threadIdx.x == 0) {
      while (*finished < count) {}
      __threadfence();
    }
    __syncthreads();
  }

  // The last group of an item wraps its count round to 0, ready for the next launch.
  __device__ __forceinline__ void finishGroup(unsigned* finished, unsigned total) {
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicInc(finished, total - 1);
    }
  }`;

function stageBranch(stage: WrittenStage, behind: number, first: number, total: number): string {
  const pointers = stage.bindings.map(({ buffer, itemElements }) =>
    sum(buffer, scaled("item", itemElements)),
  );
  return code`
    if (place < ${first + groupsOf(stage)}) {
      const int item = step${behind > 0 && ` - ${behind}`};
      if (${behind > 0 && "item < 0 || "}item >= batch) return;
      ${first > 0 && `awaitGroups(progress + 1 + item, ${first});`}
      ${structName(stage)} stage{
          ${pointers.join(", ")}, ${stage.linesPerItem}, exchange};
      stage.run(threadIdx.x, place${first > 0 && ` - ${first}`});
      finishGroup(progress + 1 + item, ${total});
      return;
    }`;
}

export function emitPipeline(parameters: PipelineParameters): KernelCode {
  const dialect = streamingDialect(parameters.type);
  const pointBytes = pointBytesOf(parameters.type);
  const threads = Math.max(...groupSizesOf(parameters));
  const { stages, scratch, constants, source } = writeProgram(parameters, dialect, threads);
  const bindings = stages.flatMap((stage) => stage.bindings);
  // A buffer that any stage writes is declared as that stage declares it.
  const writersLast = bindings.toSorted((a, b) => Number(a.writable) - Number(b.writable));
  const buffers = [...new Map(writersLast.map((binding) => [binding.buffer, binding])).values()];

  const itemBytes = Math.max(...bindings.map(({ itemElements }) => itemElements)) * pointBytes;
  const lag = Math.ceil((parameters.lagMebibytes * 2 ** 20) / itemBytes);
  const groupsBefore = (index: number): number =>
    stages.slice(0, index).reduce((groups, stage) => groups + groupsOf(stage), 0);
  const total = groupsBefore(stages.length);
  const registers = Math.max(...stages.map((stage) => stage.registers));
  const entryPoint = code`
    // \`progress\` counts the tickets taken, and then the finished groups of each item.
    extern "C" __global__ void ${launchBounds(threads, registers)} fft(
        ${buffers.map((each) => `${pointerType(each)}${each.writable ? "" : " __restrict__"} ${each.buffer},`)}
        unsigned* progress,
        int batch) {
      extern __shared__ complex exchange[];
      const int ticket = takeTicket(progress);
      const int step = ticket / ${total};
      const int place = ticket % ${total};
      ${stages.map((stage, index) => stageBranch(stage, index * lag, groupsBefore(index), total))}
    }`;
  return {
    source: source(...stages.map(stageStruct), synchronisation, entryPoint),
    constants,
    scratch: [...scratch, { name: "progress", bytes: "4 * (1 + batch)", zeroed: true }],
    launches: [
      {
        entry: "fft",
        arguments: [
          ...buffers.map(({ buffer }) => ({ buffer })),
          { buffer: "progress" },
          { scalar: "i32", value: "batch" },
        ],
        grid: [`(batch + ${(stages.length - 1) * lag}) * ${total}`, 1, 1],
        ...dialect.resources(
          threads,
          Math.max(...stages.map((stage) => stage.sharedPoints)) * pointBytes,
        ),
      },
    ],
  };
}
