// wabt asks for Node's `fs` on a path that no browser takes, and esbuild refuses to bundle that.
// Only wabt's own manifest could waive it, so our `browser` field points to this copy without it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const read = (file) => readFileSync(createRequire(import.meta.url).resolve(`wabt/${file}`), "utf8");
const notice = `/*! wabt, changed so as not to load the module fs.\n${read("LICENSE")}*/\n`;
const folder = new URL("../dist/wasm/", import.meta.url);

mkdirSync(folder, { recursive: true });
writeFileSync(
  new URL("wabt.cjs", folder),
  notice + read("index.js").replace('require("fs")', "undefined"),
);
