import { readFileSync } from "node:fs";
import {
  exportTrials,
  memoryStore,
  readTrials,
  StoreError,
} from "@kernelpick/kernel-cache-nearest";
import fc from "fast-check";
import { expect, test } from "vitest";
import { collect, fixtureTrials } from "./trials.js";

const fixture = readFileSync(new URL("fixtures/trials-v1.jsonl", import.meta.url), "utf8");
const [first, second, third] = fixture.split("\n") as [string, string, string];

async function read(pieces: Iterable<string>) {
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const batches = await collect(readTrials(pieces, { source: "in.jsonl", onWarning }));
  return { trials: batches.flat(), warnings };
}

test("an export of format 1 reads whole, and is what a store writes", async () => {
  expect(await read([fixture])).toEqual({ trials: fixtureTrials, warnings: [] });
  const store = memoryStore();
  await store.add(fixtureTrials);
  expect((await collect(exportTrials(store))).join("")).toBe(fixture);
});

test.each([
  ["Windows line ends", fixture.replaceAll("\n", "\r\n")],
  ["a byte order mark", `\ufeff${fixture}`],
  ["blank lines and indents", `\n${fixture.replaceAll("\n", " \n\n\t")}`],
  ["no line ends between joined files", first + second + third],
  ["sorted keys", fixture.replaceAll(/\{("format":"[^"]+"),(.*)\}/g, "{$2, $1}")],
])("it reads the same with %s", async (_, text) => {
  expect(await read([text])).toEqual({ trials: fixtureTrials, warnings: [] });
});

test("it reads the same a character at a time", async () => {
  expect((await read([...fixture])).trials).toEqual(fixtureTrials);
});

test("a record cut short anywhere loses only itself, whatever follows it", async () => {
  for (let length = 1; length < second.length; length++) {
    const cut = second.slice(0, length);
    for (const rest of [`${cut}\n${third}`, cut + third, `${third}\n${cut}`]) {
      const { trials, warnings } = await read([`${first}\n${rest}`]);
      expect(trials.map(({ id }) => id)).toEqual(["first", "third"]);
      expect(warnings).toEqual([expect.stringMatching(/^in\.jsonl:[23]: .*cut short/)]);
    }
  }
});

test.each([
  ["a newer format", fixture.replace('"version":1', '"version":2'), /:1: .*upgrade kernelpick/],
  ["a bad field", fixture.replace('"warm"', '"tepid"'), /:2: not a trial \(cache: /],
  ["other JSON", '{"m": 1}\n', /:1: not a kernelpick export/],
  ["indented JSON", JSON.stringify(JSON.parse(first), null, 2), /not a kernelpick export/],
  ["a table", "\nm,n,k\nbig,2,3\n", /:2: not a kernelpick export/],
  ["UTF-16", Buffer.from(`\ufeff${fixture}`, "utf16le").toString(), /UTF-8/],
  ["deep nesting", first.replace("132", "[".repeat(1e5) + "]".repeat(1e5)), /nested beyond 32/],
])("%s is refused with its place", async (_, text, message) => {
  await expect(read([text])).rejects.toThrow(message);
});

test.each([
  ["one line", "x".repeat(65_536), "limited to 16777216 characters"],
  ["other text", "a log\n", "not a kernelpick export"],
])("%s without end is refused", async (_, piece, message) => {
  function* endless() {
    for (;;) yield piece;
  }
  await expect(read(endless())).rejects.toThrow(message);
});

test("a mutated export gives trials that a store takes, or our own error", async () => {
  const insert = fc.oneof(
    fc.constantFrom(
      "",
      "\n",
      '"',
      "{",
      "}",
      "[",
      "null",
      "-",
      "1e999",
      "\\u0000",
      '"__proto__":1,',
    ),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(fixture.length), fc.nat(12), insert), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      const text = changes.reduce(
        (sofar, [at, removed, added]) => sofar.slice(0, at) + added + sofar.slice(at + removed),
        fixture,
      );
      const result = await read([text]).catch((error) => {
        expect(error).toBeInstanceOf(StoreError);
      });
      if (!result) return;
      expect(result.trials.length === 3 || result.warnings.length > 0, "a silent loss").toBe(true);
      await memoryStore().add(result.trials);
    }),
    { numRuns: 1000 },
  );
});
