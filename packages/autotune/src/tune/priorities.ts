import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { numberOption } from "../arguments.js";
import { admission } from "../policy.js";
import { refusalOn } from "../refusal.js";
import type { Run } from "./run.js";
import { Task } from "./task.js";
import type { TuneOptions, Tuning } from "./tuning.js";

/** A task for each problem that the device can run, and the reason for each of the others. */
export function tasksOf(
  run: Run,
  problems: TuneOptions["problems"],
): { tasks: Task[]; unsupported: Tuning["unsupported"] } {
  const tasks: Task[] = [];
  const unsupported: { key: string; reason: string }[] = [];
  for (const { problem, count = 1 } of problems) {
    const reason = refusalOn(run.device, problem, run.catalog.families);
    if (reason) unsupported.push({ key: run.catalog.schemas.format(problem), reason });
    else tasks.push(new Task(run, problem, numberOption("count", count)));
  }
  return { tasks, unsupported };
}

/** Calls times the time of one: what there is to gain on a problem. */
export function workloadMicrosOf(task: Task): number {
  return task.count * (task.bestMicros ?? 2 * task.floorMicros);
}

export function weightiestFirst(tasks: readonly Task[]): Task[] {
  const weighed = tasks.map((task) => ({ task, micros: workloadMicrosOf(task) }));
  return weighed.sort((first, second) => second.micros - first.micros).map(({ task }) => task);
}

function floorOf({ count, floorMicros }: Task): number {
  return count * floorMicros;
}

function byFloor(tasks: readonly Task[]): Task[] {
  return tasks.toSorted((first, second) => floorOf(second) - floorOf(first));
}

/** The problems that each take a good share of the workload's time, the greatest first. */
export function dominantOf(tasks: readonly Task[]): Set<Task> {
  const least = admission.dominantShare * tasks.reduce((sum, task) => sum + floorOf(task), 0);
  return new Set(byFloor(tasks.filter((task) => floorOf(task) >= least)));
}

/**
 * Orders problems so that any prefix represents the workload well: those that dominate its time,
 * then the weightiest in each cell of ever finer grids over the sizes, then the rest.
 */
export function byPriority(tasks: readonly Task[]): Task[] {
  const sorted = byFloor(tasks);
  const ordered = dominantOf(tasks);
  for (const octaves of admission.cellOctaves) {
    for (const [weightiest] of groupBy(sorted, (task) => cellOf(task, octaves)).values()) {
      if (weightiest) ordered.add(weightiest);
    }
  }
  return [...new Set([...ordered, ...sorted])];
}

function cellOf({ problem, space: { family } }: Task, octaves: number): string {
  const kind = Object.values(problem).filter((value) => typeof value !== "number");
  const sizes = family.sizes.map((size) => Math.floor(Math.log2(Number(problem[size])) / octaves));
  return `${kind} ${sizes}`;
}
