// Installs the packed packages outside the checkout, as a user would, and runs them there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { closureOf, entryPointsOf, root, workspace } from "./workspace.mjs";

const scratch = mkdtempSync(join(tmpdir(), "kernelpick-"));
const published = workspace.filter((member) => !member.private);

function run(cwd, program, ...words) {
  try {
    return execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch ({ stdout, stderr }) {
    throw new Error(`${program} ${words.join(" ")} failed:\n${stdout}${stderr}`);
  }
}

function tarballOf({ name, version }) {
  return join(root, "out", `${name.slice(1).replace("/", "-")}-${version}.tgz`);
}

function install(...words) {
  const folder = mkdtempSync(join(scratch, "user-"));
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...words);
  return folder;
}

function checkLibrary(library) {
  const needed = closureOf(library.name);
  const folder = install(...needed.map(tarballOf));
  const imports = entryPointsOf(library).map(({ specifier }) => `await import("${specifier}");`);
  run(folder, "node", "--input-type=module", "--eval", imports.join(""));
  const installed = readdirSync(join(folder, "node_modules")).filter((name) => name[0] !== ".");
  for (const native of ["koffi", "webgpu", "libsql"]) assert(!installed.includes(native), native);
  if (!library.dependencies) assert.deepEqual(installed, ["@kernelpick"]);
}

function checkCommand(folder, pageFolder) {
  const command = join(folder, "node_modules/.bin/kernelpick");
  const kernelpick = (...words) => JSON.parse(run(folder, command, ...words, "--json"));
  const tuning = kernelpick("tune", "gemm:m=64,n=48,k=32", "--backend", "wasm", "--budget", "10s");
  assert(tuning.problems[0].micros > 0, "nothing was measured");
  const { selections } = kernelpick("select", "kernelpick-out/selector.json", "gemm:m=99,n=7,k=5");
  assert(selections[0].kernel, "nothing was selected");
  assert(existsSync(join(folder, "kernelpick-out/report.html")), "there is no report");
  assert(existsSync(join(folder, "node_modules", pageFolder, "index.html")), "there is no page");
  const example = join(root, "examples/softmax.tune.mjs");
  assert(
    kernelpick("tune", example, "softmax:rows=8,columns=64", "--budget", "30s").trials.measured,
  );
}

try {
  run(root, "node", "scripts/sync-root-dependencies.mjs", "--check");
  run(root, "npm", "run", "pack");
  for (const member of published) {
    run(root, "npx", "publint", "--strict", tarballOf(member));
    if (!member.exports) continue;
    run(root, "npx", "attw", tarballOf(member), "--profile", "esm-only");
    checkLibrary(member);
    console.log(`${member.name} installs alone`);
  }
  checkCommand(install(...published.map(tarballOf)), "@kernelpick/tuner/dist/page");
  console.log("the command runs from the tarballs");
  checkCommand(install("--allow-git=root", `git+${pathToFileURL(root)}`), "kernelpick/dist/page");
  console.log("the command runs from git");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
