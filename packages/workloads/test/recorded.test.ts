import { createReadStream } from "node:fs";
import { readWorkload } from "@kernelpick/workloads";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";
import { listed } from "./read.js";

const read = (path: string) =>
  readWorkload([{ name: "file", content: createReadStream(dataPath(path)) }]);

describe.skipIf(lacksData)("recorded workloads", () => {
  test.each([
    ["workloads/deepbench-training.csv", 160, 160],
    ["workloads/deepbench-inference-server.csv", 75, 75],
    ["workloads/deepbench-inference-device.csv", 13, 13],
    ["workloads/rocblas-bench-bert.log", 48, 48],
    ["workloads/rocblas-bench-dlrm-bf16.log", 23, 23],
    ["workloads/rocblas-bench-shakespeare.log", 9, 9],
    ["workloads/rocblas-bench-winograd-batched.log", 60, 60],
    ["workloads/rocblas-profile-onnx-bert.yaml", 132, 36456],
    ["workloads/hipblaslt-bench-qwen3-32b.log", 13, 65],
    ["workloads/hipblaslt-profile-small.yaml", 2, 2],
    ["workloads/cublaslt-llama-bert.log", 35, 146],
    ["selection/tunableop/results-gfx1151-torch2.9.csv.gz", 13202, 13243],
    ["selection/tunableop/results-gfx942-torch2.4.csv", 347, 347],
    ["selection/tunableop/untuned-one-line.csv", 1, 1],
  ])("%s has %i problems in %i calls", async (path, problems, calls) => {
    const { entries, skipped } = await read(path);
    expect(entries).toHaveLength(problems);
    expect(entries.reduce((sum, { count }) => sum + count, 0)).toBe(calls);
    expect(skipped).toEqual([]);
  });

  test("cuBLASLt and TunableOp, recording one program, give the same problems", async () => {
    const keys = async (path: string) => listed(await read(path)).map((key) => key.split(" ")[0]);
    expect(await keys("workloads/cublaslt-llama-bert.log")).toEqual(
      await keys("workloads/tunableop-untuned-llama-bert.csv"),
    );
  });
});
