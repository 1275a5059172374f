import type { ElementType } from "@kernelpick/problem-key";
import { code } from "../../source-text.js";
import { alignedVector, elementTypes, packets } from "./elements.js";
import type { IndexType } from "./entry-point.js";
import { launchOverlap } from "./launch-overlap.js";

/** What most kernels compile in. */
export interface Prelude {
  readonly type: ElementType;
  /** The output's type, if it is not `type`. */
  readonly typeC?: ElementType;
  readonly overlap: boolean;
}

/** What a kernel starts with: its element types, and how it follows the launch before it. */
export function prelude(
  { type, typeC = type, overlap }: Prelude,
  index: IndexType = "int",
): string {
  return code`
    ${elementTypes(type, typeC, index)}

    ${alignedVector}

    ${packets(type)}

    ${launchOverlap(overlap)}`;
}
