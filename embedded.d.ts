/**
 * A file's text, for a module named `*.embedded.ts`. Vite goes by the `?raw`, and esbuild by
 * `with { type: "text" }`, so such an import has both. `scripts/embed-files.mjs` builds the module.
 */
declare module "*?raw" {
  const text: string;
  export default text;
}
