import type { GenerateKernel } from "../launcher/write-launcher.js";

/**
 * PyTorch's TopK gives indices of 64 bits, and a launch that widened ours would cost the host a
 * quarter more. A kernel only stores to that operand, so changing its pointer's type is enough.
 */
export function withLongIndices(generate: GenerateKernel): GenerateKernel {
  return (wanted) => {
    const kernel = generate(wanted);
    if (kernel?.family !== "topk" || kernel.language !== "cuda") return kernel;
    const source = kernel.source.replaceAll("u32* indices", "u64* indices");
    return source === kernel.source ? undefined : { ...kernel, source };
  };
}
