// Follows each package's README outside the checkout, as a user would: its install line, and then
// its first example.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { blocksOf, brokenPromises, read } from "./manual.mjs";
import { entryPointsOf, published, root } from "./workspace.mjs";

const scratch = mkdtempSync(join(tmpdir(), "kernelpick-"));
// The READMEs take the checkout to lie beside the reader's project.
symlinkSync(root, join(scratch, "kernelpick"));
const npmSettings = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
const env = { ...process.env, ...npmSettings, NO_COLOR: "1", FORCE_COLOR: "0" };

function run(cwd, program, ...words) {
  try {
    return execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch ({ stdout, stderr }) {
    throw new Error(`${program} ${words.join(" ")} failed:\n${stdout}${stderr}`);
  }
}

function tarballOf({ name, version }) {
  return join(root, "out", `${name.slice(1).replace("/", "-")}-${version}.tgz`);
}

/** A new project in which a line has been run. */
function projectAfter(line) {
  const folder = mkdtempSync(join(scratch, "user-"));
  writeFileSync(join(folder, "package.json"), "{}");
  run(folder, "bash", "-c", line);
  return folder;
}

function instructionsOf({ folder }) {
  const readme = read(`${folder}/README.md`);
  const [pack, install] = blocksOf(readme, "sh")[0].split("\n");
  return { pack, install, example: blocksOf(readme, "js")[0] };
}

function checkLibrary(library) {
  const { install, example } = instructionsOf(library);
  const folder = projectAfter(install);
  writeFileSync(join(folder, "example.mjs"), example);
  assert.deepEqual(brokenPromises(example, run(folder, "node", "example.mjs")), []);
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
  for (const pack of new Set(published.map((of) => instructionsOf(of).pack))) projectAfter(pack);
  for (const member of published) {
    run(root, "npx", "publint", "--strict", tarballOf(member));
    if (!member.exports) continue;
    run(root, "npx", "attw", tarballOf(member), "--profile", "esm-only");
    checkLibrary(member);
    console.log(`${member.name} installs alone`);
  }
  const tuner = published.find(({ bin }) => bin);
  checkCommand(projectAfter(instructionsOf(tuner).install), "@kernelpick/tuner/dist/page");
  console.log("the command runs from the tarballs");
  checkCommand(
    projectAfter(`npm install --allow-git=root git+${pathToFileURL(root)}`),
    "kernelpick/dist/page",
  );
  console.log("the command runs from git");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
