import type { Feeds, Session } from "@kernelpick/inference";

const mostRuns = 100;
const budgetMillis = 1000;

/** The median time of a run from host inputs to host outputs, in a session that has run before. */
export async function timeRuns(session: Session, feeds: Feeds): Promise<number> {
  const times: number[] = [];
  const deadline = performance.now() + budgetMillis;
  do {
    const start = performance.now();
    await session.run(feeds);
    times.push(1000 * (performance.now() - start));
  } while (times.length < mostRuns && performance.now() < deadline);
  return times.sort((one, other) => one - other)[(times.length - 1) >> 1] as number;
}
