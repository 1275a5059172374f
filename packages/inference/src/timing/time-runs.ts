import type { Feeds, Session } from "../session.js";

const mostRuns = 100;
const budgetMillis = 500;

/**
 * Each session's median time for a run, from host inputs to host outputs. They take turns, so that
 * a drifting clock favours none.
 *
 * @param sessions - Sessions that all take the same inputs.
 * @param feeds - Those inputs.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { createSession } from "@kernelpick/inference";
 * import { timeRuns } from "@kernelpick/inference/timing";
 *
 * const session = await createSession(await openWasmDevice(), readFileSync("relu.onnx"));
 * const data = new Float32Array(1000);
 * const [micros] = await timeRuns([session], { x: { type: "float32", dims: [1000], data } });
 * console.log(micros, "µs");
 * await session.release();
 * ```
 */
export async function timeRuns(sessions: readonly Session[], feeds: Feeds): Promise<number[]> {
  // A second run makes CUDA's graph, and has WebAssembly's optimised code.
  for (const session of [...sessions, ...sessions]) await session.run(feeds);
  const times = sessions.map((): number[] => []);
  const deadline = performance.now() + budgetMillis;
  for (let run = 0; run < mostRuns && (run === 0 || performance.now() < deadline); run++) {
    for (const [at, session] of sessions.entries()) {
      const start = performance.now();
      await session.run(feeds);
      times[at]?.push(1000 * (performance.now() - start));
    }
  }
  return times.map((own) => own.sort((one, other) => one - other)[(own.length - 1) >> 1] ?? 0);
}
