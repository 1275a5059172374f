// The root manifest repeats what the command and its page need from the registry, and its
// version, for an install from git. This rewrites them, or with --check says whether they are out of date.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { closureOf, readManifest, root } from "./workspace.mjs";

function thirdParty(lists) {
  const entries = lists.flatMap((list) => Object.entries(list ?? {}));
  const outside = entries.filter(([, range]) => !range.startsWith("workspace:"));
  return Object.fromEntries(outside.sort(([first], [second]) => first.localeCompare(second, "en")));
}

const manifest = readManifest(".");
const command = closureOf("@kernelpick/tuner");
const { "playwright-core": _forTests, ...page } = readManifest("apps/web").devDependencies;
const wanted = {
  ...manifest,
  version: readManifest("apps/tuner").version,
  dependencies: thirdParty(command.map(({ dependencies }) => dependencies)),
  optionalDependencies: thirdParty(command.map(({ optionalDependencies }) => optionalDependencies)),
  devDependencies: thirdParty([manifest.devDependencies, page]),
};

if (!process.argv.includes("--check")) {
  writeFileSync(join(root, "package.json"), `${JSON.stringify(wanted, null, 2)}\n`);
} else if (JSON.stringify(wanted) !== JSON.stringify(manifest)) {
  console.error("package.json is out of date: run node scripts/sync-root-dependencies.mjs");
  process.exitCode = 1;
}
