// Builds a package's *.embedded.ts modules with the files that they import inside them, since
// neither Node nor a browser can import text. Run it in the package's folder, after tsc.
import { build } from "esbuild";

await build({
  entryPoints: ["src/**/*.embedded.ts"],
  outbase: "src",
  outdir: "dist",
  bundle: true,
  format: "esm",
});
