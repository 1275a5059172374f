// Restates a table of kernels' times as one of their tuned configurations.
import { joinChoice, kernelName, tunedPart } from "../../kernels/dist/index.js";
import { always } from "../../predicates/dist/index.js";

/** Where a configuration does not suit a problem, another runs, at this many untuned times. */
const unsuitedRatio = 1.3;

export function configurationTable(family, table) {
  const { device } = table;
  const configurationOf = (kernel) => {
    const configuration = tunedPart(family, kernel);
    return { ...configuration, name: kernelName(family.name, configuration), predicate: always };
  };

  const untunedTimes = new WeakMap();
  const untunedMicros = (problem) => {
    if (!untunedTimes.has(problem)) {
      const [untuned] = family.defaults(problem, device);
      untunedTimes.set(problem, untuned && table.estimateMicros(untuned, problem));
    }
    return untunedTimes.get(problem);
  };

  const kernels = new Map(table.kernels.map((kernel) => [kernel.name, kernel]));
  const configurations = new Map();
  const rows = table.rows.map(({ problem, weight, micros }) => {
    const times = Object.entries(micros).flatMap(([name, time]) => {
      const configuration = configurationOf(kernels.get(name));
      const completed = joinChoice(family, configuration, problem, device);
      if (!completed || kernelName(family.name, completed) !== name) return [];
      configurations.set(configuration.name, configuration);
      return [[configuration.name, time]];
    });
    return { problem, weight, micros: Object.fromEntries(times) };
  });

  return {
    device,
    op: table.op,
    sizes: table.sizes,
    kernels: [...configurations.values()],
    lastResorts: [],
    rows,
    estimateMicros(configuration, problem) {
      const choice = joinChoice(family, configuration, problem, device);
      return choice
        ? table.estimateMicros(choice, problem)
        : unsuitedRatio * untunedMicros(problem);
    },
    /** What a variant adds to a configuration for the first of some problems that it takes. */
    compiledIn(name, problems) {
      const variant = family.variants.find((candidate) => candidate.name === name);
      const [space] = problems.flatMap((problem) => variant.space(problem, device) ?? []);
      const lists = Object.entries(space.parameters);
      const own = lists.filter(([parameter]) => !variant.tuned.includes(parameter));
      return Object.fromEntries(own.map(([parameter, [value]]) => [parameter, value]));
    },
  };
}
