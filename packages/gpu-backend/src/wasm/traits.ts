import type { Traits } from "../instruments/traits.js";

/** By the products that one instruction does. */
const rates: Readonly<Record<string, number>> = { f64: 1 / 2, i8: 4, u8: 4 };

export const traits: Traits = {
  runsOnHost: true,
  indexed: false,
  watchdog: false,
  // A processor is noisy.
  sampleMicros: { search: 1500, final: 4000 },
  libraries: [],
  rateOf: (type) => rates[type] ?? 1,
};
