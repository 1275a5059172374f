// Estimates jump with every tile and wave, so a tree needs thousands of leaves to choose as they do.
// Timings could never support so many, but estimates can be had for as many problems as there is time.
import { portfolioSteps } from "@kernelpick/decision-tree";
import type { Problem } from "@kernelpick/problem-key";
import { leafOf } from "../feature.js";
import type { LearntTree } from "../learn/learn-tree.js";
import { misaligned } from "../learn/resize.js";
import { type DescribedTable, described, type TimingTable } from "../learn/timing-table.js";
import { crossings } from "../learn/variations.js";
import type { SelectorKernel } from "../selector.js";
import { Cell } from "./cell.js";
import { type Cuts, graft } from "./graft.js";
import { kindsOf } from "./kinds.js";
import type { Teacher } from "./teacher.js";

/** The most problems that each stage draws, and its share of the time that is then left. */
const stages = {
  /** The teacher's favourites on these make the cells' short lists. */
  surveying: { most: 4000, share: 0.2 },
  /** These show which kernels are worth keeping. */
  choosing: { most: 6000, share: 0.12 },
  /** Growing the tree on these takes the rest. */
  labelling: { most: Infinity, share: 0.33 },
};
/** So many problems are surveyed, however short the time. */
const leastSurveyed = 200;
/** Problems with sizes from several rows show the tree what lies between those. */
const crossed = 100;
const surveyedPerCell = 100;

/** An export holds the source of each kernel, so each must add this much efficiency. */
const portfolio = { most: 320, leastGain: 1e-5, specimens: 200 };

/** The problems of one kind, cut into cells. */
interface Kind {
  readonly cuts: Cuts;
  cells: readonly Cell[];
}

/**
 * @internal A tree that chooses as a teacher does, on the table's problems and on those drawn. It
 * takes about so many milliseconds, or less if the draws run out.
 */
export function distilTree(
  given: TimingTable,
  teacher: Teacher,
  drawn: Iterator<readonly Problem[], void>,
  milliseconds: number,
): LearntTree {
  const end = performance.now() + milliseconds;
  function* draws({ most, share }: { most: number; share?: number }): Generator<Problem> {
    const stop = share ? end - (1 - share) * (end - performance.now()) : Infinity;
    for (let count = 0; count < most && performance.now() < stop; ) {
      const { value: some } = drawn.next();
      if (!some) return;
      count += Math.max(1, some.length);
      yield* some;
    }
  }
  const table = described(given);
  const timed = table.rows.map(({ problem }) => problem);
  const favourites = new Map<Problem, readonly SelectorKernel[]>();
  for (const some of [
    timed,
    crossings(table, crossed),
    draws({ most: leastSurveyed }),
    draws(stages.surveying),
  ]) {
    for (const problem of some) favourites.set(problem, teacher.favouritesOn(problem));
  }

  const { kinds: alike, ...byKind } = kindsOf([...favourites.keys()], table.schema);
  const kinds = alike.map((problems) => kindOf(problems, favourites, table, teacher));
  function label(problems: Iterable<Problem>): void {
    for (const problem of problems) {
      const { cuts, cells } = kinds[leafOf(byKind, problem)] as Kind;
      cells[leafOf(cuts, problem)]?.add(problem);
    }
  }
  label(draws(stages.choosing));
  const kept = portfolioOf(kinds.flatMap(({ cells }) => cells));
  for (const kind of kinds) kind.cells = kind.cells.map((cell) => cell.narrowedTo(kept));
  const listed = [
    ...new Set([...kept, ...kinds.flatMap(({ cells }) => cells.flatMap(({ kernels }) => kernels))]),
  ];
  const whole = table.specialiser?.adapt(listed, [...favourites.keys()]) ?? listed;
  const adapted = new Map(listed.map((kernel, at) => [kernel, whole[at] as SelectorKernel]));
  label(draws(stages.labelling));

  const trees = kinds.map(({ cuts, cells }) =>
    graft(
      cuts,
      cells.map((cell) => cell.fit(adapted)),
    ),
  );
  // A cell knows only its own kernels, so what few of them achieve is seen on one that has them all.
  const specimens = [...favourites.keys()].slice(-portfolio.specimens);
  const { points } = new Cell(table, teacher, [...kept], specimens);
  return {
    ...graft(byKind, trees),
    heldOutEfficiency: null,
    portfolio: [...portfolioSteps(points, kept.size)].map(({ efficiency }) => efficiency),
    doubt: () => 0,
  };
}

function kindOf(
  problems: readonly Problem[],
  favourites: ReadonlyMap<Problem, readonly SelectorKernel[]>,
  table: DescribedTable,
  teacher: Teacher,
): Kind {
  const { regions, ...cuts } = teacher.regionsOf(problems, problems.length / surveyedPerCell);
  const cells = regions.map((region) => {
    // Each cell needs a kernel for odd sizes, though it may have drawn none.
    const odd = region.slice(0, 2).flatMap((of) => misaligned(table.schema, of, table.sizes) ?? []);
    const own = [...odd, ...region];
    const shortlist = new Set(own.flatMap((of) => favourites.get(of) ?? teacher.favouritesOn(of)));
    return new Cell(table, teacher, [...shortlist], own);
  });
  return { cuts, cells };
}

/** The kernels that save the most, over all cells. */
function portfolioOf(cells: readonly Cell[]): Set<SelectorKernel> {
  const all = [...new Set(cells.flatMap(({ kernels }) => kernels))];
  const samples = cells.flatMap(({ kernels, points }) => {
    const positions = kernels.map((kernel) => all.indexOf(kernel));
    return points.map(({ choices, losses, weight }) => ({
      choices: choices.map((at) => positions[at] as number),
      losses,
      weight,
    }));
  });
  const kept = new Set<SelectorKernel>();
  let reached = 0;
  for (const { choice, efficiency } of portfolioSteps(samples, all.length)) {
    if (kept.size >= portfolio.most || efficiency < reached + portfolio.leastGain) break;
    kept.add(all[choice] as SelectorKernel);
    reached = efficiency;
  }
  return kept;
}
