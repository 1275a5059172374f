import { builtInSchemas } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { cublasLtLine, keys, listed, read } from "./read.js";

const linear = "gemm:m=96,n=8,k=320";

test.each(
  Object.entries({
    f16: "torch.float16 np.half CUDA_R_16F HIP_R_16F f16_r c10::Half cutlass::half_t",
    bf16: "torch.bfloat16 CUDA_R_16BF bf16_r c10::BFloat16 jnp.bfloat16",
    f32: "np.float32 torch.float rocblas_datatype_f32_r",
    tf32: "xf32_r tfloat32",
    c32: "torch.complex64 torch.cfloat CUDA_C_32F f32_c c10::complex<float>",
    f8: "float8_e4m3fn torch.float8_e4m3fnuz CUDA_R_8F_E4M3 f8_fnuz_r fp8_e4m3",
    bf8: "torch.float8_e5m2 bf8_r HIP_R_8F_E5M2_FNUZ",
    i8: "torch.int8 CUDA_R_8I s8 int8_t",
  }),
)("%s is read as other tools spell it, in tables, text and --set", async (type, spellings) => {
  const expected = [`gemm:m=1,n=2,k=3${type === "f32" ? "" : `,type=${type}`}`];
  for (const word of spellings.split(" ")) {
    expect(await keys(`m,n,k,dtype\n1,2,3,${word}\n`), word).toEqual(expected);
    expect(await keys(`gemm:m=1,n=2,k=3,type=${word}`), word).toEqual(expected);
    expect(await keys("gemm:m=1,n=2,k=3", { set: { type: word } }), word).toEqual(expected);
  }
});

describe("columns", () => {
  test.each([
    ["batch_size,m,n,k\n12,96,8,320", ",batch=12"],
    ["batch,batch_size,m,n,k\n3,12,96,8,320", ",batch=3"],
    ["m,n,k,layout,dtype\n96,8,320,TN,float16", ",type=f16,transA=T"],
    ["m,n,k,layout\n8,96,320,rcr", ",transA=T"],
    ["m,n,k,A_layout,B_layout\n96,8,320,RowMajor,ColumnMajor", ",transA=T"],
    ["m,n,k,in_dtype,out_dtype\n96,8,320,half,float", ",type=f16,typeC=f32"],
    [
      "M,N,K,bias,dtype,outdtype,scaleAB\n8,96,320,False,torch.bfloat16,torch.float32,False",
      ",type=bf16,typeC=f32,transA=T",
    ],
    ["M,N,K,q_dtype_w\n8,96,320,torch.int8", ",type=i8,typeC=bf16,transA=T,scales=row"],
    [
      "cu_num,B,M,N,K,splitK,kernelName\n80,4,8,96,320,0,a8w8_blockscale_1x128",
      ",type=f8,typeC=bf16,transA=T,batch=4,scales=block",
    ],
    [
      "Is supported 1\n[0]:transA,transB,m,n,k,a_type,b_type,c_type,d_type,compute_type,bias_type,activation_type,bias_vector\n" +
        "  T,N,96,8,320,f16_r,f16_r,f32_r,f16_r,f32_r,f32_r,gelu,1\n  --Solution index: 7",
      ",type=f16,transA=T,bias=true,activation=geluTanh",
    ],
    ["m,n,k,input_type,output_type,compute_type\n96,8,320,f32_r,f32_r,xf32_r", ",type=tf32"],
    [
      "Problem,Provider,Operation,m,n,k,A,B,C,D,accum\n1,CUTLASS,cutlass_gemm_tn,96,8,320,f16:row,f16:column,f32:column,f32:column,f32",
      ",type=f16,typeC=f32,transA=T",
    ],
  ])("%j", async (text, fields) => {
    expect(await keys(text)).toEqual([linear + fields]);
  });

  test.each(["torch.int8", "bf16", "mxfp4", "NT", "row-major", "f16:row"])(
    "an unknown one that holds %s is refused by name",
    async (cell) => {
      await expect(read(`m,n,k,mystery\n1,2,3,${cell}`)).rejects.toThrow(
        `file:2: the column "mystery" holds "${cell}"`,
      );
    },
  );

  test("a name may start with #, and a size behind one is a comment", async () => {
    expect(await keys("name,m,n,k\n#1 qkv,1,2,3\n# more\nlast,4,5,6\n")).toHaveLength(2);
    expect(await keys("m,n,k\n#1,2,3\n4,5,6\n")).toEqual(["gemm:m=4,n=5,k=6"]);
  });
});

