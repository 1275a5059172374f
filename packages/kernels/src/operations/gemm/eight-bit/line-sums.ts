/**
 * Zero points stay out of the main loop, since Σ (a − p)(b − q) = Σ ab − q Σ (a − p) − p Σ b. A launch
 * before the product adds up each row of A and column of B for the last two terms.
 */
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import {
  argumentsOf,
  buffer,
  entryPoint,
  type ParameterLines,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "./signature.js";

const threads = 256;

export function byteOf(type: Signature["type"]): string {
  return type === "i8" ? "signed char" : "unsigned char";
}

/** Fills `lineSums`, as [batch][m + n]. The `inputs` lie along k, in whole loads or padded with zeros. */
export function lineSums({ type, typeA, overlap }: Signature, inputs: ParameterLines): KernelCode {
  const lines = "batch * (m + n)";
  const parameters = [
    ...inputs,
    [buffer(`const ${byteOf(typeA)}*`, "zeroPoints"), buffer("int*", "lineSums")],
    [
      scalar("int", "m"),
      scalar("int", "n"),
      scalar("int", "k"),
      scalar("long long", "lines", lines),
    ],
  ];
  const sumOf = (of: Signature["type"]): string => `sumLine<${of === "i8"}>`;
  const body = code`
    const long long line = (long long)blockIdx.x * ${threads / 32} + threadIdx.x / 32;
    const long long batch = line / (m + n), row = line % (m + n);
    awaitPreviousLaunch();
    admitNextLaunch();
    if (line >= lines) return;
    const int sum = row < m ? ${sumOf(typeA)}(a + batch * strideA + row * lda, k) - k * zeroPoints[row]
                            : ${sumOf(type)}(b + batch * strideB + (row - m) * ldb, k);
    if (threadIdx.x % 32 == 0) lineSums[line] = sum;`;
  return {
    source: code`
      template <bool SIGNED>
      __device__ int sumLine(const Input* line, int k) {
        int sum = 0;
        #pragma unroll 4
        for (int depth = threadIdx.x % 32 * 16; depth < k; depth += 32 * 16) {
          const Vector<int, 4> words = *(const Vector<int, 4>*)(line + depth);
          for (const int word : words.elements) {
            sum = SIGNED ? __dp4a(word, 0x01010101, sum) : __dp4a((unsigned)word, 0x01010101u, (unsigned)sum);
          }
        }
        return __reduce_add_sync(~0u, sum);
      }

      // A warp adds up a row of A, less its zero point, or a column of B.
      ${entryPoint("sumLines", `${threads}`, parameters, body)}`,
    scratch: [{ name: "lineSums", bytes: `max(256, 4 * ${lines})` }],
    launches: [
      {
        entry: "sumLines",
        arguments: argumentsOf(parameters),
        grid: [`ceil(${lines} / ${threads / 32})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: overlap,
      },
    ],
  };
}
