import { rmSync } from "node:fs";
import { build } from "esbuild";
import { entryPointsOf, readManifest, root, workspace } from "./workspace.mjs";

/** These are found by their address beside the code that starts them. */
const workers = {
  "trial-worker": "packages/autotune/src/node/trial-worker.ts",
  "lent-kernels": "packages/autotune/src/node/lent-kernels.ts",
};

/** The source of each public entry point. */
export const alias = Object.fromEntries(
  workspace.flatMap(entryPointsOf).map(({ specifier, source }) => [specifier, source]),
);

/**
 * Bundles programs from the packages' source, which they reach through public entry points alone.
 * Only the root's dependencies and `external` must be installed beside the result.
 */
export async function bundleForNode(programs, outdir, external = []) {
  const { dependencies, optionalDependencies } = readManifest(".");
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: { ...programs, ...workers },
    outdir,
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    alias,
    external: [...Object.keys({ ...dependencies, ...optionalDependencies }), ...external],
  });
}
