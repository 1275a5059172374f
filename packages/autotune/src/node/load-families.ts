import { pathToFileURL } from "node:url";
import { builtInFamilies, type Family } from "@kernelpick/kernels";

/** The families that some modules export by default, and after them the built-in ones. */
export async function loadFamilies(modules: readonly string[]): Promise<Family[]> {
  const loaded = await Promise.all(modules.map((path) => import(pathToFileURL(path).href)));
  return [...loaded.map((module: { default: Family }) => module.default), ...builtInFamilies];
}
