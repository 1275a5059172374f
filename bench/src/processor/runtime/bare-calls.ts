/** The baseline: the very WebGPU calls that a runtime makes, with every argument worked out beforehand. */
import { createGemmRuntime } from "@kernelpick/runtime/webgpu-gemm";
import type { Step } from "./scenarios.js";

type Use =
  | readonly ["setPipeline", GPUComputePipeline]
  | readonly ["setBindGroup", number, GPUBindGroup]
  | readonly ["dispatchWorkgroups", number, number, number]
  | readonly ["writeBuffer", GPUBuffer, number, BufferSource]
  | readonly ["createBuffer", GPUBufferDescriptor]
  | readonly ["createBindGroup", GPUBindGroupDescriptor];

export interface RecordedStep {
  readonly step: Step;
  readonly calls: number;
  readonly uses: readonly Use[];
}

/** A stand-in for a WebGPU object, which notes each use of some methods. */
function noting<Target extends object>(
  target: Target,
  methods: Use[0][],
  uses: Use[],
  changes: Partial<Target> = {},
): Target {
  return new Proxy(target, {
    get(_, name): unknown {
      const member: unknown = Reflect.get(changes, name) ?? Reflect.get(target, name);
      if (typeof member !== "function") return member;
      return (...values: unknown[]): unknown => {
        if (methods.includes(name as Use[0])) uses.push([name, ...values] as unknown as Use);
        return member.apply(target, values);
      };
    },
  });
}

/** Finds the WebGPU calls that one runtime makes for each step in turn. */
export function recorderOn(device: GPUDevice): (step: Step) => RecordedStep {
  const uses: Use[] = [];
  const queue = noting(device.queue, ["writeBuffer"], uses);
  const runtime = createGemmRuntime(
    noting(device, ["createBuffer", "createBindGroup"], uses, { queue }),
  );
  return (step) => {
    const pass = device.createCommandEncoder().beginComputePass();
    const { length: calls } = step(
      runtime,
      noting(pass, ["setPipeline", "setBindGroup", "dispatchWorkgroups"], uses),
    );
    pass.end();
    return { step, calls, uses: uses.splice(0) };
  };
}

export function replay(uses: readonly Use[], device: GPUDevice, pass: GPUComputePassEncoder): void {
  const { queue } = device;
  for (const use of uses) {
    if (use[0] === "setPipeline") pass.setPipeline(use[1]);
    else if (use[0] === "setBindGroup") pass.setBindGroup(use[1], use[2]);
    else if (use[0] === "dispatchWorkgroups") pass.dispatchWorkgroups(use[1], use[2], use[3]);
    else if (use[0] === "writeBuffer") queue.writeBuffer(use[1], use[2], use[3]);
    else if (use[0] === "createBuffer") device.createBuffer(use[1]);
    else device.createBindGroup(use[1]);
  }
}
