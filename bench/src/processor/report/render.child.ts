import { stopwatch } from "../../timing.js";
import { madeUpRun } from "./made-up-run.js";

export type Rendering = Record<"problems" | "loadSeconds" | "renderSeconds" | "bytes", number>;

async function withCpuSeconds<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const elapsed = stopwatch();
  return [await work(), Number((elapsed().cpuMicros / 1e6).toFixed(2))];
}

export default async function render(problems: number): Promise<Rendering> {
  // A run has loaded these already.
  await import("@kernelpick/autotune");
  const { run, trials } = madeUpRun(problems);
  const [report, loadSeconds] = await withCpuSeconds(() => import("@kernelpick/report"));
  const [html, renderSeconds] = await withCpuSeconds(() =>
    report.renderReport(report.resultsOf(run), { trials }),
  );
  return { problems, loadSeconds, renderSeconds, bytes: Buffer.byteLength(html) };
}
