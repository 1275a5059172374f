// npm knows nothing of pnpm's workspaces, so a copy installed from git is bundled from the source.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workspace.mjs";

// pnpm runs `prepare` too, on every install in a checkout, where the packages are built instead.
if (existsSync(join(root, "node_modules/.pnpm"))) process.exit();

const { bundleForNode } = await import("./bundle-for-node.mjs");
const { build: buildPage } = await import("vite");
const outdir = join(root, "dist");

await bundleForNode({ main: "apps/tuner/src/main.ts" }, outdir);
await import("../packages/gpu-backend/scripts/wabt-for-browsers.mjs");
await buildPage({
  configFile: join(root, "apps/web/vite.config.ts"),
  root: join(root, "apps/web/src"),
  build: { outDir: join(outdir, "page") },
});
