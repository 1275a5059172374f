import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type KernelChoice, kernelName } from "@kernelpick/kernels";
import { always } from "@kernelpick/predicates";
import { createSelector, type SelectorKernel } from "@kernelpick/selector";

/** A kernel as a selector of another version might list it, claiming to apply everywhere. */
export const listed = (choice: KernelChoice, family = "gemm"): SelectorKernel => ({
  name: kernelName(family, choice),
  family,
  ...choice,
  predicate: always,
});

/** A selector that offers its kernels in order. */
export const offering = (...kernels: SelectorKernel[]) =>
  createSelector({
    kernels,
    library: { kind: "tree", features: [], splits: [], leaves: [[...kernels.keys()]] },
  });

const limits = { threadsPerGroup: 1024, groupsY: 65535, groupsZ: 65535 };
const card = {
  name: "",
  vendor: "nvidia",
  driver: "",
  compiler: "",
  software: false,
  subgroupMin: 32,
  subgroupMax: 32,
  cacheBytes: 5e7,
  memoryBytes: 8e10,
};

export const hopper: Record<string, DeviceInfo> = {
  cuda: {
    ...card,
    backend: "cuda",
    language: "cuda",
    architecture: "sm_90",
    features: ["cp.async", "mma", "tma", "clusters", "wgmma"],
    limits: {
      ...limits,
      sharedBytesPerGroup: 232448,
      groupsX: 2 ** 31 - 1,
      bufferBytes: 8e10,
      bindingBytes: 8e10,
      bindings: 512,
    },
    computeUnits: 132,
  },
  webgpu: {
    ...card,
    backend: "webgpu",
    language: "wgsl",
    architecture: "",
    features: ["shader-f16", "subgroups"],
    limits: {
      ...limits,
      sharedBytesPerGroup: 49152,
      groupsX: 65535,
      bufferBytes: 2 ** 40,
      bindingBytes: 2 ** 31 - 4,
      bindings: 16,
    },
    computeUnits: 128,
  },
};

/** A device that can be warmed up, to learn what would be chosen on it, and can do nothing else. */
export function describedOnly(info: DeviceInfo) {
  const dispose = () => {};
  return {
    info,
    compile: async () => ({ dispose }),
    allocate: async (bytes: number) => ({ bytes, dispose }),
    fill() {},
  };
}
