// `npm run check:packages` runs the same lines outside the checkout, on the packed packages.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { blocksOf, brokenPromises, read } from "../../scripts/manual.mjs";
import { closureOf, root, workspace } from "../../scripts/workspace.mjs";

const libraries = workspace.filter(({ folder }) => folder.startsWith("packages/"));

describe.each(libraries)("the README of $name", ({ name, folder }) => {
  const readme = read(`${folder}/README.md`);

  test("has examples that print what they say", () => {
    const examples = blocksOf(readme, "js");
    expect(examples[0]).toContain("// → ");
    for (const input of examples.filter((code) => code.includes("// → "))) {
      const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" };
      const options = { cwd: join(root, folder), env, input, encoding: "utf8" } as const;
      const printed = execFileSync(process.execPath, ["--input-type=module"], options);
      expect(brokenPromises(input, printed), printed).toEqual([]);
    }
  });

  test("has an install line that names just what it needs", () => {
    const [, names] = blocksOf(readme, "sh")[0].match(/kernelpick-\{?([\w,-]+?)\}?-\*\.tgz/);
    const needed = closureOf(name).map((member) => member.name.split("/")[1]);
    expect(names.split(",").sort()).toEqual(needed.sort());
  });
});
