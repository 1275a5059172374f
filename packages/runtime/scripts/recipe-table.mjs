// Restates a table of kernels' times as one of recipes: kernels without what a problem compiles in.
import { kernelName } from "../../kernels/dist/index.js";
import { always } from "../../predicates/dist/index.js";
import { completer } from "../dist/choose/complete.js";

/** Where a recipe does not suit a problem, another runs. That counts as this many untuned times. */
const unsuitedRatio = 1.3;

/** For each variant, the parameters that have several values on some problem. */
function tunedParameters({ variants }, { rows, device }) {
  const entries = variants.map((variant) => {
    const spaces = rows.flatMap(({ problem }) => variant.space(problem, device) ?? []);
    const lists = spaces.flatMap(({ parameters }) => Object.entries(parameters));
    return [variant.name, new Set(lists.flatMap(([name, { length }]) => (length > 1 ? name : [])))];
  });
  return new Map(entries);
}

export function recipeTable(family, table) {
  const { device } = table;
  const tuned = tunedParameters(family, table);
  const recipeOf = ({ variant, parameters: all }) => {
    const entries = Object.entries(all).filter(([name]) => tuned.get(variant).has(name));
    const recipe = { variant, parameters: Object.fromEntries(entries) };
    return { ...recipe, name: kernelName(family.name, recipe), predicate: always };
  };

  const contexts = new WeakMap();
  const contextOf = (problem) => {
    if (!contexts.has(problem)) {
      const [untuned] = family.defaults(problem, device);
      const untunedMicros = untuned && table.estimateMicros(untuned, problem);
      contexts.set(problem, { complete: completer(family, problem, device), untunedMicros });
    }
    return contexts.get(problem);
  };

  const kernels = new Map(table.kernels.map((kernel) => [kernel.name, kernel]));
  const recipes = new Map();
  const rows = table.rows.map(({ problem, weight, micros }) => {
    const times = Object.entries(micros).flatMap(([name, time]) => {
      const recipe = recipeOf(kernels.get(name));
      const completed = contextOf(problem).complete(recipe);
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
      const { complete, untunedMicros } = contextOf(problem);
      const choice = complete(recipe);
      return choice ? table.estimateMicros(choice, problem) : unsuitedRatio * untunedMicros;
    },
    /** What a variant adds to a recipe for the first of some problems that it takes. */
    compiledIn(name, problems) {
      const variant = family.variants.find((candidate) => candidate.name === name);
      const [space] = problems.flatMap((problem) => variant.space(problem, device) ?? []);
      const lists = Object.entries(space.parameters);
      const own = lists.filter(([parameter]) => !tuned.get(name).has(parameter));
      return Object.fromEntries(own.map(([parameter, [value]]) => [parameter, value]));
    },
  };
}
