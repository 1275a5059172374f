// npm knows nothing of pnpm's workspaces, so a copy installed from git is bundled from the source.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { entryPointsOf, readManifest, root, workspace } from "./workspace.mjs";

// pnpm runs `prepare` too, on every install in a checkout, where the packages are built instead.
if (existsSync(join(root, "node_modules/.pnpm"))) process.exit();

const [{ build }, { build: buildPage }] = [await import("esbuild"), await import("vite")];
const outdir = join(root, "dist");
const { dependencies, optionalDependencies } = readManifest(".");
const entryPoints = workspace.flatMap(entryPointsOf);

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  // The last two are found by their address beside the code that starts them.
  entryPoints: {
    main: "apps/tuner/src/main.ts",
    "trial-worker": "packages/autotune/src/node/trial-worker.ts",
    "lent-kernels": "packages/autotune/src/node/lent-kernels.ts",
  },
  outdir,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  alias: Object.fromEntries(entryPoints.map(({ specifier, source }) => [specifier, source])),
  external: Object.keys({ ...dependencies, ...optionalDependencies }),
});
await buildPage({
  configFile: join(root, "apps/web/vite.config.ts"),
  root: join(root, "apps/web/src"),
  build: { outDir: join(outdir, "page") },
});
