/** The warpgroup products of sm_90a, which run in the background of the four warps that start them. */
import { type ElementType, elementBytes } from "@kernelpick/problem-key";
import { code, times } from "../../source-text.js";
import { accumulatorType } from "./elements.js";
import { byteTypes, isByteType } from "./mma.js";

const sharedBytesPerUnit = 228 * 1024;
/** The driver keeps this much for each block. */
const reservedBytes = 1024;
/** What aligning a block's tiles in shared memory may waste. */
export const alignmentBytes = 1024;

/** The shared memory that each of a multiprocessor's `resident` blocks has, once it is aligned. */
export function sharedRoomOf(resident: number): number {
  return sharedBytesPerUnit / resident - reservedBytes - alignmentBytes;
}

/** Defines `keepRegisters<COUNT>` and `takeRegisters<COUNT>`, which move registers between warpgroups. */
export const registerTransfers = code`
  template <int COUNT> __device__ void keepRegisters() { asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" :: "n"(COUNT)); }
  template <int COUNT> __device__ void takeRegisters() { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(COUNT)); }`;

/** Defines `beginProducts`, `commitProducts`, `awaitProducts<PENDING>` and `pinSum`. */
export const productGroups = code`
  __device__ void beginProducts() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
  __device__ void commitProducts() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

  template <int PENDING>
  __device__ void awaitProducts() { asm volatile("wgmma.wait_group.sync.aligned %0;" :: "n"(PENDING) : "memory"); }

  // Stops the compiler moving a use of the sum across the products that run in the background.
  __device__ void pinSum(float& sum) { asm volatile("" : "+f"(sum) :: "memory"); }`;

/** Defines `describeTile`, which gives the descriptor of an operand in shared memory. */
export const tileDescriptors = code`
  // Tells wgmma where a swizzled tile starts, and the bytes to its next strip and next eight lines.
  template <int SWIZZLE_BYTES = 128>
  __device__ unsigned long long describeTile(unsigned start, unsigned leadingBytes, unsigned strideBytes) {
    constexpr unsigned long long MODE = SWIZZLE_BYTES == 128 ? 1 : SWIZZLE_BYTES == 64 ? 2 : SWIZZLE_BYTES == 32 ? 3 : 0;
    return ((start & 0x3ffff) / 16 + (leadingBytes / 16 << 16)) | (unsigned long long)(strideBytes / 16) << 32 | MODE << 62;
  }`;

/** One shape of `wgmma`. A kernel may define several, under different names. */
export interface WarpgroupProduct {
  readonly name: string;
  readonly type: ElementType;
  /** Integers of A may differ from B's in having a sign. */
  readonly typeA?: ElementType;
  /** The width of B: a multiple of 8, up to 256. A thread holds half as many accumulators. */
  readonly columns: number;
  /** A is four words in each thread, laid out as for `mma`, rather than a descriptor. */
  readonly fromRegisters?: boolean;
  /** Constant expressions for whether a 16-bit operand in shared memory runs along m or n, not k. */
  readonly transposeA?: string;
  readonly transposeB?: string;
  /** Adds a last parameter, `accumulate`. Where it is false, the product replaces the accumulators. */
  readonly mayOverwrite?: boolean;
}

/** Defines `name(d, a, b)`. The instruction lists every accumulator, so it is written for one width. */
export function warpgroupProduct(product: WarpgroupProduct): string {
  const { name, type, typeA = type, columns, fromRegisters, mayOverwrite } = product;
  const { transposeA = "false", transposeB = "false" } = product;
  const count = columns / 2;
  const inRows = (item: (index: number) => string): string[] =>
    times(Math.ceil(count / 8), (row) =>
      times(Math.min(8, count - 8 * row), (index) => item(8 * row + index)).join(", "),
    );
  const inputs: string[] = [];
  const operand = (constraint: string, value: string): string =>
    `%${count + inputs.push(`"${constraint}"(${value})`) - 1}`;

  const a = fromRegisters
    ? `{${times(4, (word) => operand("r", `a[${word}]`)).join(", ")}}`
    : operand("l", "a");
  const b = operand("l", "b");
  const transposes = (fromRegisters ? [transposeB] : [transposeA, transposeB]).map((flag) =>
    operand("n", `int(${flag})`),
  );
  const sum = accumulatorType(type);
  const depth = 32 / elementBytes(type);
  const factors = [typeA, type].map((of) => (isByteType(of) ? byteTypes[of] : of)).join(".");
  // Only floats take factors of ±1, and only those of 16 bits can be transposed.
  const modifiers = sum === "int" ? [] : [1, 1, ...(depth === 16 ? transposes : [])];
  const [open, scale, close] = mayOverwrite
    ? [`{ .reg .pred add; setp.ne.s32 add, ${operand("r", "(int)accumulate")}, 0; `, "add", " }"]
    : ["", 1, ""];
  return code`
    // Starts adding the product of 64 x ${depth} of A and ${depth} x ${columns} of B to the sums.
    __device__ void ${name}(${sum}* d, ${fromRegisters ? "const unsigned* a" : "unsigned long long a"}, unsigned long long b${mayOverwrite && ", bool accumulate"}) {
      asm volatile(
          "${open}wgmma.mma_async.sync.aligned.m64n${columns}k${depth}.${sum === "int" ? "s32" : "f32"}.${factors} {"
          "${inRows((index) => `%${index}`).join(', "\n"')}"
          "}, ${[a, b, scale, ...modifiers].join(", ")};${close}"
          : ${inRows((index) => `"+${sum === "int" ? "r" : "f"}"(d[${index}])`).join(",\n  ")}
          : ${inputs.join(", ")});
    }`;
}
