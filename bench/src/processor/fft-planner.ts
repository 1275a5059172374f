import { maximumLength, planFft } from "@kernelpick/fft-planner";
import { seededRandom } from "@kernelpick/kernels";
import { quantile, times } from "../statistics.js";
import { defineSuite, type Suite } from "../suite.js";
import { machine } from "./machine.js";

/** How long the default plan takes, over seeded lengths spread evenly in magnitude from 1 to 2^27. */
export const fftPlanner: Suite = defineSuite({
  name: "fft-planner",
  async measure({ smoke }) {
    const random = seededRandom(1);
    const micros = times(smoke ? 20 : 10_000, () => {
      const length = Math.ceil(maximumLength ** random());
      const start = performance.now();
      planFft(length);
      return 1000 * (performance.now() - start);
    });
    return {
      processor: machine().cpu,
      lengths: micros.length,
      medianMicros: Math.round(quantile(micros, 0.5)),
      p90Micros: Math.round(quantile(micros, 0.9)),
    };
  },
  figures: ({ medianMicros, p90Micros }) => [
    { name: "median plan, µs", value: medianMicros },
    { name: "90th percentile, µs", value: p90Micros },
  ],
});
