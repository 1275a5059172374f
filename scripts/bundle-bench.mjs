// Bundles the benchmark harness into bench/dist, with the command, the programs that it starts
// (*.child.ts) and those for a browser (*.browser.ts).
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { alias, bundleForNode } from "./bundle-for-node.mjs";
import { root } from "./workspace.mjs";

const [source, outdir] = [join(root, "bench/src"), join(root, "bench/dist")];

function programsEnding(suffix) {
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith(suffix));
  return Object.fromEntries(files.map((file) => [basename(file, ".ts"), join(source, file)]));
}

const programs = {
  main: join(source, "main.ts"),
  "child-main": join(source, "child-main.ts"),
  kernelpick: "apps/tuner/src/main.ts",
  ...programsEnding(".child.ts"),
};
await bundleForNode(programs, outdir, ["esbuild"]);
// Browsers get a copy of wabt that only a build makes, and the harness needs no build.
await import("../packages/gpu-backend/scripts/wabt-for-browsers.mjs");
await build({
  entryPoints: programsEnding(".browser.ts"),
  outdir,
  alias,
  bundle: true,
  minify: true,
  format: "esm",
});
