import type { Fields } from "../problem.js";
import { ProblemError } from "../problem-error.js";
import { type Draft, defineSchema, type Schema } from "../schema.js";
import {
  forEachOverlap,
  type Layout,
  layouts,
  type Placement,
  placementFields,
  restatePlacement,
} from "./attention-layout.js";

/**
 * o = softmax(cap(scale · q · kᵀ) + mask) · v, for each head of each sequence. Query i of a
 * sequence stands at position i + length − queries among its keys. One that sees no key gives zeros.
 */
export type AttentionProblem = {
  readonly op: "attention";
  readonly batch: number;
  readonly heads: number;
  /** The heads of k and v. Each serves `heads / kvHeads` neighbouring heads of q. */
  readonly kvHeads: number;
  readonly queries: number;
  readonly keys: number;
  /** The length of a row of q and of k. */
  readonly headSize: number;
  /** The length of a row of v and of o. */
  readonly valueSize: number;
  /** Whether a query sees only the keys up to its own position. */
  readonly causal: boolean;
  /** Unless it is 0, a query sees only the keys that are less than this far from its position. */
  readonly window: number;
  /** Whether `lengths` holds each sequence's count of keys. Otherwise every length is `keys`. */
  readonly lengths: boolean;
  /** A boolean mask is nonzero for the keys that a query sees. */
  readonly mask: "none" | "additive" | "boolean";
  /** 0 stands for 1 / √headSize. */
  readonly scale: number;
  /** Unless it is 0, a score s becomes softCap · tanh(s / softCap). */
  readonly softCap: number;
  readonly type: "f32" | "f16" | "bf16";
  readonly maskType: "f32" | "f16" | "bf16" | "u8" | "i32";
  /** What the strides of q and o default to. A packed q has k and v beside it in each token. */
  readonly layout: Layout;
  /** What the strides of k and v default to. */
  readonly kvLayout: Layout;
  /** The tokens that k and v have room for by default, if that is more than `keys`. */
  readonly capacity: number;
} & { readonly [Name in Placement]: number };

/** The schema of fused attention. */
export const attentionSchema: Schema<AttentionProblem> = defineSchema<AttentionProblem>({
  op: "attention",
  fields: {
    batch: { role: "parallel", outer: true, basic: true, default: 1 },
    heads: { role: "parallel", outer: true, basic: true, least: 1, default: 1 },
    kvHeads: { role: "parallel", outer: true, basic: true, least: 1, derived: "heads" },
    queries: { role: "parallel" },
    keys: { role: "reduced", perCall: true },
    headSize: { role: "reduced", least: 1 },
    valueSize: { role: "parallel", least: 1, derived: "headSize" },
    causal: { role: "flag", basic: true, default: false },
    window: { role: "setting", default: 0 },
    lengths: { role: "flag", default: false },
    mask: { role: "flag", values: ["none", "additive", "boolean"], default: "none" },
    scale: { role: "scalar", default: 0 },
    softCap: { role: "scalar", default: 0 },
    type: { role: "type", basic: true, values: ["f32", "f16", "bf16"], default: "f32" },
    maskType: {
      role: "type",
      values: ["f32", "f16", "bf16", "u8", "i32"],
      derived: ["if", "mask", "boolean", ["word", "u8"], "type"],
    },
    layout: { role: "flag", values: layouts, default: "heads" },
    kvLayout: { role: "flag", values: layouts, derived: "layout" },
    capacity: { role: "stride", outer: true, default: 0 },
    ...placementFields,
  },
  operands: ["q", "k", "v", "o", "mask", "lengths"],
  normalise,
  check({ heads, kvHeads, mask, maskType, type, scale, softCap }) {
    if (heads % kvHeads !== 0) return `kvHeads=${kvHeads} must divide heads=${heads}`;
    if (scale < 0) return `scale must not be negative, but is ${scale}`;
    if (softCap < 0) return `softCap must not be negative, but is ${softCap}`;
    const allowed = new Set(mask === "boolean" ? ["u8", "i32"] : [type, "f32"]);
    const expected = [...allowed].join(" or ");
    return (
      !allowed.has(maskType) && `with mask=${mask}, maskType must be ${expected}, not ${maskType}`
    );
  },
  change,
  flops: (problem) =>
    2 *
    (problem.headSize + problem.valueSize) *
    problem.batch *
    problem.heads *
    visiblePairs(problem),
});

/**
 * An attention in its canonical form. Only `queries`, `keys` and `headSize` are required.
 *
 * @param fields - The sizes, and any other fields that differ from their defaults.
 * @example
 * ```js
 * import { attention } from "@kernelpick/problem-key";
 *
 * const problem = attention({ heads: 32, queries: 1, keys: 2048, headSize: 128 });
 * console.log(problem.kvHeads); // → 32
 * ```
 */
export function attention(fields: Fields): AttentionProblem {
  return attentionSchema.make(fields);
}

/** Exporters write the usual scale in f32, and some as the square of its root. */
const scaleRounding = 2 ** -21;

function normalise(
  given: Draft,
  withDefaults: (given: Fields) => AttentionProblem,
): AttentionProblem {
  const stated = withDefaults(given);
  const { scale, headSize, keys, capacity, mask } = stated;
  if (given.capacity && capacity < keys) {
    throw new ProblemError(`capacity=${capacity} is less than the ${keys} keys`);
  }
  const problem: Draft = stated;
  if (Math.abs(scale * Math.sqrt(headSize) - 1) <= scaleRounding) problem.scale = 0;
  if (mask === "none") problem.maskType = undefined;
  forEachOverlap(problem, (stride, least) => {
    throw new ProblemError(
      `${stride}=${problem[stride]} makes rows overlap; use at least ${least}`,
    );
  });
  restatePlacement(problem);
  return withDefaults(problem);
}

/** A capacity or a stride that the new sizes outgrow grows with them. */
function change(problem: AttentionProblem, changes: Fields): AttentionProblem {
  const kept: Draft = { ...attentionSchema.essentials(problem) };
  const placements = Object.keys(kept).filter((name) => name in placementFields);
  const unplaced = { ...kept, ...Object.fromEntries(placements.map((name) => [name, undefined])) };
  if (Number(changes.keys) > problem.capacity) unplaced.capacity = undefined;
  const fields: Draft = { ...unplaced, ...changes };
  const grown: Draft = { ...attention(fields) };
  for (const name of placements) grown[name] = fields[name] ??= kept[name];
  forEachOverlap(grown, (stride, least) => {
    grown[stride] = least;
    fields[stride] = changes[stride] ?? least;
  });
  return attention(fields);
}

/** The pairs of a query and a key that the causal mask and the window leave, in one head. */
function visiblePairs({ queries, keys, causal, window }: AttentionProblem): number {
  const triangle = (side: number): number => (side > 0 ? (side * (side + 1)) / 2 : 0);
  const trapezium = (side: number): number => triangle(side) - triangle(side - keys);
  const pairsUpTo = (ahead: number): number =>
    trapezium(keys + ahead) - trapezium(keys + ahead - queries);
  const reach = window || queries + keys;
  return pairsUpTo(causal ? 0 : reach - 1) - pairsUpTo(-reach);
}
