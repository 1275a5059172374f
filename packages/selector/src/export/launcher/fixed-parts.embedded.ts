/// <reference path="../../../../../embedded.d.ts" />
import cuda from "../../../launchers/cuda.h?raw" with { type: "text" };
import webGpu from "../../../launchers/webgpu.ts?raw" with { type: "text" };

export const cudaPart: string = cuda;
export const webGpuPart: string = webGpu;
