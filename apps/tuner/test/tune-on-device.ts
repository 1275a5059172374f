import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kernelpickJson, scratchFolder } from "../../../test/command.js";
import { tuneUntil } from "./tuning.js";

/** Goes from a table to a verified selector, through the commands. */
export function testTuning({ info: { backend, name, software } }) {
  test("devices lists it", async () => {
    const { devices } = await kernelpickJson("devices");
    expect(devices).toContainEqual(expect.objectContaining({ backend, name, software }));
  });

  test("a table is tuned, its selector answers for other shapes, and bench verifies them", async () => {
    const out = scratchFolder();
    const [table, selector] = [join(out, "gemms.csv"), join(out, "selector.json")];
    writeFileSync(table, "m,n,k,type,count\n96,40,64,f32,3\n64,64,64,i8,1\n");
    const flags = ["--backend", backend, "--cache", "warm"];
    const tuning = await tuneUntil([table, ...flags], out, 3);
    expect(tuning.device.backend).toBe(backend);
    expect(tuning.trials.measured).toBeGreaterThan(1);
    expect(tuning.trials).toMatchObject({ reused: 0, failed: 0 });
    expect(tuning.problems).toMatchObject([{ key: "gemm:m=96,n=40,k=64", count: 3 }]);
    expect(tuning.problems[0].micros).toBeGreaterThan(0);
    expect(tuning.problems[0].micros).toBeLessThanOrEqual(tuning.problems[0].defaultMicros);
    expect(tuning.unsupported).toMatchObject([{ reason: expect.stringContaining("i8 into i8") }]);
    expect(readFileSync(join(out, "report.html"), "utf8")).toContain("gemm:m=96,n=40,k=64");

    const unseen = ["gemm:m=101,n=33,k=7", "gemm:m=5,n=9,k=130,transA=T,transB=T,beta=1,batch=3"];
    const { selections } = await kernelpickJson("select", selector, ...unseen);
    const { rows, tuningSeconds } = await kernelpickJson(
      "bench",
      ...unseen,
      "--selector",
      selector,
      ...flags,
    );
    expect(tuningSeconds).toBe(tuning.tuningSeconds);
    for (const [index, row] of rows.entries()) {
      expect(row.kernel).toBe(selections[index].kernel);
      expect(row.micros).toBeGreaterThan(0);
      expect(row.relativeError).toBeLessThan(1e-6);
    }

    const store = join(out, "store.db");
    const learnt = await kernelpickJson(
      "learn",
      "--store",
      store,
      "--out",
      join(out, "again.json"),
    );
    expect(learnt.kernels).toBeGreaterThan(0);
    const rerun = await kernelpickJson("tune", table, "--budget", "1ms", "--out", out, ...flags);
    expect(rerun.trials.reused).toBeGreaterThan(1);
    expect(rerun.problems[0].kernel).toBe(tuning.problems[0].kernel);
  });
}
