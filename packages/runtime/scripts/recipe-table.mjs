// Restates a table of kernels' times as one of recipes: kernels without what a problem compiles in.
import { joinChoice, kernelName, tunedPart } from "../../kernels/dist/index.js";
import { always } from "../../predicates/dist/index.js";

/** Where a recipe does not suit a problem, another runs. That counts as this many untuned times. */
const unsuitedRatio = 1.3;

export function recipeTable(family, table) {
  const { device } = table;
  const recipeOf = (kernel) => {
    const recipe = tunedPart(family, kernel);
    return { ...recipe, name: kernelName(family.name, recipe), predicate: always };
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
  const recipes = new Map();
  const rows = table.rows.map(({ problem, weight, micros }) => {
    const times = Object.entries(micros).flatMap(([name, time]) => {
      const recipe = recipeOf(kernels.get(name));
      const completed = joinChoice(family, recipe, problem, device);
      if (!completed || kernelName(family.name, completed) !== name) return [];
      recipes.set(recipe.name, recipe);
      return [[recipe.name, time]];
    });
    return { problem, weight, micros: Object.fromEntries(times) };
  });

  return {
    device,
    op: table.op,
    sizes: table.sizes,
    kernels: [...recipes.values()],
    lastResorts: [],
    rows,
    estimateMicros(recipe, problem) {
      const choice = joinChoice(family, recipe, problem, device);
      return choice
        ? table.estimateMicros(choice, problem)
        : unsuitedRatio * untunedMicros(problem);
    },
    /** What a variant adds to a recipe for the first of some problems that it takes. */
    compiledIn(name, problems) {
      const variant = family.variants.find((candidate) => candidate.name === name);
      const [space] = problems.flatMap((problem) => variant.space(problem, device) ?? []);
      const lists = Object.entries(space.parameters);
      const own = lists.filter(([parameter]) => !variant.tuned.includes(parameter));
      return Object.fromEntries(own.map(([parameter, [value]]) => [parameter, value]));
    },
  };
}
