import fc from "fast-check";

// Seeded, so that a failure repeats. KERNELPICK_SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env.KERNELPICK_SEED ?? 1) });
