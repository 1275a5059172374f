import { NearestCache, problemDistanceFor } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import { sampling } from "../policy.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

/** What tuning has gained around a problem. Timings tell little where the untuned choice always wins. */
export class Headroom {
  readonly #tasks: NearestCache<Problem, Task>;

  constructor({ catalog }: Run, tuned: readonly Task[]) {
    this.#tasks = new NearestCache(problemDistanceFor(catalog.schemas));
    for (const task of tuned) this.add(task);
  }

  /** It counts once it has been timed. */
  add(task: Task): void {
    this.#tasks.add(task.problem, task);
  }

  /** The share of the untuned choice's time that was saved, summed over the nearest few problems. */
  around(problem: Problem): number {
    const neighbours = this.#tasks.query(problem, ({ bestMicros }) => bestMicros !== undefined);
    let sum = 0;
    for (let rank = 0; rank < sampling.headroomAmong; rank++) {
      const task = neighbours.nearest(rank)?.value;
      const untuned = task?.standings.micros.get(task.space.untuned?.name ?? "");
      if (task?.bestMicros && untuned) sum += 1 - task.bestMicros / untuned;
    }
    return sum;
  }
}
