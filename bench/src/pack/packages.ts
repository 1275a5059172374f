/** Lists the files of installed packages, as npm or pnpm laid them out. */
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** What nothing loads on a Linux host. It comes to over 300 MB. */
const unused = [
  /\.(map|md|d\.[cm]?ts)$/,
  /\/node_modules\/webgpu\/dist\/(?!linux-x64)/,
  /\/node_modules\/@libsql\/[^/]*-musl\//,
  /\/node_modules\/onnxruntime-web\/(lib\/|dist\/(.*\.(jsep|jspi|webgl|all)\.|ort(\.webgpu|\.wasm)?\.m?js))/,
  /\/node_modules\/@tensorflow\/[^/]+\/dist\/(?![^/]*\.(node\.js|wasm)$)/,
];

type Manifest = Partial<
  Record<"dependencies" | "optionalDependencies" | "peerDependencies", object>
>;

/** All that the package in a folder may load. */
export function dependenciesOf(folder: string): string[] {
  const manifest: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
}

/** Where code in a folder finds a package, which may be a link. */
export function findPackage(name: string, from: string): string | undefined {
  // The slash keeps a package from being taken for one of Node's own.
  const places = createRequire(join(from, "package.json")).resolve.paths(`${name}/`) ?? [];
  return places.map((place) => join(place, name)).find((path) => existsSync(path));
}

/** The links and files of some installed packages, and of the installed ones that they may load. */
export function filesOfPackages(found: readonly string[]): string[] {
  const [places, paths] = [new Set(found), new Set<string>()];
  for (const place of places) {
    const folder = realpathSync(place);
    if (folder !== place) paths.add(place);
    if (paths.has(join(folder, "package.json"))) continue;
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) paths.add(join(entry.parentPath, entry.name));
    }
    for (const name of dependenciesOf(folder)) {
      const dependency = findPackage(name, folder);
      if (dependency) places.add(dependency);
    }
  }
  return [...paths].filter((path) => !unused.some((pattern) => pattern.test(path))).sort();
}
