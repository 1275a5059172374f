import { builtInFamilies } from "@kernelpick/kernels";
import { builtInSchemas } from "@kernelpick/problem-key";

/** Small problems of every family, at sizes that ask for large groups and with many operands. */
const texts = [
  "gemm:m=300,n=200,k=100,bias=true,activation=gelu",
  "gemm:m=512,n=1,k=1024,type=f16,activation=relu",
  "gemm:m=256,n=64,k=128,type=bf16,transA=T",
  "gemm:m=64,n=2,k=256,typeA=q4,zeroPoints=true,bias=true,type=f16",
  "gemm:m=64,n=20,k=64,type=i8,typeC=i32,transA=T",
  ...[29, 31, 58, 62, 4096].map((n) => `fft:n=${n},batch=3`),
  "topk:rows=2,n=5000,k=50",
  "topk:rows=300,n=100,k=2",
  "topk:n=5000,k=2000",
  "softmax:rows=2,n=4096",
  "norm:rows=2,n=20000,scale=true,bias=true,residual=true,sum=true,type=f16",
  "attention:heads=2,queries=40,keys=70,headSize=128,causal=true,mask=additive,lengths=true",
  "attention:heads=2,queries=130,keys=130,headSize=64,type=f16",
  "attention:heads=8,kvHeads=2,queries=1,keys=300,headSize=256,type=f16",
  "conv:channels=16,height=12,width=12,filters=32,kernel=3,pad=1,bias=true,residual=true",
  "conv:channels=64,height=8,width=8,filters=64,kernel=3,layout=nhwc,weightLayout=packed,type=f16",
  "conv:channels=16,height=12,width=12,filters=16,groups=16,kernel=3,layout=nhwc",
  "conv:channels=16,height=5,width=5,filters=16,kernel=3,type=f16",
  "conv:channels=16,height=3,width=3,filters=16,type=f16,layout=nhwc",
  "elementwise:formula=tanh(a),n0=4096,a0=1",
  "reduce:n=20000",
  "cumsum:rows=4,n=512,type=i64",
  "scatter:n0=100,x0=1,index0=1,yCount=10,yStep=1,reduction=add",
  "pack:m=70,k=200,type=f16,zeroPoints=true",
  "pad:n0=12,size0=8,before0=2,mode=reflect",
  "pool:width=8,inner=64,outW=4,kernelW=2,strideW=2",
  "resize:width=4,outW=8,scaleW=0.5,shiftW=-0.25,mode=linear,inner=4",
  "gridSample:channels=8,height=10,width=10,points=120",
];

export function sampleOf(text: string) {
  const problem = builtInSchemas.parse(text);
  return { text, problem, family: builtInFamilies.find(({ name }) => name === problem.op) };
}

export const samples = texts.map(sampleOf);
