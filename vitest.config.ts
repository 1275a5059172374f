import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig(({ mode }) => ({
  resolve: {
    // Tests import packages by name, as users do, and get their source.
    alias: [
      { find: /^@kernelpick\/([^/]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@kernelpick\/([^/]+)\/(.+)$/, replacement: `${packages}/$1/src/$2/index.ts` },
    ],
  },
  test: {
    // Sweeps are too slow for every run of the tests, so only `npm run test:sweeps` has them.
    include: ["test", "bench/test", "{packages,apps}/*/test"].map(
      (folder) => `${folder}/**/*.${mode === "sweeps" ? "sweep" : "test"}.ts`,
    ),
    setupFiles: ["test/setup.ts"],
    // By default one core is left idle, which on a machine of two doubles the time.
    maxWorkers: "100%",
    // Compilers and software GPUs are slow on a busy machine, and no test asserts on time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
