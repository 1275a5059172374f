/// <reference path="../../../../embedded.d.ts" />
import samples from "../../python/pointwise-samples.txt?raw" with { type: "text" };

/** As the package's own Python states them. A test keeps the file so, and `vitest -u` rewrites it. */
export const pointwiseSamples: string = samples;
