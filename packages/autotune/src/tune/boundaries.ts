/** Where only one size varies, as the tokens do, the points at which the winner changes. */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { KernelChoice } from "@kernelpick/kernels";
import { type Problem, schemaOf } from "@kernelpick/problem-key";
import { varySizes } from "@kernelpick/selector";
import { KernelSpace } from "../kernel-space.js";
import { boundaries } from "../policy.js";
import { refusalOn } from "../refusal.js";
import type { Run } from "./run.js";
import { Task } from "./task.js";

/** Problems that differ in one size alone, in its order. */
interface Line {
  readonly size: string;
  readonly tasks: Task[];
}

interface Gap {
  readonly line: Line;
  readonly below: Task;
  readonly above: Task;
  readonly ratio: number;
}

function resized({ problem, space }: Task, size: string, value: number): Problem | undefined {
  return varySizes(schemaOf(space.family), problem, [size], () => value);
}

/** Bisects the gaps between measured problems whose winners differ. */
export class Boundaries {
  readonly #run: Run;
  readonly #lines: readonly Line[];
  readonly #visited = new Set<string>();

  constructor(run: Run, tuned: readonly Task[]) {
    this.#run = run;
    const sizes = new Set(
      tuned.flatMap(({ space: { family } }) => (family.exactOnly ? [] : family.sizes)),
    );
    this.#lines = [...sizes].flatMap((size) => {
      const having = tuned.filter(
        ({ space: { family } }) => !family.exactOnly && family.sizes.includes(size),
      );
      const alike = groupBy(having, (task) =>
        JSON.stringify(resized(task, size, boundaries.commonSize) ?? task.key),
      );
      return [...alike.values()]
        .filter(({ length }) => length >= boundaries.leastPoints)
        .map((tasks) => ({ size, tasks }));
    });
  }

  /** The problems on both sides of the likeliest boundary in the widest gap; none if no gap is left. */
  next(): Task[] {
    const gaps = this.#lines.flatMap((line) => this.#gapsIn(line));
    const [gap] = gaps.sort((first, second) => second.ratio - first.ratio);
    if (!gap) return [];
    const { line, below, above } = gap;
    const { device, catalog } = this.#run;
    this.#visited.add(`${below.key} ${above.key}`);
    const sides = this.#sidesOf(gap)
      .flatMap((value) => resized(below, line.size, value) ?? [])
      .filter((problem) => !refusalOn(device, problem, catalog.families))
      .map((problem) => new Task(this.#run, problem, 0))
      .filter(({ key }) => !this.#run.history.has(key));
    line.tasks.push(...sides);
    return sides.length > 0 ? sides : this.next();
  }

  #gapsIn(line: Line): Gap[] {
    const sizeOf = ({ problem }: Task): number => Number(problem[line.size]);
    const tasks = line.tasks.toSorted((first, second) => sizeOf(first) - sizeOf(second));
    return tasks.slice(1).flatMap((above, index) => {
      const below = tasks[index] as Task;
      const ratio = sizeOf(above) / Math.max(1, sizeOf(below));
      const isOpen =
        ratio > boundaries.finestRatio && !this.#visited.has(`${below.key} ${above.key}`);
      return isOpen && winnersDiffer(below, above) ? { line, below, above, ratio } : [];
    });
  }

  /** Tiles and waves end at round sizes, and the lower winner's estimate jumps at its own. */
  #sidesOf({ line: { size }, below, above }: Gap): number[] {
    const [low, high] = [Number(below.problem[size]), Number(above.problem[size])];
    // A line of aligned sizes is followed with aligned ones.
    const step = Math.min(low & -low || 1, high & -high, boundaries.greatestStep);
    const spacing = Math.max(step, 2 ** Math.ceil(Math.log2((high - low) / boundaries.candidates)));
    const winner = this.#run.history.entrant(below.standings.ranking()[0]?.name ?? "");
    const merit = (value: number): number => {
      const centrality = Math.min(Math.log(value / low), Math.log(high / value));
      const roundness = Math.log2(value & -value) / 100;
      return (
        Math.sqrt(centrality) *
        (roundness + (winner ? this.#jump(winner, below, size, value, step) : 0))
      );
    };
    const candidates: { value: number; merit: number }[] = [];
    for (let value = spacing * Math.ceil(low / spacing); value < high; value += spacing) {
      candidates.push({ value, merit: merit(value) });
    }
    const [best] = candidates.sort((first, second) => second.merit - first.merit);
    return best ? [best.value, best.value + step].filter((value) => value < high) : [];
  }

  #jump(kernel: KernelChoice, task: Task, size: string, value: number, step: number): number {
    const [before = 0, after = 0] = [value, value + step].map((each) => {
      const problem = resized(task, size, each);
      return problem && new KernelSpace(problem, this.#run).estimateMicros(kernel);
    });
    return before > 0 ? Math.max(0, Math.log(after / before) - Math.log1p(step / value)) : 0;
  }
}

/** Unless one of their winners does about as well on the other. */
function winnersDiffer(first: Task, second: Task): boolean {
  const carriesOver = (from: Task, to: Task): boolean => {
    const micros = to.standings.micros.get(from.standings.ranking()[0]?.name ?? "") ?? Infinity;
    return micros <= boundaries.sameWithin * (to.bestMicros ?? 0);
  };
  const areTimed = first.bestMicros !== undefined && second.bestMicros !== undefined;
  return areTimed && !carriesOver(first, second) && !carriesOver(second, first);
}
