import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { dataPath, lacksData } from "../../../test/data.js";

const equality = dataPath("tensile/rocblas/equality/aldebaran_Cijk_Ailk_Bljk_SB.yaml");
const anyDevice = dataPath("tensile/rocblas/euclidean/hip_Cijk_Ailk_Bljk_SB.yaml");
const tuned = "gemm:m=1024,n=384,k=1024";

function fileOf(name, lines) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, lines.join("\n"));
  return path;
}

describe.skipIf(lacksData)("select on Tensile files", () => {
  test("gives a solution's position, or null", async () => {
    const { selections } = await kernelpickJson("select", equality, tuned, "gemm:m=9,n=9,k=9");
    expect(selections).toMatchObject([
      { key: tuned, solution: 3, via: "exact", ranking: [expect.stringMatching(/^Cijk_Ailk/)] },
      { kernel: null, solution: null, via: "none", ranking: [] },
    ]);
  });

  test("explains a refused device, and takes another distance", async () => {
    const refused = await kernelpick(
      "select",
      equality,
      tuned,
      "--device",
      "gfx90a:110",
      "--explain",
    );
    expect(refused.stdout).toContain(
      "needs device.computeUnits == 104, but device.computeUnits is 110",
    );
    const near = "gemm:m=1024,n=380,k=1024";
    const { stdout } = await kernelpick(
      "select",
      equality,
      near,
      "--distance",
      "manhattan",
      "--explain",
    );
    expect(stdout).toContain("(1024, 384, 1024) is at Manhattan distance 4.\n");
  });

  test("asks a folder's trees only for their metric", async () => {
    const words = [
      dataPath("tensile/rocblas/decision-tree"),
      "gemm:m=600,n=477,k=256,type=f64,transA=T",
    ];
    const plain = await kernelpickJson("select", ...words);
    const trees = await kernelpickJson(
      "select",
      ...words,
      "--metric",
      "ExperimentalDTree",
      "--top",
      "3",
    );
    expect(plain.selections[0].kernel).toBeNull();
    expect(trees.selections[0].via).toBe("tree");
    expect(trees.selections[0].ranking).toHaveLength(3);
  });

  test("lists a log's shapes by calls times flops, and keeps selections in input order", async () => {
    const call = (size, flags = "") =>
      `./rocblas-bench -f gemm -r f32_r -m ${size} -n ${size} -k ${size} ${flags}`;
    const transposed = call(3000, "--transposeA T");
    const log = fileOf("calls.log", [call(64), call(5504), ...Array(7).fill(transposed)]);
    const { selections, priorities } = await kernelpickJson("select", anyDevice, "--problems", log);
    expect(selections.map(({ via }) => via)).toEqual([
      "nearest",
      "exact",
      ...Array(7).fill("none"),
    ]);
    expect(priorities).toMatchObject([
      { count: 7, flops: 14 * 3000 ** 3, standing: "none" },
      { count: 1, standing: "tuned" },
      { count: 1, standing: "far" },
    ]);
    const { stdout } = await kernelpick("select", anyDevice, "--problems", log);
    expect(stdout).toContain("1 shape with no solution: 53% of the work");
  });

  test("heeds what a log says of sums and batches, unless --call overrules it", async () => {
    const file = dataPath("tensile/rocblas/euclidean/arcturus_Cijk_Ailk_Bljk_HHS_BH.yaml");
    const log = fileOf("calls.log", [
      "./rocblas-bench -f gemm_ex -r f16_r --compute_type f32_r",
      "./rocblas-bench -f gemm -r f16_r",
      "./rocblas-bench -f gemm_batched_ex -r f16_r --compute_type f32_r",
    ]);
    const served = async (...flags) => {
      const { selections } = await kernelpickJson("select", file, "--problems", log, ...flags);
      return selections.map(({ kernel }) => kernel !== null);
    };
    expect(await served()).toEqual([true, false, false]);
    expect(await served("--call", "highPrecision=true")).toEqual([true, true, false]);
  });
});

test("a bad Tensile file is bad input, and gets one line", async () => {
  const file = fileOf("library.yaml", ["solutions: []", "library: {type: Oracle}"]);
  const { code, stderr } = await kernelpick("select", file, tuned);
  expect(code).toBe(2);
  expect(stderr).toBe(`kernelpick: ${file}: library.type: unknown kind of library "Oracle"\n`);
});
