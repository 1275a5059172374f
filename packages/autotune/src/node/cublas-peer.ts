import { DeviceError } from "@kernelpick/gpu-backend";
import {
  type CudaDevice,
  type Matmul,
  openCublasLt,
  type StoredMatrix,
} from "@kernelpick/gpu-backend/cuda";
import { type GemmProblem, isGemm, type Problem } from "@kernelpick/problem-key";
import type { Peer, PeerPlan } from "../runner/peer.js";

/** The library's GELU is the tanh form, so it has nothing for the exact one. */
const epilogues: Partial<Record<GemmProblem["activation"], Matmul["activation"]>> = {
  none: "none",
  relu: "relu",
  geluTanh: "gelu",
};

/** cuBLASLt with its heuristic's algorithms, which sum in f32 and use TF32 only when asked. */
export async function cublasPeer(device: CudaDevice): Promise<Peer> {
  const cublas = await openCublasLt(device);
  return {
    library: cublas.version,
    plan(problem: Problem): PeerPlan | undefined {
      if (!isGemm(problem) || !takesFactors(problem)) return undefined;
      const activation = epilogues[problem.activation];
      if (!activation) return undefined;
      try {
        const { algorithms, dispose } = cublas.plan(matmulOf(problem, activation));
        return {
          algorithms: algorithms.map(({ parameters, call }) => ({
            parameters,
            commands: (operands) => [call(operands)],
          })),
          dispose,
        };
      } catch (error) {
        // The heuristic answers an unsupported problem with a status, not with an empty list.
        if (error instanceof DeviceError) return undefined;
        throw error;
      }
    },
  };
}

/** Whether the library multiplies such factors, and finds their scales where we keep them. */
function takesFactors(problem: GemmProblem): boolean {
  const { type, typeA, typeC, scales = "none", zeroPoints, batch, k } = problem;
  if (typeA !== type || type === "u8" || zeroPoints) return false;
  if (type === "i8") return typeC === "i32" && !problem.bias;
  // Its bias for fp8 has 16 bits, and it pads each row of A's blocks' scales to a multiple of four.
  if (type === "f8" && typeC === "f32" && problem.bias) return false;
  if (scales === "block" && Math.ceil(k / 128) % 4 !== 0) return false;
  return batch === 1 || scales === "none" || scales === "tensor";
}

function matmulOf(problem: GemmProblem, activation: Matmul["activation"]): Matmul {
  const { m, n, k, lda, ldb, ldc, strideA, strideB, strideC } = problem;
  // Problems of other types have no kernel of ours to be compared with.
  const { type, typeC } = problem as Record<"type" | "typeC", StoredMatrix["type"]>;
  const [transposeA, transposeB] = [problem.transA !== "N", problem.transB !== "N"];
  const stored = (
    rows: number,
    columns: number,
    transposed: boolean,
  ): Record<"rows" | "columns", number> =>
    transposed ? { rows: columns, columns: rows } : { rows, columns };
  return {
    ...problem,
    activation,
    transposeA,
    transposeB,
    a: { type, ...stored(m, k, transposeA), leadingDimension: lda, batchStride: strideA },
    b: { type, ...stored(k, n, transposeB), leadingDimension: ldb, batchStride: strideB },
    c: { type: typeC, ...stored(m, n, false), leadingDimension: ldc, batchStride: strideC },
  };
}