test("UTF-16 is read by its byte-order mark, in either order", async () => {
  const little = Buffer.from("\ufeffm\tn\tk\r\n96\t8\t320\r\n", "utf16le");
  expect(await keys(little)).toEqual([linear]);
  expect(await keys(Buffer.from(little).swap16())).toEqual([linear]);
});

function cublas(name, fields, mode = "CUBLAS_DEFAULT_MATH") {
  const all = {
    transa: "CUBLAS_OP_T(1)",
    transb: "CUBLAS_OP_N(0)",
    m: 96,
    n: 8,
    k: 320,
    ...fields,
  };
  return [
    `I! cuBLAS (v12.4) function cublasStatus_t ${name}(cublasHandle_t, int) called:`,
    ...Object.entries(all).map(([key, value]) => `i!  ${key}: type=int; val=${value}`),
    `i!Process=7; Thread=9; GPU=0; Handle=POINTER (IN HEX:0x0x1f); MathMode=${mode}`,
    "i! COMPILED WITH: GNU GCC/G++\n",
  ].join("\n");
}

const half = "CUDA_R_16F(2)";
const logs = {
  cuBLAS: [
    cublas("cublasGemmStridedBatchedEx", {
      Atype: half,
      strideA: 0,
      Btype: half,
      Ctype: "CUDA_R_32F(0)",
      batchCount: 12,
    }),
    ",type=f16,typeC=f32,transA=T,batch=12,strideA=0",
  ],
  "cuBLAS with TF32": [
    cublas("cublasSgemm_v2", { lda: 328 }, "CUBLAS_TF32_TENSOR_OP_MATH"),
    ",type=tf32,transA=T,lda=328",
  ],
  "hipBLASLt's trace": [
    cublasLtLine({
      a: "type=R_16BF rows=320 cols=96 ld=320 batch_count=12 batch_stride=0",
      b: "type=R_16BF rows=320 cols=8 ld=320 batch_count=12 batch_stride=2560",
      d: "type=R_16BF rows=96 cols=8 ld=96 batch_count=12 batch_stride=768",
      compute: "transA=OP_T transB=OP_N epilogue=EPILOGUE_SWISH_BIAS_EXT",
      beta: "0.25",
    }).replace("cublasLtMatmul", "rocblaslt_matmul"),
    ",type=bf16,transA=T,batch=12,strideA=0,beta=0.25,bias=true,activation=silu",
  ],
  "hipBLASLt's bench": [
    "hipblaslt-bench -m 96 -n 8 -k 320 --lda 320 --ldb 320 --ldc 96 --beta 0.5 --transA T --batch_count 12 --bias_vector --a_type bf16_r --b_type bf16_r --d_type f32_r --activation_type relu\n",
    ",type=bf16,typeC=f32,transA=T,batch=12,beta=0.5,bias=true,activation=relu",
  ],
  "rocBLAS's bench": [
    "./rocblas-bench -f gemm_batched_ex --transposeA T -m 96 -n 8 -k 320 --a_type f16_r --lda 320 --b_type f16_r --ldb 320 --c_type f16_r --ldc 96 --batch_count 12 --compute_type f32_r --flags 0 \n",
    ",type=f16,transA=T,batch=12",
  ],
  "rocBLAS's trace": [
    "rocblas_gemm_strided_batched_ex,T,N,96,8,320,1,0x7f1,f16_r,320,0,0x7f2,f16_r,320,2560,0,0x7f3,f32_r,96,768,0x7f3,f32_r,96,768,12,f32_r,0,0,none,atomics_allowed\n",
    ",type=f16,typeC=f32,transA=T,batch=12,strideA=0",
  ],
  "rocBLAS's trace of complex numbers": [
    "rocblas_cgemm,C,N,96,8,320,(1,0),0x7f1,320,0x7f2,320,(0,2),0x7f3,128,atomics_allowed\n",
    ",type=c32,transA=C,ldc=128,beta=1",
  ],
  "aiter's miss": [
    "(Worker pid=1) [aiter] shape is M:8, N:96, K:320, not found tuned config in /tmp/a8w8_blockscale_tuned_gemm.csv, will use default config!\n",
    ",type=f8,typeC=bf16,transA=T,scales=block",
  ],
  "aiter's hit": [
    "[aiter] shape is M:8, N:96, K:320 dtype='torch.float16' otype='torch.float32' bias=True, scaleAB=False found padded_M: 16, N:96, K:320 is tuned on cu_num = 80 in bf16_tuned_gemm.csv\n",
    ",type=f16,typeC=f32,transA=T,bias=true",
  ],
};

