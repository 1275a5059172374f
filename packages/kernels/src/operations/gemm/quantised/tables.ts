/** The scales and zero points of block-quantised weights, as the tensor-core kernels read them. */
import { code } from "../../../source-text.js";
import { buffer, type Parameter } from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "./signature.js";

export function tableParameters({ zeroPoints }: Pick<Signature, "zeroPoints">): Parameter[] {
  return [
    buffer("const Input*", "scales"),
    ...(zeroPoints ? [buffer("const unsigned char*", "zeroPoints")] : []),
  ];
}

const middle = "1 << (BITS - 1)";

function entry({ zeroPoints }: Signature): string {
  return code`
    // A block's scale and zero point.
    struct Entry {
      float scale;
      int zero;

      // The entry that one member of the thread's quad holds.
      __device__ Entry ofMember(int member) const {
        return {__shfl_sync(~0u, scale, member, 4), ${zeroPoints ? "__shfl_sync(~0u, zero, member, 4)" : middle}};
      }
    };`;
}

/** Defines `Entry` and `PairEntries`, for packed weights. Expects `BITS`. */
export function packedEntries(signature: Signature): string {
  const { type, typeA, zeroPoints } = signature;
  const scale =
    type === "f32"
      ? "__uint_as_float(scales.elements[i])"
      : "widen(Input{(unsigned short)(scales.elements[0] >> 16 * i)})";
  const zeros = typeA === "q4" ? "zeroPoints[pair]" : "((const unsigned short*)zeroPoints)[pair]";
  return code`
    ${entry(signature)}

    // The entries of two neighbouring rows, as they lie in memory. Only decoding them waits for the loads.
    struct PairEntries {
      using Scales = Vector<unsigned, sizeof(Input) / 2>;
      Scales scales;
      ${zeroPoints && "unsigned zeros;"}

      __device__ static PairEntries load(const Input* scales, const unsigned char* zeroPoints, unsigned pair) {
        return {((const Scales*)scales)[pair]${zeroPoints && `, ${zeros}`}};
      }

      __device__ PairEntries ofMember(int member) const {
        PairEntries theirs;
        #pragma unroll
        for (int i = 0; i < sizeof(Input) / 2; i++) theirs.scales.elements[i] = __shfl_sync(~0u, scales.elements[i], member, 4);
        ${zeroPoints && "theirs.zeros = __shfl_sync(~0u, zeros, member, 4);"}
        return theirs;
      }

      __device__ void decode(Entry* entries) const {
        #pragma unroll
        for (int i = 0; i < 2; i++) entries[i] = {${scale}, ${zeroPoints ? "int(zeros >> BITS * i & ((1 << BITS) - 1))" : middle}};
      }
    };`;
}

/** Defines `Entry` and `Tables`, for weights in rows. Expects `BITS` and `BLOCK_SIZE`. */
export function rowTables(signature: Signature, memory: "global" | "shared"): string {
  const { type, typeA, zeroPoints } = signature;
  const isNibble = typeA === "q4";
  const byte = isNibble ? "row * ((blocks + 1) / 2) + block / 2" : "row * blocks + block";
  const zero = isNibble ? "int(zeros >> block % 2 * 4 & 15)" : "int(zeros)";
  const [bits, word, scale] =
    type === "f32"
      ? [32, "unsigned", "__uint_as_float(scale)"]
      : [16, "unsigned short", "widen(Input{(unsigned short)scale})"];
  const read =
    memory === "shared"
      ? `const unsigned scale = *(const ${word}*)place;`
      : code`
        unsigned scale;
        asm volatile("ld.global.L2::128B.u${bits} %0, [%1];" : "=r"(scale) : "l"(place));`;
  return code`
    ${entry(signature)}

    struct Tables {
      const Input* scales;
      ${zeroPoints && "const unsigned char* zeroPoints;"}
      int rows, blocks;

      // An entry as it lies in memory. Only decoding it waits for the loads.
      struct Loaded {
        unsigned scale${zeroPoints && `, zeros${isNibble ? ", block" : ""}`};
        __device__ Entry entry() const { return {${scale}, ${zeroPoints ? zero : middle}}; }
      };

      // Rows and blocks past the end repeat the last: their sums are not stored, or are zero.
      __device__ Loaded load(unsigned row, unsigned depth) const {
        const unsigned block = min(depth / BLOCK_SIZE, blocks - 1);
        row = min(row, rows - 1);
        const Input* place = scales + (row * blocks + block);
        ${read}
        return {scale${zeroPoints && `, zeroPoints[${byte}]${isNibble ? ", block" : ""}`}};
      }
    };`;
}
