import type { BufferRange, LibraryCall } from "../device.js";
import { DeviceError } from "../device-error.js";
import { rangeOf } from "../range.js";
import type { CudaDevice } from "./cuda-device.js";
import { loadLibrary } from "./libraries.js";
import { addressOf } from "./memory.js";
import { bindChecked, type Handle, receiveHandle, receiveInteger } from "./native.js";

/** A column-major matrix as it is stored. Sizes count elements. */
export interface StoredMatrix {
  readonly type: "f16" | "bf16" | "tf32" | "f32" | "f64" | "f8" | "i8" | "i32";
  readonly rows: number;
  readonly columns: number;
  readonly leadingDimension: number;
  readonly batchStride: number;
}

/** C = activation(alpha · op(A) · op(B) + beta · C + bias), summed in f32, f64 or i32. */
export interface Matmul {
  readonly a: StoredMatrix;
  readonly b: StoredMatrix;
  readonly c: StoredMatrix;
  readonly transposeA: boolean;
  readonly transposeB: boolean;
  readonly batch: number;
  readonly alpha: number;
  readonly beta: number;
  readonly bias: boolean;
  /** `gelu` is the form with tanh. */
  readonly activation: "none" | "relu" | "gelu";
  /** What shares a scale in fp8 factors, as in a GEMM problem. There are none by default. */
  readonly scales?: "none" | "tensor" | "row" | "block";
}

/** One of the algorithms that cuBLASLt's heuristic proposes. */
export interface MatmulAlgorithm {
  /** What tells it from the others. */
  readonly parameters: Readonly<Record<string, number>>;
  /** Runs it on the buffers `a`, `b`, `c` and, where there are any, `bias`, `scaleA` and `scaleB`. */
  call(buffers: Readonly<Record<string, BufferRange>>): LibraryCall;
}

/** The ways in which cuBLASLt would compute one product. */
export interface MatmulPlan {
  /** Its first choice first. */
  readonly algorithms: readonly MatmulAlgorithm[];
  /** Frees the plan, after which its algorithms must not be called. */
  dispose(): void;
}

/** cuBLASLt on one device. */
export interface CublasLt {
  /** Such as `cuBLASLt 13.1.0`. */
  readonly version: string;
  /** Asks the heuristic. Throws a {@link DeviceError} for a product that it does not take. */
  plan(matmul: Matmul): MatmulPlan;
}

const signatures = {
  cublasLtCreate: "void*",
  cublasLtMatmulDescCreate: "void*, int, int",
  cublasLtMatmulDescSetAttribute: "uint64, int, void*, size_t",
  cublasLtMatmulDescDestroy: "uint64",
  cublasLtMatrixLayoutCreate: "void*, int, uint64, uint64, int64",
  cublasLtMatrixLayoutSetAttribute: "uint64, int, void*, size_t",
  cublasLtMatrixLayoutDestroy: "uint64",
  cublasLtMatmulPreferenceCreate: "void*",
  cublasLtMatmulPreferenceSetAttribute: "uint64, int, void*, size_t",
  cublasLtMatmulAlgoGetHeuristic: `${"uint64, ".repeat(7)}int, void*, void*`,
  cublasLtMatmulAlgoConfigGetAttribute: "void*, int, void*, size_t, void*",
  cublasLtMatmul: `${"uint64, uint64, void*, uint64, uint64, ".repeat(2)}uint64, uint64, void*, uint64, size_t, uint64`,
};

const dataTypes = { f32: 0, tf32: 0, f64: 1, f16: 2, bf16: 14, f8: 28, i8: 3, i32: 10 };
const computeTypes = { f32: 68, f16: 68, bf16: 68, f64: 70, tf32: 77, f8: 68, i8: 72, i32: 72 };
const descriptorAttributes = { transposeA: 3, transposeB: 4, epilogue: 7, modeA: 31, modeB: 32 };
/** The descriptor's attributes that point to buffers. */
const pointerAttributes = { bias: 8, scaleA: 17, scaleB: 18 };
/** The modes of A's scales and of B's. Those of a whole tensor are the default. */
const scaleModes = { row: [3, 3], block: [5, 4] } as const;
const scalarArrays = { f32: Float32Array, f64: Float64Array, i32: Int32Array };
const layoutAttributes = { batch: 5, batchStride: 6 };
const preferenceAttributes = { workspaceBytes: 1 };
const epilogues = { none: 0, plain: 1, relu: 2, bias: 4, gelu: 32 };
/** An algorithm's attributes by number, each with its size in bytes. */
const algorithmAttributes = Object.entries({
  id: 4,
  tile: 4,
  splitK: 4,
  reduction: 4,
  swizzle: 4,
  custom: 4,
  stages: 4,
  inner: 2,
  cluster: 2,
});

/** What NVIDIA recommends for Hopper; older cards need less. */
const workspaceBytes = 32 * 2 ** 20;
const heuristic = { most: 8, resultBytes: 96 };

function sumType({ a: { type } }: Matmul): keyof typeof scalarArrays {
  if (type === "i8") return "i32";
  return type === "f64" ? type : "f32";
}

/**
 * Loads cuBLASLt. Throws a {@link DeviceError} if it is not installed.
 *
 * @param device - The card on which its plans will run.
 * @example
 * ```js
 * import { openCublasLt, openCudaDevice } from "@kernelpick/gpu-backend/cuda";
 *
 * const device = await openCudaDevice();
 * console.log((await openCublasLt(device)).version);
 * device.dispose();
 * ```
 */
