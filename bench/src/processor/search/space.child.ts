import { createStrategy } from "@kernelpick/autotune";
import { buildSpace, type SpaceDefinition } from "@kernelpick/predicates";
import { stopwatch, threadMicrosOf } from "../../timing.js";
import { peakMemoryBytes } from "../machine.js";

export interface SpaceCost {
  readonly size: number;
  readonly estimated: boolean;
  readonly buildCpuMillis: number;
  readonly buildAllThreadsMillis: number;
  readonly peakMegabytes: number;
}

/** Builds one space and searches it, and tells what that cost. */
export default function measureSpace(definition: SpaceDefinition): SpaceCost {
  const elapsed = stopwatch();
  const space = buildSpace(definition);
  const building = elapsed();

  // A bowl with its bottom at 3 in every parameter, so that the search has something to follow.
  const strategy = createStrategy("default", space, { seed: 0 });
  for (let trial = 0; trial < 200; trial++) {
    const [configuration = {}] = strategy.ask(1);
    const values = Object.values(configuration).map(Number);
    strategy.tell(
      configuration,
      values.reduce((sum, value) => sum + (value - 3) ** 2, 1),
    );
  }
  return {
    size: space.size,
    estimated: space.estimated ?? false,
    buildCpuMillis: Math.round(threadMicrosOf(building) / 1000),
    buildAllThreadsMillis: Math.round(building.cpuMicros / 1000),
    peakMegabytes: Math.round(peakMemoryBytes() / 1e6),
  };
}
