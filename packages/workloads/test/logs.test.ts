import { describe, expect, test } from "vitest";
import { cublasLtLine, keys, listed, read } from "./read.js";

describe("cuBLASLt", () => {
  const batch = (stride: number) => `batchCount=3${stride ? ` stridedBatchOffset=${stride}` : ""}`;

  test.each([
    [{ beta: "1" }, ",beta=1"],
    [{ beta: "0X7F00" }, ",beta=1"],
    [{ compute: "computeType=COMPUTE_32F_FAST_TF32" }, ",type=tf32"],
    [{ compute: "epilogue=EPILOGUE_GELU_BIAS biasPointer=0x40" }, ",bias=true,activation=geluTanh"],
    [{ compute: "epilogue=EPILOGUE_RELU" }, ",activation=relu"],
    [{ compute: "epilogue=EPILOGUE_DGELU_BGRAD" }, ""],
    [{ a: "type=R_32F rows=2 cols=8 ld=6", compute: "transa=OP_T" }, ",transA=T,lda=6"],
    [{ a: "type=R_32F rows=8 cols=2 ld=2 order=ORDER_ROW" }, ",transA=T"],
    [{ a: "type=R_8F_E4M3 rows=8 cols=2 ld=8" }, ",typeA=f8"],
    [
      {
        a: `type=R_32F rows=8 cols=2 ld=8 ${batch(0)}`,
        b: `type=R_32F rows=2 cols=4 ld=2 ${batch(8)}`,
        d: `type=R_32F rows=8 cols=4 ld=8 ${batch(32)}`,
      },
      ",batch=3,strideA=0",
    ],
  ])("%o", async (parts, fields) => {
    expect(await keys(cublasLtLine(parts))).toEqual([`gemm:m=8,n=4,k=2${fields}`]);
  });

  test("a row-major result swaps the operands", async () => {
    const line = cublasLtLine({ d: "type=R_32F rows=8 cols=4 ld=4 order=ORDER_ROW" });
    expect(await keys(line)).toEqual(["gemm:m=4,n=8,k=2,transA=T,transB=T"]);
  });

  test("a call that is logged at two levels counts once", async () => {
    expect(await keys(cublasLtLine({ tag: "Api" }) + cublasLtLine())).toEqual(["gemm:m=8,n=4,k=2"]);
  });

  test("what a problem cannot hold is noted or skipped", async () => {
    const fourBits = cublasLtLine({ a: "type=R_4F_E2M1 rows=8 cols=2 ld=8" });
    const { entries, skipped } = await read(
      cublasLtLine({ compute: "epilogue=EPILOGUE_RELU_AUX" }) + fourBits + fourBits,
    );
    expect(entries[0].note).toBe("called with the epilogue RELU_AUX");
    expect(skipped).toEqual([
      { source: "file:2", reason: expect.stringContaining("R_4F_E2M1"), count: 2 },
    ]);
  });

  test("a line cut short loses only itself if it is the last, and is an error elsewhere", async () => {
    const half = cublasLtLine().slice(0, 150);
    const workload = await read(cublasLtLine() + half);
    expect(listed(workload)).toEqual(["gemm:m=8,n=4,k=2"]);
    expect(workload.skipped[0].reason).toContain("cut short");
    await expect(read(`${half}\n${cublasLtLine()}`)).rejects.toThrow(
      "file:1: the call has no whole",
    );
  });

  test("sizes that disagree are refused", async () => {
    await expect(read(cublasLtLine({ b: "type=R_32F rows=3 cols=4 ld=3" }))).rejects.toThrow(
      "8 x 2 times 3 x 4",
    );
  });
});

