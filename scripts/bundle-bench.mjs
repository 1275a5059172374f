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
await build({
  entryPoints: programsEnding(".browser.ts"),
  outdir,
  alias,
  bundle: true,
  // wabt asks for it on a path that no browser takes.
  external: ["fs"],
  minify: true,
  format: "esm",
});
