// Bundles the benchmark harness, with the command and the programs that it starts, into bench/dist.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { bundleForNode } from "./bundle-for-node.mjs";
import { root } from "./workspace.mjs";

const source = join(root, "bench/src");
const children = readdirSync(source, { recursive: true })
  .filter((file) => file.endsWith(".child.ts"))
  .map((file) => [basename(file, ".ts"), join(source, file)]);
const programs = {
  main: join(source, "main.ts"),
  "child-main": join(source, "child-main.ts"),
  kernelpick: "apps/tuner/src/main.ts",
  ...Object.fromEntries(children),
};
await bundleForNode(programs, join(root, "bench/dist"), ["esbuild"]);
