import type { CudaDevice } from "../cuda/cuda-device.js";
import { loadLibrary } from "../cuda/libraries.js";
import { addressOf } from "../cuda/memory.js";
import { bindChecked, receiveInteger } from "../cuda/native.js";
import type { BufferRange, LibraryCall } from "../device.js";
import { DeviceError } from "../device-error.js";

/** A batch of unnormalised transforms, packed tightly, out of place. */
export interface CufftTransform {
  /** From the outermost axis to the contiguous one. */
  readonly extents: readonly number[];
  /** At least 1. */
  readonly batch: number;
  /** cuFFT may overwrite the input of a `c2r` transform. */
  readonly kind: "c2c" | "r2c" | "c2r";
  /** Matters for `c2c` alone. */
  readonly direction: "forward" | "inverse";
  /** The type of a real value. */
  readonly type: "f32" | "f64";
}

/** A cuFFT plan, which holds its own work area. */
export interface CufftPlan {
  /** Runs it on the device's stream. */
  call(input: BufferRange, output: BufferRange): LibraryCall;
  /** Frees the work area. */
  dispose(): void;
}

/** cuFFT on one device. */
export interface Cufft {
  /** Such as `cuFFT 12.0.0`. */
  readonly version: string;
  /** Throws a {@link DeviceError} for a transform that cuFFT does not take. */
  plan(transform: CufftTransform): CufftPlan;
}

const signatures = {
  cufftGetProperty: "int, void*",
  cufftPlanMany: "void*, int, void*, void*, int, int, void*, int, int, int, int",
  cufftSetStream: "int, uint64",
  cufftDestroy: "int",
  cufftExecC2C: "int, uint64, uint64, int",
  cufftExecZ2Z: "int, uint64, uint64, int",
  cufftExecR2C: "int, uint64, uint64",
  cufftExecD2Z: "int, uint64, uint64",
  cufftExecC2R: "int, uint64, uint64",
  cufftExecZ2D: "int, uint64, uint64",
};

/** Each transform's `cufftType`, and the function that runs it. */
const routines = {
  f32: { c2c: [0x29, "cufftExecC2C"], r2c: [0x2a, "cufftExecR2C"], c2r: [0x2c, "cufftExecC2R"] },
  f64: { c2c: [0x69, "cufftExecZ2Z"], r2c: [0x6a, "cufftExecD2Z"], c2r: [0x6c, "cufftExecZ2D"] },
} as const;

const signs = { forward: -1, inverse: 1 };
const versionProperties = [0, 1, 2];
/** Without embedding extents, cuFFT ignores the stride and distance that follow them. */
const packed = [null, 1, 0];

/**
 * Loads cuFFT. Throws a {@link DeviceError} if it is not installed.
 *
 * @param device - The card on which its plans will run.
 * @example
 * ```js
 * import { openCudaDevice, openCufft } from "@kernelpick/gpu-backend/cuda";
 *
 * const device = await openCudaDevice();
 * console.log(openCufft(device).version);
 * device.dispose();
 * ```
 */
export function openCufft(device: CudaDevice): Cufft {
  const api = bindChecked(
    loadLibrary("cuFFT", ["libcufft.so.12", "libcufft.so.11"]),
    signatures,
    (name, status) => new DeviceError("launch-failed", `${name} gave status ${status}`),
  );
  const version = versionProperties.map((property) =>
    receiveInteger((value) => api.cufftGetProperty(property, value)),
  );

  function plan({ extents, batch, kind, direction, type }: CufftTransform): CufftPlan {
    const [code, execute] = routines[type][kind];
    const sizes = Int32Array.from(extents);
    const handle = receiveInteger((created) =>
      api.cufftPlanMany(created, sizes.length, sizes, ...packed, ...packed, code, batch),
    );
    api.cufftSetStream(handle, device.stream);
    const sign = kind === "c2c" ? [signs[direction]] : [];
    return {
      call: (input, output) => ({
        enqueue: () => api[execute](handle, addressOf(input), addressOf(output), ...sign),
      }),
      dispose: () => api.cufftDestroy(handle),
    };
  }

  return { version: `cuFFT ${version.join(".")}`, plan };
}
