import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../../test/command.js";
import { useHostCard } from "../../../../test/host-card.js";
import { lacksPyTorch, program, python, tryIn } from "./trying.js";

describe.skipIf(lacksPyTorch)("with PyTorch on a stand-in for a card", () => {
  useHostCard();

  test("a child process's calls are recorded, tuned, served and timed", () => {
    const cwd = scratchFolder();
    // A shell stands between, as a launcher would.
    const command = ["--", "sh", "-c", '"$@" && true', "sh", ...program, "5"];
    const { status, stdout, stderr } = tryIn(cwd, ["--budget", "20s", "--json", ...command]);
    expect(status, stderr).toBe(0);
    const problems = readFileSync(join(cwd, "kernelpick-out/problems.txt"), "utf8");
    expect(problems).toMatch(/^gemm:m=12,n=3,k=8,.*activation=relu@5$/m);
    // The plain product runs only if the fused one loses.
    expect(problems).toMatch(/^gemm:m=12,n=3,k=8,.*type=f32@1$/m);
    const { operators, beforeSeconds, afterSeconds, fromFirstCall } = JSON.parse(stdout);
    expect(operators).toMatchObject([
      { operator: "linear and activation", served: true, calls: 5, micros: 4, peerMicros: 10 },
    ]);
    expect([beforeSeconds.length, afterSeconds.length]).toEqual([2, 2]);
    expect(fromFirstCall.beforeSeconds[0]).toBeLessThan(beforeSeconds[0]);

    const env = { OUR_MICROS: "11", XDG_CACHE_HOME: cwd };
    const losing = tryIn(cwd, ["--selector", "kernelpick-out", ...command], { env });
    expect(losing.stdout).toMatch(/PyTorch's kernel is faster.*There is no gain: every call/s);
  }, 400_000);

  test("calls on the processor are not those of a card", () => {
    const script = "import torch; torch.eye(3) @ torch.eye(3)";
    const words = ["--", python, "-c", script];
    const env = { PYTHONPATH: "", CUDA_VISIBLE_DEVICES: "" };
    const { status, stdout, stderr } = tryIn(scratchFolder(), words, { env });
    expect(stderr).toContain("no calls can be served, since PyTorch finds no CUDA device\n");
    expect(stdout).toContain("No calls were seen. The program imported PyTorch");
    expect(status).toBe(0);
  });
});
