import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join, sep } from "node:path";
import { pageFolder } from "../page-folder.js";
import { dimsOf, type WorkloadFlags } from "../read-workloads.js";
import type { Resource } from "./server.js";

/** All that the page is made of. */
const types = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css"],
  [".js", "text/javascript"],
]);

export function pageResources(): [string, Resource][] {
  if (!existsSync(pageFolder))
    throw new Error(`the page is missing from ${pageFolder}; run npm run build`);
  return readdirSync(pageFolder, { recursive: true, encoding: "utf8" }).flatMap(
    (name): [string, Resource][] => {
      const type = types.get(extname(name));
      const address = name === "index.html" ? "/" : `/${name.replaceAll(sep, "/")}`;
      return type ? [[address, { type, path: join(pageFolder, name) }]] : [];
    },
  );
}

/** The files go by number and by their own name, so that the page learns of no folder. */
export function workloadResources(
  words: readonly string[],
  flags: WorkloadFlags,
): [string, Resource][] {
  const paths = words.filter((word) => existsSync(word));
  const manifest = {
    files: paths.map((path, index) => ({ name: basename(path), url: `workload/${index}` })),
    problems: words.filter((word) => !paths.includes(word)),
    dims: dimsOf(flags),
    cases: flags.case ?? [],
    set: Object.entries(flags.set ?? {}).map(([field, value]) => `${field}=${value}`),
  };
  return [
    ["/workload.json", { type: "application/json", text: JSON.stringify(manifest) }],
    ...paths.map((path, index): [string, Resource] => [
      `/workload/${index}`,
      { type: "application/octet-stream", path },
    ]),
  ];
}
