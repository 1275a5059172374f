import { formatProblem } from "@kernelpick/problem-key";
import { readWorkload } from "@kernelpick/workloads";
import { expect, test } from "vitest";
import { cublasLtLine, file, listed, read } from "./read.js";

const cublasLt = (compute: string) =>
  cublasLtLine({
    a: "type=R_8F_E4M3 rows=512 cols=256 ld=512",
    b: "type=R_8F_E4M3 rows=512 cols=16 ld=512",
    d: "type=R_16BF rows=256 cols=16 ld=256",
    compute: `transa=OP_T aScalePointer=0x200 bScalePointer=0x400 ${compute}`,
  });

const hipblasLt = (flags: string) =>
  `hipblaslt-bench -m 256 -n 16 -k 512 --transA T --a_type f8_r --b_type f8_r --c_type bf16_r --d_type bf16_r ${flags}\n`;

const tunableOp = (rowwise: number) =>
  `ScaledGemmTunableOp_Float8_e4m3fn_Float8_e4m3fn_BFloat16_TN,tn_256_16_512_ld_512_512_256_rw_${rowwise}_bias_None\n`;

/** A call on 16 tokens. Each further argument is the shape of an f32 tensor, or a scalar's text. */
function trace(name: string, ...further: (number[] | string)[]) {
  const isTensor = Array.isArray;
  const args = {
    "Input Dims": [[16, 512], [512, 256], ...further.map((of) => (isTensor(of) ? of : []))],
    "Input Strides": [
      [512, 1],
      [1, 512],
    ],
    "Input type": [
      ...Array(2).fill("c10::Float8_e4m3fn"),
      ...further.map((of) => (isTensor(of) ? "float" : of && "Scalar")),
    ],
    "Concrete Inputs": ["", "", ...further.map((of) => (isTensor(of) ? "" : of))],
  };
  const event = { ph: "X", cat: "cpu_op", name: `aten::${name}`, ts: 0, dur: 1, args };
  return JSON.stringify({ schemaVersion: 1, traceEvents: [event] });
}

const scaledMm = (ofTokens: number[], ofWeights: number[]) =>
  trace("_scaled_mm", ofTokens, ofWeights, "", "", "15");
const scaledMmV2 = (ofTokens: number, ofWeights: number) =>
  trace("_scaled_mm_v2", "", `[${ofTokens}]`, "[]", "", `[${ofWeights}]`, "[]", "", "15");

test.each([
  ["cuBLASLt", "tensor", cublasLt("")],
  ["cuBLASLt", "row", cublasLt("aScaleMode=OUTER_VEC_32F bScaleMode=OUTER_VEC_32F")],
  ["cuBLASLt", "block", cublasLt("aScaleMode=BLK128x128_32F bScaleMode=VEC128_32F")],
  ["hipBLASLt", "tensor", hipblasLt("--scaleA 1 --scaleB 1")],
  ["hipBLASLt", "row", hipblasLt("--scaleA 2 --scaleB 2")],
  [
    "a table",
    "row",
    "m,n,k,transA,a_type,b_type,d_type,scaleA,scaleB\n256,16,512,T,f8_r,f8_r,bf16_r,2,2\n",
  ],
  ["TunableOp", "tensor", tunableOp(0)],
  ["TunableOp", "row", tunableOp(1)],
  ["aiter", "row", "M,N,K,q_dtype_w\n16,256,512,torch.float8_e4m3fnuz\n"],
  ["_scaled_mm", "tensor", scaledMm([], [1])],
  ["_scaled_mm", "row", scaledMm([16, 1], [1, 256])],
  ["_scaled_mm", "block", scaledMm([16, 4], [4, 2])],
  ["_scaled_mm_v2", "row", scaledMmV2(1, 1)],
  ["_scaled_mm_v2", "block", scaledMmV2(4, 5)],
])("%s gives %s scales", async (_, scales, text) => {
  const { entries } = await read(text);
  expect(entries.map(({ problem, note }) => [formatProblem(problem), note])).toEqual([
    [`gemm:m=256,n=16,k=512,type=f8,typeC=bf16,transA=T,scales=${scales}`, undefined],
  ]);
});

test.each([
  ["tensor by row", "row", hipblasLt("--scaleA 1 --scaleB 2")],
  ["1x128 by 1x128", "block", scaledMmV2(4, 4)],
  ["VEC32_UE8M0 by VEC32_UE8M0", "none", cublasLt("aScaleMode=VEC32_UE8M0 bScaleMode=VEC32_UE8M0")],
])("the scales %s are noted, and read as %s", async (given, scales, text) => {
  expect((await read(text)).entries).toMatchObject([
    { problem: { scales }, note: `called with the scales ${given}` },
  ]);
});

test.each([
  ["a8w8_blockscale_untuned_gemm.csv", "m=256,n=16,k=512,type=f8,typeC=bf16,transA=T,scales=block"],
  ["aiter/a8w8_untuned_gemm.csv", "m=256,n=16,k=512,type=i8,typeC=bf16,transA=T,scales=row"],
  ["a8w8_bpreshuffle_untuned_gemm.csv", "m=256,n=16,k=512,type=f8,typeC=bf16,transA=T,scales=row"],
  ["bf16_untuned_gemm (1).csv", "m=256,n=16,k=512,type=bf16,transA=T"],
  ["a8w8_untuned_gemm/shapes.csv", "m=16,n=256,k=512"],
])("a table of sizes alone that is named %s holds %s", async (name, fields) => {
  const workload = await readWorkload([{ ...file("M,N,K\n16, 256, 512\n"), name }]);
  expect(listed(workload)).toEqual([`gemm:${fields}`]);
});
