/** cuBLASLt and cuFFT through the tuner's own verifier, with stand-ins that compute as they would. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Runner } from "@kernelpick/autotune";
import { parseProblem } from "@kernelpick/problem-key";
import { beforeAll, describe, expect, test } from "vitest";
import { lacksHostCard, useHostCard } from "./host-card.js";

describe.skipIf(lacksHostCard)("on a stand-in for a card", () => {
  const folder = useHostCard();
  let runner: Runner;
  beforeAll(async () => {
    // A worker is a process of its own, and so runs the built code.
    const built = new URL("../packages/autotune/dist/node/index.js", import.meta.url);
    runner = await (await import(built.href)).startRunner({ backend: "cuda" });
    return () => runner.close();
  });

  const offered = (peer: string, text: string) => runner.vendorKernels(peer, parseProblem(text));
  const lastPlan = () => readFileSync(join(folder, "plans"), "utf8").trim().split("\n").at(-1);

  /** The time of each of a library's algorithms, or why it has none. */
  async function outcomes(peer: string, text: string) {
    const found = [];
    for (const entrant of await offered(peer, text)) {
      const job = { id: text, cache: "warm", stage: "search", limitSeconds: 60 };
      const [outcome] = await runner.measure({
        ...job,
        problem: parseProblem(text),
        entrants: [entrant],
      });
      found.push(outcome.samplesMicros?.[0] ?? outcome.status);
    }
    return found;
  }

  test.each([
    "m=5,n=3,k=7",
    "m=5,n=3,k=7,transA=T,lda=9,ldb=8,ldc=6",
    "m=5,n=3,k=7,transB=T,alpha=2,beta=0.5",
    "m=5,n=3,k=7,batch=3,strideA=0,strideB=40",
    "m=5,n=3,k=7,bias=true,activation=relu",
    "m=5,n=3,k=7,type=f64,alpha=3,beta=-1",
  ])("cuBLASLt's algorithms are timed on %s, and its wrong one is caught", async (fields) => {
    expect(await outcomes("cublas", `gemm:${fields}`)).toEqual([
      expect.closeTo(150),
      expect.closeTo(20),
      "wrong-result",
    ]);
  });

  test("cuBLASLt's algorithms are named by their attributes, and carry its version", async () => {
    const [first, second] = await offered("cublas", "gemm:m=5,n=3,k=7");
    expect(first.library).toBe("cuBLASLt 13.1.2");
    expect(second.name).toMatch(/^gemm\.vendor-cublas:.*\bid=1,/);
  });

  // The numbers are those of cudaDataType, cublasComputeType_t and cublasLtEpilogue_t.
  test.each([
    ["type=f32", "types 0 0 0 compute 68 scale 0 epilogue 1"],
    ["type=tf32,bias=true", "types 0 0 0 compute 77 scale 0 epilogue 4"],
    ["type=f16,typeC=f32", "types 2 2 0 compute 68 scale 0 epilogue 1"],
    ["type=bf16,bias=true,activation=geluTanh", "types 14 14 14 compute 68 scale 0 epilogue 36"],
  ])("cuBLASLt is asked for %s, and for no less precision", async (fields, plan) => {
    await offered("cublas", `gemm:m=8,n=8,k=8,${fields}`);
    expect(lastPlan()).toBe(`matmul ${plan}`);
  });

  test.each([
    ["cublas", "gemm:m=8,n=8,k=8,type=f16"],
    ["cublas", "gemm:m=8,n=8,k=8,activation=gelu"],
    ["cublas", "gemm:m=8,n=8,k=64,typeA=q4"],
    ["cublas", "fft:n=8"],
    ["cufft", "fft:n=8,type=f16"],
  ])("%s offers nothing for %s, which it refuses or cannot express", async (peer, text) => {
    expect(await offered(peer, text)).toEqual([]);
  });

  test.each(
    ["direction=forward", "direction=inverse", "kind=r2c", "kind=c2r"].flatMap((kind) => [
      `n=6,batch=3,${kind}`,
      `n=5,rows=4,batch=2,${kind},type=f64`,
    ]),
  )("cuFFT is verified and timed on %s", async (fields) => {
    expect(await outcomes("cufft", `fft:${fields}`)).toEqual([expect.closeTo(30)]);
  });
});
