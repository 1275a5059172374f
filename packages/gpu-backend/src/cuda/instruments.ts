export { ceilingKernels } from "./ceilings.js";
export { openProbe } from "./probe.js";
export { traits } from "./traits.js";