describe.each(Object.entries(logs))("%s", (_, [record, fields]) => {
  test("is read, with or without its last line break", async () => {
    expect(await keys(record.trimEnd())).toEqual([linear + fields]);
    expect(await keys(`Starting\n${record}${record.trimEnd()}`)).toEqual([`${linear + fields} @2`]);
  });

  test("cut anywhere, it invents no call", async () => {
    for (let length = 0; length < record.length; length++) {
      const cut = record.slice(0, length);
      // Between two lines of a call, nothing shows that the file is cut.
      if (cut.endsWith("\n")) continue;
      const found = listed(await read(record + cut)).map((key) => key.split(" ")[0]);
      expect(found, cut).toEqual([linear + fields]);
    }
  });
});

test("a cut line is warned of, also where its routine is new, and a whole one is kept", async () => {
  const [first, last] = [
    "rocblas-bench -f gemm -r s -m 1 -n 2 -k 3 --lda 1 --ldb 3 --ldc 1 -i 5\n",
    logs["rocBLAS's bench"][0].trimEnd(),
  ];
  expect(await keys(first + last)).toHaveLength(2);
  const warnings: string[] = [];
  const cut = last.slice(0, last.indexOf(" --batch_count"));
  expect(await keys(first + cut, { warn: (message) => warnings.push(message) })).toHaveLength(1);
  expect(warnings).toEqual([expect.stringMatching(/^file:2: .*last line seems cut short/)]);
});

test("a log that says little gives way to a fuller one in the same file", async () => {
  const workload = await read(logs["aiter's miss"][0] + cublasLtLine());
  expect(listed(workload)).toEqual(["gemm:m=8,n=4,k=2"]);
  expect(workload.skipped[0].reason).toContain("aiter");
});

test("housekeeping is passed over, and other routines are listed", async () => {
  const traced = "rocblas_set_stream,0x1,atomics_allowed\nrocblas_sgemv,N,4,4,1,0x1\n";
  const logged = cublas("cublasSetStream_v2", {}) + cublas("cublasSaxpy_v2", {});
  for (const text of [traced, logged]) {
    expect((await read(text)).skipped.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/(sgemv|Saxpy_v2)" is not a GEMM/),
    ]);
  }
});

