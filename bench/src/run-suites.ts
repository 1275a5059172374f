import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeHost } from "./host.js";
import { inChild } from "./in-child.js";
import { benchPath } from "./paths.js";
import { rounded } from "./statistics.js";
import type measureSuite from "./suite.child.js";
import type { Figure, Settings, Suite } from "./suite.js";
import { formatTable } from "./table.js";

interface Report {
  readonly lines: readonly (readonly string[])[];
  readonly failures: readonly string[];
}

/** Runs each suite, whatever became of the last, and prints one table. False if anything failed. */
export async function runSuites(
  suites: readonly Suite[],
  settings: Settings,
  folder: string,
): Promise<boolean> {
  await mkdir(folder, { recursive: true });
  const [lines, failures] = [[["suite", "figure", "now", "stored", "target"]], [] as string[]];
  for (const suite of suites) {
    console.log(`== ${suite.name}`);
    const report = await runSuite(suite, settings, folder).catch(
      ({ message }: Error): Report => ({ lines: [], failures: [message] }),
    );
    lines.push(...report.lines.map((line, index) => [index === 0 ? suite.name : "", ...line]));
    failures.push(...report.failures.map((failure) => `FAILED ${suite.name}: ${failure}`));
  }
  const caveat = isAltered(settings)
    ? [`Not by the stated method: ${JSON.stringify(settings)}`]
    : [];
  console.log(["", formatTable(lines), ...caveat, ...failures].join("\n"));
  return failures.length === 0;
}

function isAltered(settings: Settings): boolean {
  return Object.values(settings).some((value) => value !== undefined);
}

async function runSuite(suite: Suite, settings: Settings, folder: string): Promise<Report> {
  const file = `${suite.name}.json`;
  const storedPath = benchPath("results", file);
  const stored = existsSync(storedPath)
    ? suite.figures(JSON.parse(await readFile(storedPath, "utf8")))
    : [];
  const result = await inChild<typeof measureSuite>("suite", [suite.name, settings]);
  const saved = {
    ...(isAltered(settings) && { settings }),
    host: describeHost(),
    ...(result as object),
  };
  await writeFile(join(folder, file), `${JSON.stringify(saved, null, 2)}\n`);
  const lines = suite.figures(result).map((figure) => {
    const before = stored.find(({ name }) => name === figure.name);
    return [figure.name, formatValue(figure), formatValue(before), formatTarget(figure)];
  });
  return { lines, failures: suite.failures?.(result) ?? [] };
}

function formatValue(figure: Figure | undefined): string {
  return typeof figure?.value === "number" ? String(rounded(figure.value)) : "-";
}

function formatTarget({ value, atLeast, atMost }: Figure): string {
  if (atLeast === undefined && atMost === undefined) return "";
  const isMet = value !== null && value >= (atLeast ?? value) && value <= (atMost ?? value);
  return `${atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`} ${isMet ? "met" : "MISSED"}`;
}
