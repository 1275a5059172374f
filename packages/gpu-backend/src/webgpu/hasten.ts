/** Past this, the wait for the browser's timer is a small share, and not worth a busy thread. */
const hastenedMillis = 30;

/**
 * Chromium looks for finished work on a timer, 2 ms apart, and also whenever a message arrives. So
 * while a result is awaited, an empty error scope goes back and forth. Dawn under Node needs no
 * such help, and a GPU that is imitated on the processor would be slowed by it.
 */
export async function hasten(device: GPUDevice, awaited: Promise<unknown>): Promise<void> {
  let isSettled = false;
  const settled = awaited.finally(() => {
    isSettled = true;
  });
  const isHelped = !("process" in globalThis) && !device.adapterInfo.isFallbackAdapter;
  const deadline = performance.now() + hastenedMillis;
  while (isHelped && !isSettled && performance.now() < deadline) {
    device.pushErrorScope("validation");
    await Promise.race([settled, device.popErrorScope()]);
  }
  await settled;
}
