import { formatProblem } from "@kernelpick/problem-key";
import { readWorkload, type Workload, type WorkloadOptions } from "@kernelpick/workloads";

export const file = (content: string | Uint8Array) => ({
  name: "file",
  content: typeof content === "string" ? new TextEncoder().encode(content) : content,
});

export const read = (content: string | Uint8Array, options?: WorkloadOptions) =>
  readWorkload([file(content)], options);

/** Each entry as `key`, or as `key @count` if it is called more than once. */
export const listed = ({ entries }: Workload) =>
  entries.map(({ problem, count }) => formatProblem(problem) + (count === 1 ? "" : ` @${count}`));

export const keys = async (content: string | Uint8Array, options?: WorkloadOptions) =>
  listed(await read(content, options));

/** A line of a cuBLASLt log for C (8 x 4) = A (8 x 2) · B (2 x 4), unless told otherwise. */
export function cublasLtLine({
  a = "type=R_32F rows=8 cols=2 ld=8",
  b = "type=R_32F rows=2 cols=4 ld=2",
  d = "type=R_32F rows=8 cols=4 ld=8",
  compute = "computeType=COMPUTE_32F",
  beta = "0",
  tag = "Trace",
} = {}) {
  return `[2026-01-01 00:00:00][cublasLt][1][${tag}][cublasLtMatmul] A=0X10 Adesc=[${a}] B=0X20 Bdesc=[${b}] C=0X30 Cdesc=[${d}] D=0X30 Ddesc=[${d}] computeDesc=[${compute}] algo=[algoId=1] beta=${beta} outOfPlace=0 stream=0X0\n`;
}
