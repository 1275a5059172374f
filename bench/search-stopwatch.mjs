/**
 * Node 20 has no clock for one thread's CPU time. Wall time adds other processes' turns to it, and
 * the process's CPU time adds V8's compiler threads, so `millis` is the lesser of the two.
 */
export function stopwatch() {
  const usage = process.cpuUsage();
  const start = performance.now();
  return () => {
    const wallMillis = performance.now() - start;
    const { user, system } = process.cpuUsage(usage);
    const allThreadsMillis = (user + system) / 1000;
    return { millis: Math.min(wallMillis, allThreadsMillis), allThreadsMillis };
  };
}