describe("bench logs", () => {
  test.each([
    ["./rocblas-bench -f gemm", "gemm:m=128,n=128,k=128"],
    ["hipblaslt-bench -m 8", "gemm:m=8,n=128,k=128,type=f16"],
    [
      "rocblas-bench -f gemm -r d --sizem 8 --sizen=4 -k 2 --alpha -3 --beta -1 -i 9",
      "gemm:m=8,n=4,k=2,type=f64,beta=-1",
    ],
    [
      "rocblas-bench -f gemm -m 8 -n 4 -k 2 --lda 1 --ldb 6 --math_mode 1",
      "gemm:m=8,n=4,k=2,type=tf32,ldb=6",
    ],
    [
      "rocblas-bench -f gemm_ex -r h -m 8 -n 4 -k 2 --d_type f32_r",
      "gemm:m=8,n=4,k=2,type=f16,typeC=f32",
    ],
    [
      "rocblas-bench -f gemm_batched -m 8 -n 4 -k 2 --batch 3 --stride_a 0",
      "gemm:m=8,n=4,k=2,batch=3",
    ],
    [
      "rocblas-bench -f gemm_strided_batched -m 8 -n 4 -k 2 --batch 3 --stride_a 0 --stride_c 0",
      "gemm:m=8,n=4,k=2,batch=3,strideA=0",
    ],
    [
      "hipblaslt-bench -r s -m 8 -n 4 -k 2 --batch_count 3 --ldc 24 --stride_c 8",
      "gemm:m=8,n=4,k=2,batch=3,ldc=24,strideC=8",
    ],
    [
      "hipblaslt-bench --scaleA -m 8 -n 4 -k 2 --bias_vector --activation_type relu --scaleB 1",
      "gemm:m=8,n=4,k=2,type=f16,bias=true,activation=relu",
    ],
    [
      "rocblas-bench \\\n -m 8 -n 4 \\\n -k 2 --transposeB 'T' | tail -n 1",
      "gemm:m=8,n=4,k=2,transB=T",
    ],
  ])("%s", async (line, key) => {
    expect(await keys(line)).toEqual([key]);
  });

  test("a grouped GEMM gives each member", async () => {
    expect(await keys("hipblaslt-bench --grouped_gemm -r s -m 8 -n 4 -k 2 -m 9 -n 5 -k 3")).toEqual(
      ["gemm:m=8,n=4,k=2", "gemm:m=9,n=5,k=3"],
    );
  });

  test("a banner, indented rows, an unknown flag and one GEMM three times give one problem", async () => {
    const call = "./rocblas-bench -f gemm -m 8 -n 4 -k 2";
    const workload = await read(
      [
        "Device: id=0",
        `# ${call}`,
        `   ${call} --novel 3`,
        `50%|##\r[rank0] ${call} --alpha 2${call.replace("./", " ./")}`,
        "rocblas-bench -f axpy -n 8",
        "transA,transB,M,N,K",
        "- { rocblas_function: rocblas_sgemm, M: 8, N: 4, K: 2, call_count: 3 }",
      ].join("\n"),
    );
    expect(listed(workload)).toEqual(["gemm:m=8,n=4,k=2 @3"]);
    expect(workload.skipped.map(({ reason }) => reason)).toEqual([
      '"axpy" is not a GEMM',
      expect.stringContaining("profile log inside"),
    ]);
  });

  test.each([
    ["-m $M", 'file:1: m must be a whole number of at least 0, not "$M"'],
    ["-m -n 4", 'not ""'],
    ["-r f33", 'not "f33"'],
    ["--lda -4", 'not "-4"'],
  ])("%s is refused", async (flags, message) => {
    await expect(read(`rocblas-bench ${flags}`)).rejects.toThrow(message);
  });
});

describe("profile logs", () => {
  test.each([
    "- { rocblas_function: \"rocblas_hgemm\", transA: 'T', transB: 'N', M: 8, N: 4, K: 2, call_count: 6 }",
    " - version: 1\n  - {function: matmul, M: 8, N: 4, K: 2, transA: T, transB: N, iters: 0, call_count: 6, novel: [1]}",
    "- {function: matmul, M: 8, N: 4,\n   K: 2, transA: T, iters: 6}\nDone.",
    "---\n- K: 2\n  M: 8\n\n  N: 4\n  function: matmul\n  transA: T\n  call_count: 6\n...\n",
    "[rank0]: - { rocblas_function: rocblas_gemm_ex, a_type: f16_r, b_type: f16_r, d_type: f16_r, transA: T, M: 8, N: 4, K: 2, call_count: 6 }",
  ])("%j", async (text) => {
    expect(await keys(text)).toEqual(["gemm:m=8,n=4,k=2,type=f16,transA=T @6"]);
  });

  test("other routines are skipped with their counts", async () => {
    const { skipped } = await read(
      "- { rocblas_function: rocblas_sgemv, M: 8, N: 4, call_count: 7 }",
    );
    expect(skipped).toEqual([
      { source: "file:1", reason: '"rocblas_sgemv" is not a GEMM', count: 7 },
    ]);
  });

  test.each([
    ["- { function: matmul, M: 8, N: 4 }", "file:1: the entry has no K"],
    ["- { function: matmul, M: [8], N: 4, K: 2 }", "M must be a single value"],
    ["- { function: matmul, M: &a 8, N: *a, K: 2 }", /alias/i],
    [`- { function: matmul, x: ${"[".repeat(1e5)} }`, /nesting/i],
  ])("bad entry %#", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("TunableOp", () => {
  test.each([
    ["GemmTunableOp_Half_TN,tn_8_4_2,Default,inf", "gemm:m=8,n=4,k=2,type=f16,transA=T"],
    [
      "GemmAndBiasTunableOp_tf32_NN,nn_8_4_2_ld_9_2_8,BLAS_PARAMS: - { function: matmul, M: 1 }",
      "gemm:m=8,n=4,k=2,type=tf32,lda=9,bias=true",
    ],
    [
      "GemmStridedBatchedTunableOp_float_TN,tn_64_1_1_B_8_ld_1_1_1",
      "gemm:m=64,n=1,k=1,transA=T,batch=8",
    ],
    [
      '"GemmStridedBatchedTunableOp_c10::complex<float>_NT";"nt_8_4_2_B_3"',
      "gemm:m=8,n=4,k=2,type=c32,transB=T,batch=3",
    ],
    [
      "ScaledGemmTunableOp_Float8_e4m3fn_Float8_e5m2_BFloat16_TN,tn_8_4_2_ld_2_2_8_rw_1_bias_BFloat16",
      "gemm:m=8,n=4,k=2,type=bf8,typeA=f8,typeC=bf16,transA=T,bias=true,scales=row",
    ],
  ])("%s", async (line, key) => {
    expect(await keys(`Validator,PT_VERSION,2.9.1\n${line}\n`)).toEqual([key]);
  });

  test("no row is dropped in silence", async () => {
    const { skipped } = await read("gemm tunable op,nn_1_1_1\nGemmTunableOp_unknown_NN,nn_1_1_1\n");
    expect(skipped.map(({ source }) => source)).toEqual(["file:1", "file:2"]);
    await expect(read("GemmTunableOp_Half_NN,nn_1_1\n")).rejects.toThrow("file:1: expected sizes");
  });
});
