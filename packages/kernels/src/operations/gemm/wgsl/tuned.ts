// The variants' tuned parameters, which their estimates read too.
import type { Schedule } from "./schedule.js";

export type Lanes = {
  readonly lanesM: number;
  readonly lanesK: number;
  readonly columns: number;
  /** How far along k a thread goes with the loads that it keeps in flight. */
  readonly threadK: number;
  /** How many neighbouring threads add their sums by shuffles. With 1, subgroups are not used. */
  readonly subgroup: number;
  readonly groupsPerUnit: number;
};

export type Tiling = Pick<Schedule, keyof Schedule> & {
  readonly threadM: number;
  readonly threadN: number;
  /** With two copies of each tile, a step of k needs one barrier instead of two. */
  readonly stages: number;
};
