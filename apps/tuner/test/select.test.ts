import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";

const selector = fileURLToPath(
  new URL("../../../packages/selector/test/fixtures/version-1.json", import.meta.url),
);

test("answers a file's problems in order, with repeats, down to --top", async () => {
  const problems = join(scratchFolder(), "shapes.csv");
  writeFileSync(problems, "m,n,k\n640,65,8\n64,64,8\n640,65,8\n");
  const { selections } = await kernelpickJson(
    "select",
    selector,
    "fft:n=8",
    "--problems",
    problems,
    "--top",
    "2",
  );
  const large = {
    key: "gemm:m=640,n=65,k=8",
    kernel: "large",
    via: "tree",
    ranking: ["large", "small"],
  };
  expect(selections).toMatchObject([
    { key: "fft:n=8", kernel: null, via: "planner", ranking: [] },
    large,
    { kernel: "theirs", via: "exact", vendor: true },
    large,
  ]);
});

test("explains the path, and the kernels that refused", async () => {
  const { stdout } = await kernelpick(
    "select",
    selector,
    "gemm:m=641,n=65,k=8",
    "--explain",
    "--device",
    "card",
  );
  expect(stdout).toMatch(/^gemm:m=641,n=65,k=8 → small, via tree\n/);
  expect(stdout).toMatch(
    /m \* n is 41665, above 10000.\n.*\n.*large is refused: .*lda.*\n.*Choice 1 is small/,
  );
  for (const line of stdout.trimEnd().split("\n").slice(1)) expect(line).toMatch(/\w .*\.$/);
  expect(stdout).not.toMatch(/row \d|leaf \d|true/);
});

test.each([
  [[selector], /name a problem/],
  [[selector, "gemm:m=-1,n=1,k=1"], /-1/],
  [[selector, "fft:n=8", "--device", "other"], /cuda:Card 9/],
  [["absent.json", "fft:n=8"], /cannot read absent.json/],
  [[fileURLToPath(import.meta.url), "fft:n=8"], /select.test.ts: not a selector file/],
])("bad usage %# gets exit 2 and the cause", async (words, message) => {
  expect(await kernelpick("select", ...words)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("export writes source, and never over its input", async () => {
  const [copy, out] = ["selector.json", "selector.h"].map((name) => join(scratchFolder(), name));
  const text = readFileSync(selector, "utf8");
  writeFileSync(copy, text.replace(/\{"kind":"tileGranularity".*\}/, '"m"'));
  expect((await kernelpick("export", copy, "--to", "c", "--out", out)).code).toBe(0);
  expect(readFileSync(out, "utf8")).toContain("kernelpick_select_gemm(");
  expect((await kernelpick("export", copy, "--to", "c", "--out", copy)).code).toBe(2);
  expect(readFileSync(copy, "utf8")).toContain("kernelpick-selector");
});

test("an output folder stands for its selector, and an export's ending names its language", async () => {
  const folder = scratchFolder();
  const library = { kind: "single", kernel: 0 };
  const simple = { ...JSON.parse(readFileSync(selector, "utf8")), library };
  writeFileSync(join(folder, "selector.json"), JSON.stringify(simple));
  const { selections } = await kernelpickJson("select", folder, "gemm:m=600,n=48,k=256");
  expect(selections).toMatchObject([{ kernel: simple.kernels[0].name }]);
  expect(await kernelpick("export", folder, "--out", join(folder, "pick.py"))).toMatchObject({
    code: 0,
  });
  expect(readFileSync(join(folder, "pick.py"), "utf8")).toMatch(/^def /m);
  expect(await kernelpick("export", folder, "--out", join(folder, "pick"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("add --to"),
  });
});
