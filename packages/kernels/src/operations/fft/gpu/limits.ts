import { sharedPoints } from "@kernelpick/fft-planner";
import { and, inRange, type Predicate, satisfies } from "@kernelpick/predicates";
import { type FftParameters, planOf, pointBytesOf } from "../parameters.js";
import { stagesOf } from "./stages.js";

/** Kernels index with 32-bit integers, and the last group may look a little past the end. */
export const mostElements: number = 2 ** 31 - 2 ** 16;

/** What a device must offer for a kernel, and how large a batch the kernel can take. */
export function gpuLimits(parameters: FftParameters, otherSharedBytes = 0): Predicate {
  const pointBytes = pointBytesOf(parameters.type);
  const stages = stagesOf(planOf(parameters), parameters);
  const kernels = stages.flatMap(({ kernel }) => kernel ?? []);
  const ports = stages.flatMap(({ signals, source, target }) =>
    [source, target].map(({ extent, form }) => ({
      elements: signals * extent,
      bytes: (signals * extent * pointBytes) / (form === "real" ? 2 : 1),
    })),
  );
  const threads = Math.max(...kernels.map(({ workGroupSize }) => workGroupSize));
  const sharedBytes = Math.max(...kernels.map(sharedPoints)) * pointBytes;
  const elements = Math.max(...ports.map((port) => port.elements));
  const bytes = Math.max(...ports.map((port) => port.bytes));
  return and(
    inRange("device.limits.threadsPerGroup", { min: threads }),
    inRange("device.limits.sharedBytesPerGroup", { min: sharedBytes + otherSharedBytes }),
    satisfies(`batch * ${elements} <= ${mostElements}`),
    satisfies(`batch * ${bytes} <= device.limits.bindingBytes`),
  );
}
