import { exec } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { read } from "../../scripts/manual.mjs";
import { root } from "../../scripts/workspace.mjs";
import { scratchFolder } from "../command.js";

test("npm start tunes the example model, and then runs it untuned and tuned", async () => {
  const cwd = scratchFolder();
  for (const folder of ["apps", "examples"]) symlinkSync(join(root, folder), join(cwd, folder));
  // Other tests are using the build.
  const script = JSON.parse(read("package.json")).scripts.start.replace("npm run build && ", "");
  const { stdout } = await promisify(exec)(script, { cwd });
  expect(stdout).toMatch(/Trials: [1-9].*A run takes.*Untuned it takes/s);
});
