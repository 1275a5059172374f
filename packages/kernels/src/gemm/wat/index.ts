import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { estimatePacked, estimateThin } from "./estimates.js";
import { type Blocking, packed } from "./packed.js";
import { hasSupportedTypes, signatureOf } from "./signature.js";
import { thin } from "./thin.js";

export const variants: readonly Variant<GemmProblem>[] = [packed, thin];

const blocking: Blocking = { vectors: 2, columns: 4, blockM: 192, blockK: 256 };

/** The thin kernel where it should win, then the packed one, last without relaxed SIMD. */
export function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  if (!hasSupportedTypes(problem)) return [];
  const signature = signatureOf(problem, device);
  const columns = Math.min(Math.max(1, problem.n), 4);
  const streaming = { ...signature, columns, streams: Math.max(2, 6 / columns) };
  const general = { ...signature, ...blocking };
  const isThin =
    estimateThin(streaming, problem, device) < estimatePacked(general, problem, device);
  return [
    ...(isThin ? [{ variant: thin.name, parameters: streaming }] : []),
    ...(signature.fused ? [{ variant: packed.name, parameters: general }] : []),
    { variant: packed.name, parameters: { ...general, fused: false } },
  ];
}
