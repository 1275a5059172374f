/** The peers are installed only on demand, so each user states the part of their types that it uses. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { benchPath } from "../paths.js";

export const require: NodeJS.Require = createRequire(benchPath("package.json"));

export async function importPeer<Module>(specifier: string): Promise<Module> {
  return import(specifier).catch((cause: Error) => {
    throw new Error(`${specifier} does not load; run npm install in bench`, { cause });
  });
}

/** A package's name and version, or `title` in place of the name. */
export function versioned(name: string, title: string = name): string {
  const manifest = readFileSync(benchPath("node_modules", name, "package.json"), "utf8");
  return `${title} ${(JSON.parse(manifest) as { version: string }).version}`;
}