describe("PyTorch's profiler", () => {
  const tensor = (shape, strides?, type = "float") => ({ shape, strides, type });
  /** An argument is a tensor, a scalar's text, or "" for none. */
  const event = (name, inputs, ts = 0, dur = 1) => ({
    ...{ ph: "X", cat: "cpu_op", name: `aten::${name}`, ts, dur },
    args: {
      "Input Dims": inputs.map((input) => input.shape ?? []),
      "Input Strides": inputs.map((input) => input.strides ?? []),
      "Input type": inputs.map((input) => input.type ?? (input && "Scalar")),
      "Concrete Inputs": inputs.map((input) => (input.shape ? "" : input)),
    },
  });
  const trace = (...traceEvents) => JSON.stringify({ schemaVersion: 1, traceEvents });
  const found = async (text, options = {}) =>
    (await read(text, options)).entries.map(({ problem }) => builtInSchemas.format(problem));
  const [x, w] = [tensor([8, 320]), tensor([320, 96], [1, 320])];
  const heads = (count, tokens) => tensor([2, count, tokens, 16], undefined, "c10::BFloat16");

  test.each([
    ["mm", [x, w], `${linear},transA=T`],
    ["addmm", [tensor([96]), x, w, "1", "1"], `${linear},transA=T,bias=true`],
    ["addmm_", [tensor([8, 96]), x, w, "0.5", "1"], `${linear},transA=T,beta=0.5`],
    [
      "bmm",
      [tensor([3, 8, 320], [4000, 400, 1]), tensor([3, 320, 96], [0, 96, 1])],
      `${linear},batch=3,ldb=400,strideA=0,strideB=4000`,
    ],
    ["linear", [tensor([2, 4, 320]), tensor([96, 320]), ""], `${linear},transA=T`],
    ["_log_softmax", [tensor([2, 3, 50]), "-1", "False"], "softmax:rows=6,n=50,log=true"],
    [
      "rms_norm",
      [tensor([6, 64]), "[64]", tensor([64]), "9.9999999999999995e-07"],
      "norm:rows=6,n=64,kind=rms,epsilon=0.000001,scale=true",
    ],
    [
      "scaled_dot_product_attention",
      [heads(4, 7), heads(2, 7), heads(2, 7), "", "0.", "True", "", "True"],
      "attention:batch=2,heads=4,kvHeads=2,queries=7,keys=7,headSize=16,causal=true,type=bf16",
    ],
    [
      "convolution",
      [tensor([1, 4, 8, 9], [288, 1, 36, 4]), tensor([6, 2, 3, 3]), tensor([6])].concat([
        ...["[2, 1]", "[1, 1]", "[1, 1]", "False", "[0, 0]", "2"],
      ]),
      "conv:channels=4,height=8,width=9,filters=6,kernel=3,stride=2,strideWidth=1,pad=1,groups=2,layout=nhwc,bias=true",
    ],
    ["topk", [tensor([4, 100]), "5", "-1", "False", "True"], "topk:rows=4,n=100,k=5,largest=false"],
    ["_fft_r2c", [tensor([4, 100]), "[1]", "0", "True"], "fft:n=100,batch=4,kind=r2c"],
  ])("%s", async (name, inputs, key) => {
    expect(await found(trace(event(name, inputs)))).toEqual([key]);
  });

  test("a call counts once, as it really ran, and backward passes are skipped", async () => {
    const qkv = [heads(4, 7), heads(4, 7), heads(4, 7)];
    const text = trace(
      event(
        "mm",
        [
          { ...x, type: "c10::Half" },
          { ...w, type: "c10::Half" },
        ],
        1,
        5,
      ),
      event("linear", [x, tensor([96, 320]), ""], 0, 10),
      event("scaled_dot_product_attention", qkv, 10, 10),
      event("bmm", [tensor([8, 7, 16]), tensor([8, 16, 7])], 11, 2),
      event("convolution_backward", [x], 20, 5),
    );
    expect(await found(text)).toEqual([
      `${linear},type=f16,transA=T`,
      "attention:batch=2,heads=4,queries=7,keys=7,headSize=16,type=bf16",
    ]);
    expect((await read(text)).skipped).toMatchObject([
      { reason: expect.stringContaining("convolution_backward") },
    ]);
  });

  test("one long line is read, a cut one is warned of, and one without shapes is explained", async () => {
    const warnings: string[] = [];
    const long = trace(...Array(6000).fill(event("mm", [x, w]))).slice(0, -30);
    const workload = await read(long, { warn: (message) => warnings.push(message) });
    expect(listed(workload)).toEqual([`${linear},transA=T @5999`]);
    expect(warnings).toEqual([expect.stringContaining("cut short")]);
    await expect(read(trace({ name: "aten::mm" }))).rejects.toThrow("record_shapes=True");
  });
});

test("colours, no-break spaces and a flag written as 1.0 change nothing", async () => {
  expect(await keys("\x1b[32mrocblas-bench\u00a0-m 96 -n 8 -k 320\x1b[0m\n")).toEqual([linear]);
  expect(await keys("m,n,k,bias_vector\n96,8,320,1.0\n")).toEqual([`${linear},bias=true`]);
});
