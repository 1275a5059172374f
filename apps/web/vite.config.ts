import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const packages = fileURLToPath(new URL("../../packages", import.meta.url));

export default defineConfig({
  root: "src",
  // Relative addresses, so that the page works in any folder of any static host.
  base: "./",
  resolve: {
    alias: [
      { find: /^@kernelpick\/([^/]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@kernelpick\/([^/]+)\/(.+)$/, replacement: `${packages}/$1/src/$2/index.ts` },
    ],
  },
  // A worker exports nothing, and without this tools take it for CommonJS.
  worker: { format: "es", rolldownOptions: { output: { postFooter: "export {};" } } },
  build: { outDir: "../dist/page", emptyOutDir: true, reportCompressedSize: false },
  // The assembler names a module of Node that it never loads in a browser, which draws a warning.
  logLevel: "error",
});
