import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function readManifest(folder) {
  return JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
}

/** Every package of the workspace, with its folder. */
export const workspace = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
  .map((folder) => ({ folder, ...readManifest(folder) }));

export const published = workspace.filter((member) => !member.private);

/** A package and those of the workspace that it needs, directly or not. */
export function closureOf(name) {
  const found = workspace.find((member) => member.name === name);
  if (!found) return [];
  return [...new Set([found, ...Object.keys(found.dependencies ?? {}).flatMap(closureOf)])];
}

/** Each public entry point, such as `@kernelpick/gpu-backend/cuda`, with its source file. */
export function entryPointsOf({ name, folder, exports = {} }) {
  return Object.entries(exports)
    .filter(([, target]) => target.default?.endsWith(".js"))
    .map(([subpath, target]) => ({
      specifier: name + subpath.slice(1),
      source: join(root, folder, target.default.replace("dist", "src").replace(/\.js$/, ".ts")),
    }));
}
