import type { Problem } from "@kernelpick/problem-key";
import {
  learnSelector,
  readTimingMatrix,
  type Score,
  type Selector,
  scoreSelector,
} from "@kernelpick/selector";
import { rounded } from "../../statistics.js";
import { stopwatch } from "../../timing.js";
import { readText } from "../data.js";

export interface MatrixScore {
  readonly leaves: number;
  readonly cpuSeconds: number;
  readonly heldOutEfficiency: number | null;
  readonly efficiency: number;
  readonly fifthPercentile: number;
  /** The efficiency with other seeds. A few test rows decide much, so it differs noticeably. */
  readonly reseeded: readonly number[];
}

export interface Learnt {
  readonly score: MatrixScore;
  readonly selector: Selector;
  /** The test rows'. */
  readonly problems: readonly Problem[];
}

/** Learns a selector from the train rows of a public timing matrix, and scores it on the test rows. */
export function learnMatrix(name: string, otherSeeds: readonly number[]): Learnt {
  const lines = readText(`selection/matrices/${name}.csv.gz`).trim().split("\n");
  const { train, test } = readTimingMatrix(lines.map((line) => line.split(",")));
  const elapsed = stopwatch();
  const { selector, leaves, heldOutEfficiency } = learnSelector([train]);
  const cpuSeconds = rounded(elapsed().cpuMicros / 1e6, 4);
  const scoreOf = (learnt: Selector): Score => scoreSelector(learnt, test) as Score;
  const { efficiency, fifthPercentile } = scoreOf(selector);
  const score = {
    leaves,
    cpuSeconds,
    heldOutEfficiency: heldOutEfficiency && rounded(heldOutEfficiency, 4),
    efficiency: rounded(efficiency, 4),
    fifthPercentile: rounded(fifthPercentile, 4),
    reseeded: otherSeeds.map((seed) =>
      rounded(scoreOf(learnSelector([train], { seed }).selector).efficiency, 4),
    ),
  };
  return { score, selector, problems: test.rows.map(({ problem }) => problem) };
}
