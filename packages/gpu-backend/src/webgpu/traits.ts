import type { Traits } from "../instruments/traits.js";

/** `dot4I8Packed` does four products in the time of one. */
const rates: Readonly<Record<string, number>> = { i8: 4, u8: 4 };

export const traits: Traits = {
  runsOnHost: false,
  indexed: false,
  watchdog: true,
  // A browser's timestamps step by 65 µs.
  sampleMicros: { search: 1500, final: 4000 },
  libraries: [],
  foreignKernel: {
    source: `@group(0) @binding(0) var<storage, read_write> values: array<vec4f>;
@compute @workgroup_size(64)
fn foreign(@builtin(global_invocation_id) id: vec3u) { values[id.x] += 1; }`,
    entry: "foreign",
    grid: [4, 1, 1],
    block: [64, 1, 1],
    bytes: 4096,
  },
  rateOf: (type) => rates[type] ?? 1,
};
