import { fftFamily, gemmFamily, topkFamily } from "@kernelpick/kernels";
import { parseProblem } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { released } from "../../../test/compatibility/fixture.js";

const devices = released("devices.json");
const families = { gemm: gemmFamily, fft: fftFamily, topk: topkFamily };

/** As an H100 and one core of an EPYC gave them. */
const measured = {
  hopper: { flopsPerMicro: 66e6, bytesPerMicro: 3.01e6, launchMicros: 0.95 },
  webgpu: { flopsPerMicro: 57.3e6, bytesPerMicro: 2.99e6, launchMicros: 2.2 },
  wasm: { flopsPerMicro: 43e3, bytesPerMicro: 9e3, launchMicros: 0.07 },
};

/** The untuned kernel's estimate with some ceilings changed, over its estimate with none known. */
function slowdown(name: string, text: string, factors: Record<string, number> = {}) {
  const [problem, device] = [parseProblem(text), devices[name]];
  const family = families[problem.op];
  const [{ variant, parameters }] = family.defaults(problem, device);
  const { estimateMicros } = family.variants.find((each) => each.name === variant);
  const ceilings = { ...measured[name] };
  for (const [field, factor] of Object.entries(factors)) ceilings[field] *= factor;
  return (
    estimateMicros(parameters, problem, { ...device, ceilings }) /
    estimateMicros(parameters, problem, device)
  );
}

const square = "gemm:m=8192,n=8192,k=8192";
const streaming = [
  "gemm:m=16384,n=1,k=8192",
  "fft:n=1024,batch=8192",
  "topk:rows=4096,n=32768,k=8",
];

test.for(Object.keys(measured))("on %s, the reference's own ceilings change nothing", (name) => {
  for (const text of [square, ...streaming]) expect(slowdown(name, text)).toBeCloseTo(1, 1);
});

test.for(Object.keys(measured))("on %s, a large product follows the arithmetic", (name) => {
  expect(slowdown(name, square, { flopsPerMicro: 1 / 4 })).toBeCloseTo(4, 0);
  expect(slowdown(name, square, { bytesPerMicro: 1 / 2 })).toBeLessThan(1.1);
});

test.for(["hopper", "webgpu"])("on %s, streaming follows the bandwidth", (name) => {
  for (const text of streaming) {
    expect(slowdown(name, text, { bytesPerMicro: 1 / 8 })).toBeGreaterThan(5);
  }
  expect(slowdown(name, "gemm:m=8,n=8,k=8", { launchMicros: 10 })).toBeGreaterThan(5);
});
