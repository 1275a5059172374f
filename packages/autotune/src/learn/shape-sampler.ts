import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Random } from "@kernelpick/kernels";
import { type Problem, schemaOf } from "@kernelpick/problem-key";
import { nearbyFactor, nearbySize, pick, varySizes } from "@kernelpick/selector";
import { familyOf, findFamily } from "../family-of.js";
import type { Setting } from "../kernel-space.js";
import { sampling } from "../policy.js";
import { refusalOn } from "../refusal.js";

/** Problems with sizes that vary, from which further shapes can be drawn. */
export interface TuningRange {
  /** The problems at one draw of the sizes; `random` gives numbers from 0 to 1. */
  sample(random: () => number): Problem[];
}

type Tuned = readonly { readonly problem: Problem }[];

type SamplerSetting = Pick<Setting, "device" | "catalog"> & { readonly random: Random };

const mostDraws = 50;

/** Draws shapes from the workload's ranges, or around its problems. */
export class ShapeSampler {
  readonly #setting: SamplerSetting;
  readonly #tuned: Tuned;
  readonly #byOp: ReadonlyMap<string, Tuned>;
  readonly #ranges: readonly TuningRange[];
  readonly #drawn = new Set<string>();

  constructor(setting: SamplerSetting, tuned: Tuned, ranges: readonly TuningRange[]) {
    this.#setting = setting;
    this.#tuned = tuned;
    this.#byOp = groupBy(tuned, ({ problem }) => problem.op);
    this.#ranges = ranges;
  }

  get hasRanges(): boolean {
    return this.#ranges.length > 0;
  }

  /** A shape that a tree could answer for and that was not drawn before, if one can be found. */
  draw(
    accept: (problem: Problem) => boolean,
    reach: keyof typeof sampling.octaves = "near",
  ): Problem | undefined {
    const { device, catalog, random } = this.#setting;
    for (let draws = 0; draws < mostDraws; draws++) {
      const problem = pick(this.#propose(sampling.octaves[reach]), random);
      if (!problem || refusalOn(device, problem, catalog.families)) continue;
      const key = catalog.schemas.format(problem);
      if (this.#drawn.has(key) || familyOf(problem, catalog.families).exactOnly) continue;
      if (!accept(problem)) continue;
      this.#drawn.add(key);
      return problem;
    }
    return undefined;
  }

  /** About `count` shapes like those, or as many as the time allows. They may repeat. */
  drawMany(count: number, milliseconds: number): Problem[] {
    // A draw from a model's ranges infers all its shapes, which is slow.
    const end = performance.now() + milliseconds;
    const problems: Problem[] = [];
    for (let draw = 0; draw < count && problems.length < count && performance.now() < end; draw++) {
      problems.push(...this.#served(this.#tuned));
    }
    return problems;
  }

  /** One draw of such shapes, for one operation. It may give several, or none. */
  drawOf(op: string): Problem[] {
    const own = this.#byOp.get(op) ?? [];
    return this.#served(own).filter((problem) => problem.op === op);
  }

  /** Nothing can be learnt about a problem that its family refuses, so none may be expected. */
  #served(around: Tuned): Problem[] {
    const { families } = this.#setting.catalog;
    return this.#propose(sampling.octaves.near, around).filter(
      (problem) => !findFamily(problem.op, families)?.refusal(problem),
    );
  }

  #propose(octaves: number, around: Tuned = this.#tuned): Problem[] {
    const { random, catalog } = this.#setting;
    const range = random() < sampling.rangeShare ? pick(this.#ranges, random) : undefined;
    if (range) return range.sample(random);
    const { problem } = pick(around, random) ?? {};
    if (!problem) return [];
    const family = familyOf(problem, catalog.families);
    const varied = varySizes(schemaOf(family), problem, family.sizes, (name) => {
      const size = Number(problem[name]);
      if (size <= 1 && random() < sampling.onesKept) return size;
      const isCount = size <= sampling.counts.upTo && random() < sampling.counts.share;
      if (isCount) return Math.max(1, Math.round((size || 1) * nearbyFactor(random, octaves)));
      const near = nearbySize(size || 1, random, octaves);
      const isMisaligned = random() < sampling.misalignedShare;
      return isMisaligned ? Math.ceil(near * (1 - random() / 8)) : near;
    });
    return varied ? [varied] : [];
  }
}
