import { gzipSync } from "node:zlib";
import { readWorkload, WorkloadError } from "@kernelpick/workloads";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cublasLtLine, keys, listed, read } from "./read.js";

const samples = {
  text: "gemm:m=1..64,n=4,k=2,transA=N|T@3\nfft:n=8,kind=r2c\ntopk:n=9,k=2\n",
  table: 'Größen\r\nm;n;k;transA;count;note\r\n1.024;4;2;T;3;"a;\r\nb"\r\n8;1..4;2;N;1;é\r\n',
  cuBLASLt: cublasLtLine({ compute: "epilogue=EPILOGUE_BIAS" }) + cublasLtLine({ beta: "1" }),
  bench:
    "rocblas-bench -f gemm_strided_batched -r s -m 8 -n 4 \\\n -k 2 --batch 3 --stride_c 32\nhipblaslt-bench --grouped_gemm -m 8 -m 9 --lda 16\n",
  profile:
    "- { function: matmul, M: 8, N: 4, K: 2, transA: 'T', call_count: 6 }\n- M: 8\n  N: 4\n  K: 2\n",
  TunableOp:
    "Validator,PT_VERSION,2\nGemmStridedBatchedTunableOp_Half_TN,tn_8_4_2_B_3_ld_2_2_8,Default,0.1\n",
};

const debris = fc.constantFrom(
  ...`"',;|=:-#@{}[]&*!\\\t\n\r\0 `,
  "..",
  "0",
  "1e999",
  "9".repeat(30),
  "__proto__",
  "constructor",
  "",
);
const edits = fc.array(
  fc.tuple(fc.nat(), fc.nat(6), fc.oneof(debris, fc.string({ maxLength: 3 }))),
  { minLength: 1, maxLength: 4 },
);

function mutate(bytes: Buffer, changes: [number, number, string][]) {
  return changes.reduce((result, [position, removed, inserted]) => {
    const at = position % (result.length + 1);
    return Buffer.concat([
      result.subarray(0, at),
      Buffer.from(inserted),
      result.subarray(at + removed),
    ]);
  }, bytes);
}

async function* pieces(bytes: Uint8Array, size: number) {
  for (let start = 0; start < bytes.length; start += size)
    yield bytes.subarray(start, start + size);
}

async function expectResultOrRefusal(bytes: Uint8Array) {
  const outcome = await read(bytes).catch((error) => error);
  if (outcome instanceof Error) {
    expect(outcome).toBeInstanceOf(WorkloadError);
    expect(outcome.message).toMatch(/^file/);
  } else expect(outcome.entries.every(({ count }) => count >= 0 && count < Infinity)).toBe(true);
}

describe.each(Object.entries(samples))("%s", (_, sample) => {
  const bytes = Buffer.from(sample);

  test("mutated, it gives a result or our own error", async () => {
    await fc.assert(
      fc.asyncProperty(edits, (changes) => expectResultOrRefusal(mutate(bytes, changes))),
      { numRuns: 600 },
    );
  });

  test("it reads the same in any pieces, gzipped, or as a blob", async () => {
    const whole = await read(bytes);
    expect(whole.entries.length).toBeGreaterThan(0);
    for (const content of [
      pieces(bytes, 1),
      pieces(bytes, 7),
      pieces(gzipSync(bytes), 1),
      new Blob([bytes]),
    ]) {
      expect((await readWorkload([{ name: "file", content }])).entries).toEqual(whole.entries);
    }
  });
});

test("mutated gzip gives a result or our own error", async () => {
  const packed = gzipSync(samples.bench);
  await fc.assert(
    fc.asyncProperty(edits, (changes) => expectResultOrRefusal(mutate(packed, changes))),
  );
  await expect(read(packed.subarray(0, -9))).rejects.toThrow("damaged or cut short");
});

describe("limits", () => {
  test("an endless line is refused after its first mebibyte", async () => {
    let chunks = 0;
    async function* endless() {
      for (; ; chunks++) yield Buffer.alloc(2 ** 16, "x");
    }
    await expect(readWorkload([{ name: "file", content: endless() }])).rejects.toThrow(
      "file:1: a line may be 1 MiB",
    );
    expect(chunks).toBeLessThan(20);
  });

  test("so is a call that is continued without end", async () => {
    await expect(read(`rocblas-bench \\\n${"-m 1 \\\n".repeat(2e5)}`)).rejects.toThrow("1 MiB");
  });

  test("a file that is too large is refused at its first chunk", async () => {
    const input = { name: "file", content: pieces(Buffer.from("m,n,k"), 9), byteLength: 2 ** 33 };
    await expect(readWorkload([input])).rejects.toThrow("limit of 4096 MiB");
  });

  test("a gzip bomb is refused, and a repetitive log is not", async () => {
    const bomb = gzipSync(Buffer.from(`#${" ".repeat(2 ** 19)}\n`.repeat(100)));
    await expect(read(bomb)).rejects.toThrow("unpacks to over 500 times");
    const log = gzipSync(cublasLtLine().repeat(60_000));
    expect(await keys(log)).toEqual(["gemm:m=8,n=4,k=2 @60000"]);
  });

  test("alternatives are counted before they are crossed", async () => {
    const sizes = Array.from({ length: 100 }, (_, size) => size).join("|");
    expect(listed(await readWorkload([`gemm:m=${sizes},n=${sizes},k=1`]))).toHaveLength(10_000);
    await expect(readWorkload([`gemm:m=${sizes},n=${sizes},k=${sizes}`])).rejects.toThrow(
      "1000000 problems",
    );
  });

  test("a table's width is bounded", async () => {
    await expect(read(`m,n,k${",".repeat(1000)}\n1,2,3\n`)).rejects.toThrow("1000 columns");
  });
});
