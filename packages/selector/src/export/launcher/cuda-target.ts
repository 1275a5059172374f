import type { SelectorDevice } from "../../selector.js";

/** A card's compute capability, such as 90, and what to compile for. */
export function cudaTargetOf({ architecture = "" }: SelectorDevice): {
  capability: number;
  target: string;
} {
  const capability = Number(architecture.replace(/\D/g, ""));
  // Only the architecture-specific target of Hopper accepts wgmma.
  return { capability, target: `sm_${capability}${capability === 90 ? "a" : ""}` };
}
