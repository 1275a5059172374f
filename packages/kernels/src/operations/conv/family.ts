import type { ConvProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { assembleConv } from "./assemble.js";
import { directVariant } from "./direct/variant.js";
import { cudaVariants } from "./implicit/cuda.js";
import { watTiled } from "./implicit/wat.js";
import { wgslVariants } from "./implicit/wgsl.js";

/** Convolutions in one and two dimensions, from `input` and `weights` to `output`. */
export const convFamily: Family<ConvProblem> = assembleConv([
  ...cudaVariants,
  directVariant("cuda"),
  ...wgslVariants,
  directVariant("wgsl"),
  watTiled,
  directVariant("wat"),
]);
