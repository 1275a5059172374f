import { readdirSync, readFileSync } from "node:fs";
import { gemm } from "@kernelpick/problem-key";
import { openTensile } from "@kernelpick/selector/tensile";
import fc from "fast-check";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../../test/data.js";
import { chosen, numberOf } from "./files.js";
import { logicOf, lookUp, pick, solves } from "./oracle.js";

const logicFiles = lacksData
  ? ["(no data)"]
  : readdirSync(dataPath("tensile"), { recursive: true }).filter((name) =>
      /^(rocblas|hipblaslt).*\.yaml$/.test(name),
    );
const typeByCode = { 0: "f32", 1: "f64", 4: "f16", 6: "i32", 7: "bf16", 8: "i8", 11: "f8" };
const parsed = (path) => load(readFileSync(path, "utf8"));

function problemOf({ type }, [m, n, batch, k], fields = {}) {
  return gemm({
    ...{ m, n, batch, k, ...fields },
    type: typeByCode[type.DataType],
    typeC: typeByCode[type.DestDataType ?? type.DataType],
    transA: type.TransposeA ? "T" : "N",
    transB: type.TransposeB ? "T" : "N",
  });
}

const size = fc.oneof(
  fc.integer({ min: 1, max: 40 }),
  fc.integer({ min: 1, max: 160 }).map((count) => 32 * count),
  fc.integer({ min: 1, max: 4500 }),
  fc.integer({ min: 1024, max: 2047 }).map((half) => 2 * half),
  fc.integer({ min: 1, max: 20_000_000 }),
);
const sizes = fc.tuple(size, size, fc.constantFrom(1, 1, 1, 2, 48), size);

/** Sizes in a region's ranges, and just outside. */
function within(region) {
  const along = (index) => {
    const { min = 1, max = 50_000 } =
      region.find((each) => each.type === "SizeInRange" && each.index === index)?.value ?? {};
    return fc.integer({ min: Math.max(1, min - 1), max: Math.min(max, 50_000) });
  };
  return fc.tuple(along(0), along(1), fc.constantFrom(1, 1, 1, 20), along(3));
}

describe.skipIf(lacksData).each(logicFiles)("%s", (name) => {
  const path = dataPath("tensile", name);

  test("picks what the rules pick, by every distance", () => {
    const logic = logicOf(parsed(path));
    const overrides = logic.table.length > 0 ? ["Manhattan", "Ratio", "JSD", "GridBased"] : [];
    const own = logic.table.slice(0, 20).map(([[m, n, batch, k]]) => [m + 1, n, batch, k]);
    const inRegions = (logic.regions ?? []).flatMap(({ region }) => fc.sample(within(region), 80));
    const asked = [...own, ...inRegions, ...fc.sample(sizes, 40)];
    const problems = asked.map((each) => problemOf(logic, each));
    for (const distance of [undefined, ...overrides]) {
      const library = openTensile(path, { distance });
      const expected = problems.map((problem) => pick(logic, problem, distance));
      expect(problems.map((problem) => chosen(library, problem))).toEqual(expected);
      if (logic.regions) expect(new Set(expected).size).toBeGreaterThan(1);
    }
  });

  test("gives a table's own sizes a solution recorded for them, and lists all that apply", () => {
    const logic = logicOf(parsed(path));
    const library = openTensile(path);
    expect(library.solutions).toHaveLength(logic.solutions.length);
    for (const [own, [position]] of logic.table) {
      const problem = problemOf(logic, own);
      const foldsBatch = logic.kind === "GridBased" && problem.batch > 1;
      if (foldsBatch || !solves(logic, logic.solutions[position], problem)) continue;
      const recorded = logic.table
        .filter(([[m, n, , k]]) => m === problem.m && n === problem.n && k === problem.k)
        .map(([, [at]]) => at);
      expect(recorded).toContain(chosen(library, problem));
    }
    if (logic.regions) return;
    const problem = problemOf(logic, [24, 3, 1, 100]);
    const isListed = (at) =>
      logic.kind === "FreeSize" || logic.table.some((row) => row[1][0] === at);
    const usable = logic.solutions.flatMap((each, at) =>
      isListed(at) && solves(logic, each, problem) ? [at] : [],
    );
    expect(library.selectAll(problem).map(numberOf)).toEqual(usable);
  });
});

describe.skipIf(lacksData)("serialised libraries", () => {
  const transposes = fc.constantFrom("N", "T");
  const problems = fc
    .sample(fc.tuple(sizes, transposes, transposes), 120)
    .map(([[m, n, batch, k], transA, transB]) => gemm({ m, n, batch, k, transA, transB }));

  test.each(["KernelsLiteNavi", "SampleTensileKernels"])("the twins of %s agree", (stem) => {
    const [yaml, packed] = ["yaml", "dat"].map((extension) => {
      const library = openTensile(dataPath("tensile/serialised", `${stem}.${extension}`));
      return problems.map((problem) => library.select(problem).kernel?.name);
    });
    expect(packed).toEqual(yaml);
    expect(new Set(yaml).size).toBeGreaterThan(3);
  });

  test("a full hierarchy leads to the nearest usable entry of the operation's table", () => {
    const path = dataPath("tensile/serialised/KernelsLiteNavi.yaml");
    const library = openTensile(path);
    const leaf = (inner) => (inner.rows ? leaf(inner.rows[0].library) : inner);
    const { map } = leaf(parsed(path).library);
    for (const problem of problems) {
      const [a, b] = [
        { N: "Ailk", T: "Alik" },
        { N: "Bljk", T: "Bjlk" },
      ];
      const { table } = leaf(
        map[`Contraction_l_${a[problem.transA]}_${b[problem.transB]}_Cijk_Dijk`],
      );
      const usable = library.selectAll(problem).map(numberOf);
      const key = [problem.m, problem.n, problem.k];
      const row = lookUp(table, key, "Euclidean", ({ index }) => usable.includes(index));
      expect(chosen(library, problem)).toBe(row?.index ?? null);
    }
    expect(chosen(openTensile(path, { device: "gfx90a" }), problems[0])).toBeNull();
  });
});
