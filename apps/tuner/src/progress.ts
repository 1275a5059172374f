import { SingleBar } from "cli-progress";

/** A bar on standard error. Off a terminal it prints a line now and then. */
export function progressBar(total: number, format: string, values: object): SingleBar {
  const bar = new SingleBar({
    format,
    barsize: 24,
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    clearOnComplete: true,
    // The library's own handler would leave Ctrl-C nothing to finish.
    gracefulExit: false,
    linewrap: true,
  });
  bar.start(total, 0, values);
  return bar;
}
