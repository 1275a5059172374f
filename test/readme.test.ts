import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const packages = new URL("../packages/", import.meta.url);

test.each(readdirSync(packages))("the example in the README of %s prints what it says", (name) => {
  const cwd = new URL(`${name}/`, packages);
  const readme = readFileSync(new URL("README.md", cwd), "utf8");
  const [, example = ""] = readme.match(/```js\n(.*?)```/s) ?? [];
  const promised = [...example.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" };
  const options = { cwd, env, input: example, encoding: "utf8" } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module"], options).split("\n");
  expect(promised).not.toEqual([]);
  expect(printed).toEqual(expect.arrayContaining(promised));
});

test.each(readdirSync(packages))("the install line of %s names all that it needs", async (name) => {
  const { closureOf } = await import("../scripts/workspace.mjs");
  const readme = readFileSync(new URL(`${name}/README.md`, packages), "utf8");
  const [line = ""] = readme.match(/npm install out\/[^`\n]*/) ?? [];
  for (const { folder } of closureOf(`@kernelpick/${name}`)) {
    expect(line).toMatch(new RegExp(`[-{,]${folder.split("/")[1]}[-},]`));
  }
});
