import type { RankingTree } from "../tree.js";
import type { Committee } from "./committee.js";
import type { Sample } from "./examples.js";
import { binKeys, grow, type Node } from "./grow.js";
import { type Lesson, label } from "./lessons.js";
import { pruneByRehearsal } from "./rehearsal.js";

/** What one tree is taught. */
export interface Course {
  readonly committee: Committee;
  /** The choices that the tree ranks. Lessons and held-out samples have no others. */
  readonly offered: readonly number[];
  readonly lessons: readonly Lesson[];
  /** For each member of the committee, the samples that it never saw, by their positions. */
  readonly folds: readonly ReadonlyMap<number, Sample>[];
  readonly maxLeaves: number;
}

/** The loss at which a node is left to be a leaf. Rehearsals only rank prices, so can be coarser. */
const leastLoss = { tree: 5e-6, rehearsal: 4e-5 };
/** About how many variations a rehearsal takes, and the greatest share of them. */
const rehearsed = { lessons: 1500, share: 0.5 };

/** Grows a tree on the committee's verdicts, and gives its mean regret on held-out samples. */
export function teach(
  { committee, offered, lessons, folds, maxLeaves }: Course,
  random: () => number,
): { tree: RankingTree; regret: number } {
  const { syllabus } = committee;
  const opinions = committee.predict(lessons);
  const keys = binKeys(lessons.map(({ key }) => key));
  // A node's work grows with the number of choices, so the offered ones are numbered afresh.
  const places = new Map(offered.map((choice, place) => [choice, place]));
  const renumbered = (sample: Sample): Sample => ({
    ...sample,
    choices: sample.choices.map((choice) => places.get(choice) as number),
  });

  function growOn(takes: (lesson: Lesson) => boolean, least: number, member?: number): Node {
    const taken = [...lessons.keys()].filter((at) => takes(lessons[at] as Lesson));
    const sampleAt = (at: number): Sample => {
      const heard = opinions[at]?.filter((_, one) => one === (member ?? one)) ?? [];
      return renumbered(label(lessons[at] as Lesson, heard, syllabus));
    };
    return grow(keys, taken, sampleAt, offered.length, least);
  }

  const share = Math.min(rehearsed.share, rehearsed.lessons / lessons.length);
  const rehearsals = folds.map((fold, member) => ({
    root: growOn(
      ({ origin, measured }) => !fold.has(origin) && (!!measured || random() < share),
      leastLoss.rehearsal,
      member,
    ),
    heldOut: [...fold.values()].map(renumbered),
  }));
  const root = growOn(() => true, leastLoss.tree);
  const { tree, regret } = pruneByRehearsal(root, rehearsals, maxLeaves, syllabus.authority);
  const leaves = tree.leaves.map((leaf) => leaf.map((place) => offered[place] as number));
  return { tree: { ...tree, leaves }, regret };
}