export async function openCublasLt(device: CudaDevice): Promise<CublasLt> {
  const library = loadLibrary("cuBLASLt", ["libcublasLt.so.13", "libcublasLt.so.12"]);
  const api = bindChecked(
    library,
    signatures,
    (name, status) => new DeviceError("launch-failed", `${name} gave status ${status}`),
  );
  const number = Number(library.func("size_t cublasLtGetVersion()")());
  const workspaceRange = rangeOf(await device.allocate(workspaceBytes));
  const workspace = addressOf(workspaceRange);
  const handle = receiveHandle((created) => api.cublasLtCreate(created));
  const preference = receiveHandle((created) => api.cublasLtMatmulPreferenceCreate(created));
  const room = BigUint64Array.of(BigInt(workspaceBytes));
  api.cublasLtMatmulPreferenceSetAttribute(
    preference,
    preferenceAttributes.workspaceBytes,
    room,
    8,
  );

  function describeMatrix(matrix: StoredMatrix, batch: number): Handle {
    const { type, rows, columns, leadingDimension } = matrix;
    const layout = receiveHandle((created) =>
      api.cublasLtMatrixLayoutCreate(created, dataTypes[type], rows, columns, leadingDimension),
    );
    if (batch > 1) {
      const stride = BigInt64Array.of(BigInt(matrix.batchStride));
      api.cublasLtMatrixLayoutSetAttribute(layout, layoutAttributes.batch, Int32Array.of(batch), 4);
      api.cublasLtMatrixLayoutSetAttribute(layout, layoutAttributes.batchStride, stride, 8);
    }
    return layout;
  }

  function describeOperation(matmul: Matmul): Handle {
    const { scales = "none" } = matmul;
    const scaleType = dataTypes[sumType(matmul)];
    const operation = receiveHandle((created) =>
      api.cublasLtMatmulDescCreate(created, computeTypes[matmul.a.type], scaleType),
    );
    const set = (attribute: number, value: number): void =>
      api.cublasLtMatmulDescSetAttribute(operation, attribute, Int32Array.of(value), 4);
    const epilogue = epilogues[matmul.activation] | (matmul.bias ? epilogues.bias : 0);
    set(descriptorAttributes.transposeA, Number(matmul.transposeA));
    set(descriptorAttributes.transposeB, Number(matmul.transposeB));
    set(descriptorAttributes.epilogue, epilogue || epilogues.plain);
    if (scales === "row" || scales === "block") {
      set(descriptorAttributes.modeA, scaleModes[scales][0]);
      set(descriptorAttributes.modeB, scaleModes[scales][1]);
    }
    // The heuristic asks only whether there are scales.
    if (scales !== "none") point(operation, { scaleA: workspaceRange, scaleB: workspaceRange });
    return operation;
  }

  function point(operation: Handle, buffers: Record<string, BufferRange>): void {
    for (const [name, attribute] of Object.entries(pointerAttributes)) {
      if (!buffers[name]) continue;
      const pointer = BigUint64Array.of(addressOf(buffers[name]));
      api.cublasLtMatmulDescSetAttribute(operation, attribute, pointer, 8);
    }
  }

  function parametersOf(algorithm: Uint8Array): Record<string, number> {
    const read = (attribute: number, bytes: number): number =>
      receiveInteger((value) =>
        api.cublasLtMatmulAlgoConfigGetAttribute(algorithm, attribute, value, bytes, null),
      );
    return Object.fromEntries(
      algorithmAttributes.map(([name, bytes], attribute) => [name, read(attribute, bytes)]),
    );
  }

  function plan(matmul: Matmul): MatmulPlan {
    const operation = describeOperation(matmul);
    const layouts = [matmul.a, matmul.b, matmul.c].map((of) => describeMatrix(of, matmul.batch));
    const [layoutA, layoutB, layoutC] = layouts;
    const Scalar = scalarArrays[sumType(matmul)];
    const results = new Uint8Array(heuristic.most * heuristic.resultBytes);
    const found = receiveInteger((count) =>
      api.cublasLtMatmulAlgoGetHeuristic(
        ...[handle, operation, layoutA, layoutB, layoutC, layoutC],
        ...[preference, heuristic.most, results, count],
      ),
    );

    function enqueue(algorithm: Uint8Array, buffers: Record<string, BufferRange>): void {
      const [a, b, c] = ["a", "b", "c"].map((name) => buffers[name] && addressOf(buffers[name]));
      point(operation, buffers);
      api.cublasLtMatmul(
        ...[handle, operation, Scalar.of(matmul.alpha), a, layoutA, b, layoutB],
        ...[Scalar.of(matmul.beta), c, layoutC, c, layoutC],
        ...[algorithm, workspace, workspaceBytes, device.stream],
      );
    }

    return {
      algorithms: Array.from({ length: found }, (_, index): MatmulAlgorithm => {
        const algorithm = results.subarray(index * heuristic.resultBytes);
        return {
          parameters: parametersOf(algorithm),
          call: (buffers) => ({ enqueue: () => enqueue(algorithm, buffers) }),
        };
      }),
      dispose(): void {
        for (const layout of layouts) api.cublasLtMatrixLayoutDestroy(layout);
        api.cublasLtMatmulDescDestroy(operation);
      },
    };
  }

  const parts = [Math.floor(number / 10000), Math.floor(number / 100) % 100, number % 100];
  return { version: `cuBLASLt ${parts.join(".")}`, plan };
}
