/** What both kernels call: where rows lie, how they are read and written, and what a score is. */
import { code, times } from "../../../source-text.js";
import { scoreFloors } from "../signature.js";
import type { Routine, SimtSignature } from "./dialect.js";

export const components = ["x", "y", "z", "w"] as const;

/** A float that both languages read alike. */
export const float = (value: number | string): string =>
  `${Number.isInteger(value) ? `${value}.0` : value}f`;

export const quadsIn = (elements: number): number => Math.ceil(elements / 4);

const log2e = float(Math.LOG2E.toFixed(9));

function rowStart(tensor: "q" | "o" | "mask"): Routine {
  const tokenStride = tensor === "mask" ? "maskQueryStride" : `${tensor}TokenStride`;
  return {
    name: `${tensor}Start`,
    takes: { sequence: "i32", kvHead: "i32", row: "i32" },
    gives: "Offset",
    body: code`
      let within = min(row, problem.rows - 1);
      let head = kvHead * problem.group + within % problem.group;
      return problem.${tensor}Offset + sequence * problem.${tensor}BatchStride + head * problem.${tensor}HeadStride +
             within / problem.group * problem.${tokenStride};`,
  };
}

function reader(name: "Q" | "K" | "V", width: number, aligned: boolean): Routine {
  const element = (lane: number): string =>
    `select(0.0f, fetch${name}(start + min(4 * quad + ${lane}, ${width - 1})), 4 * quad + ${lane} < ${width})`;
  return {
    name: `read${name}`,
    takes: { start: "Offset", quad: "i32" },
    gives: "vec4f",
    body: aligned
      ? `return fetch${name}(start + 4 * quad);`
      : `return vec4f(${times(4, element).join(",\n             ")});`,
  };
}

function writer({ aligned, valueSize }: SimtSignature): Routine {
  const elements = components.map(
    (component, lane) =>
      `if (4 * quad + ${lane} < ${valueSize}) { putO(at + ${lane}, result.${component}); }`,
  );
  return {
    comment: "A row that saw no key has a total of 0, and gives zeros.",
    name: "writeO",
    takes: { sequence: "i32", kvHead: "i32", row: "i32", quad: "i32", sums: "vec4f", total: "f32" },
    body: code`
      let at = oStart(sequence, kvHead, row) + 4 * quad;
      let result = sums * (1.0f / max(total, 1e-30f));
      ${aligned ? "putO(at, result);" : elements}`,
  };
}

function score({ mask, capped }: SimtSignature): Routine {
  const hidden = float(scoreFloors.hidden);
  const entry = "fetchMask(maskRow + min(key, endKey - 1))";
  const masking = {
    none: undefined,
    boolean: `value = select(${hidden}, value, ${entry} != 0);`,
    additive: code`
      let entry = ${entry};
      value = select(value + ${log2e} * max(entry, ${float(scoreFloors.lowest)}), ${hidden}, isMinusInfinity(entry));`,
  };
  return {
    comment: "A score, as a power of two.",
    name: "score",
    takes: {
      ...({ product: "f32", key: "i32", endKey: "i32", position: "i32" } as const),
      ...(mask !== "none" && { maskRow: "Offset" }),
    },
    gives: "f32",
    body: code`
      var value = product * problem.factor;
      ${capped && `value = problem.cap * (1.0f - 2.0f / (exp2(min(value, 64.0f)) + 1.0f));`}
      ${masking[mask]}
      let isVisible = key < endKey && key >= position - problem.behind && key <= position + problem.ahead;
      return select(${hidden}, value, isVisible);`,
  };
}

const addDots: Routine = {
  comment: "Adds the dot products of four vectors with a fifth, as a chain of multiply-adds.",
  name: "addDots",
  takes: { sums: "vec4f", a: "vec4f", b: "vec4f", c: "vec4f", d: "vec4f", by: "vec4f" },
  gives: "vec4f",
  body: `return sums +\n       ${components.map((at) => `vec4f(a.${at}, b.${at}, c.${at}, d.${at}) * by.${at}`).join(" +\n       ")};`,
};

export function commonRoutines(signature: SimtSignature): Routine[] {
  const { headSize, valueSize, aligned, mask } = signature;
  return [
    rowStart("q"),
    rowStart("o"),
    ...(mask === "none" ? [] : [rowStart("mask")]),
    reader("Q", headSize, aligned),
    reader("K", headSize, aligned),
    reader("V", valueSize, aligned),
    writer(signature),
    score(signature),
    addDots,
  ];
}
