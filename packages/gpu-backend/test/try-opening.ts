/** Nothing where the device is absent, which CI allows only of a real GPU. */
export async function tryOpening(open, { needsGpu = false } = {}) {
  try {
    return await open();
  } catch (error) {
    if (error.fault === "unavailable" && (needsGpu || !process.env.CI)) return undefined;
    throw error;
  }
}
