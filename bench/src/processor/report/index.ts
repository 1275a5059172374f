import { inChild } from "../../in-child.js";
import { mediansOf } from "../../statistics.js";
import { defineSuite, type Suite } from "../../suite.js";
import type { Rendering, default as render } from "./render.child.js";

/** The CPU time and size of a report on made-up runs. Each gets a fresh process, as a real run does. */
export const report: Suite = defineSuite({
  name: "report",
  async measure({ smoke }) {
    const rows: Rendering[] = [];
    for (const size of smoke ? [8] : [8, 75, 5000]) {
      const runs: Rendering[] = [];
      while (runs.length < (smoke ? 1 : 3))
        runs.push(await inChild<typeof render>("render", [size]));
      rows.push(mediansOf(runs, 7));
    }
    return { node: process.version, rows };
  },
  figures: ({ rows }) =>
    rows.map(({ problems, renderSeconds }) => ({
      name: `${problems} problems, CPU s`,
      value: renderSeconds,
    })),
});
