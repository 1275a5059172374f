// Tabs share the trials and the device, so one that tunes tells the others. A page on plain HTTP
// has no Web Locks, so it holds a lease, which runs out by itself if the tab crashes.

const key = "kernelpick-page-tuning-until";
const leaseMilliseconds = 60_000;

export function isLeased(): boolean {
  return Number(localStorage.getItem(key)) > Date.now();
}

/** Holds the lease during some work, which renews it: a hidden tab's own timers are throttled. */
export async function withLease<Result>(
  work: (renew: () => void) => Promise<Result>,
): Promise<Result> {
  let isHeld = true;
  function renew(): void {
    if (isHeld) localStorage.setItem(key, String(Date.now() + leaseMilliseconds));
  }
  const release = (): void => localStorage.removeItem(key);
  renew();
  addEventListener("pagehide", release);
  try {
    return await work(renew);
  } finally {
    isHeld = false;
    removeEventListener("pagehide", release);
    release();
  }
}
