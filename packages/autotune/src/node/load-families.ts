import { register } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import {
  builtInFamilies,
  DefinitionError,
  defineKernel,
  type Family,
  type Variant,
} from "@kernelpick/kernels";

/** A kernel's module may lie anywhere. Where it finds no `@kernelpick/kernels`, it gets ours. */
const lendKernels = `
  export const resolve = (specifier, context, next) =>
    next(specifier, context).catch((error) => {
      if (specifier !== "@kernelpick/kernels") throw error;
      return next(${JSON.stringify(new URL("./lent-kernels.js", import.meta.url))}, context);
    });`;

/**
 * Imports modules whose default export comes from `defineKernel`. Resolves to their families, and
 * after them the built-in ones.
 *
 * @param modules - The paths of the modules. Relative ones start at the working folder.
 * @example
 * ```js
 * import { loadFamilies } from "@kernelpick/autotune/node";
 *
 * const [softmax] = await loadFamilies(["softmax.tune.mjs"]);
 * console.log(softmax.name); // → softmax
 * ```
 */
export async function loadFamilies(modules: readonly string[]): Promise<Family[]> {
  if (modules.length > 0) register(`data:text/javascript,${encodeURIComponent(lendKernels)}`);
  const families: Family[] = [];
  for (const path of modules) {
    const family = await loadFamily(path);
    if (families.some(({ name }) => name === family.name)) {
      throw new DefinitionError(`${path}: another module also defines ${family.name}`);
    }
    families.push(family);
  }
  return [...families, ...builtInFamilies];
}

async function loadFamily(path: string): Promise<Family> {
  try {
    const { default: exported } = (await import(pathToFileURL(path).href)) as { default?: Family };
    if (typeof exported !== "object")
      throw new Error("expected `export default defineKernel({…})`");
    return await withIncludes(defineKernel(exported), dirname(path));
  } catch (cause) {
    throw new DefinitionError(`${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Lets a family's CUDA find its headers from the module's folder, and go stale when they change. */
async function withIncludes(family: Family, folder: string): Promise<Family> {
  if (!family.variants.some(({ language }) => language === "cuda")) return family;
  const { anchorIncludes } = await import("@kernelpick/gpu-backend/cuda");
  const anchored = (variant: Variant): Variant => ({
    ...variant,
    emit(parameters) {
      const code = variant.emit(parameters);
      return { ...code, source: anchorIncludes(code.source, folder) };
    },
  });
  const variants = family.variants.map((each) =>
    each.language === "cuda" ? anchored(each) : each,
  );
  return { ...family, variants };
}
