// Learns the runtime's built-in selectors from stores, and rewrites src/defaults/learnt.
// Usage, after a build:
//   node packages/runtime/scripts/learn-defaults.mjs [--max-kernels 40] [--card H100] [--keep-changed] STORE...
// --keep-changed also learns from trials of kernels whose source has changed since.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { sourceHashOf, timingTables } from "../../autotune/dist/index.js";
import { openSqliteStore } from "../../kernel-cache-nearest/dist/sqlite/index.js";
import { gemmFamily, kernelName, resolveKernel, topkFamily } from "../../kernels/dist/index.js";
import { and, equal } from "../../predicates/dist/index.js";
import { learnSelector } from "../../selector/dist/index.js";

const families = [gemmFamily, topkFamily];
/** What a device must share with the measured one. Browsers tell little more than the vendor. */
const traits = { cuda: ["backend", "architecture"], webgpu: ["backend", "vendor", "software"] };
/** A tree from fewer shapes would know less than the untuned choice does. */
const leastShapes = 8;
const maxLeaves = 32;

const { values: flags, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    "max-kernels": { type: "string", default: "40" },
    card: { type: "string", default: "H100" },
    "keep-changed": { type: "boolean", default: false },
  },
});
if (paths.length === 0) throw new Error("name at least one store");

async function readTrials(path) {
  const store = await openSqliteStore(path, { create: false });
  const trials = await store.find();
  await store.close();
  return trials.filter(
    ({ device, kernel, cache }) =>
      device.name.toLowerCase().includes(flags.card.toLowerCase()) &&
      cache === "cold" &&
      !kernel.variant.startsWith("vendor-"),
  );
}

const hashes = new Map();

/** The trial as if today's kernel of its name had made it. One that is gone stays stale. */
function renewed(trial) {
  const { kernel } = trial;
  if (!hashes.has(kernel.name)) {
    try {
      const family = families.find(({ name }) => name === kernel.family);
      const today = resolveKernel(family, kernel);
      hashes.set(kernel.name, today.source.includes("undefined") ? "" : sourceHashOf(today));
    } catch {
      hashes.set(kernel.name, "");
    }
  }
  return { ...trial, sourceHash: hashes.get(kernel.name) };
}

/** Kernels compile their types in, so each type gets a tree and a portfolio of its own. */
function byType(table) {
  const groups = new Map();
  for (const { winner: _, ...row } of table.rows) {
    const { type, typeA = type } = row.problem;
    const label = typeA === type ? type : `${typeA} by ${type}`;
    const types = table.op === "gemm" ? { type, typeA } : { type };
    const group = groups.get(label) ?? { label, types, rows: [] };
    groups.set(label, group);
    // A problem that was not searched shows no choice to learn from.
    if (Object.keys(row.micros).length >= 4) group.rows.push(row);
  }
  return [...groups.values()].filter(({ rows }) => rows.length >= leastShapes);
}

/** The untuned choice's efficiency, on the rows where it was timed. */
function untunedEfficiency({ device, op }, rows) {
  const family = families.find(({ name }) => name === op);
  const logarithms = rows.flatMap(({ problem, micros }) => {
    const own = micros[kernelName(op, family.defaults(problem, device)[0])];
    return Number.isFinite(own) ? Math.log(Math.min(...Object.values(micros)) / own) : [];
  });
  return Math.exp(logarithms.reduce((sum, each) => sum + each, 0) / logarithms.length);
}

/** Gives nothing if the tree is known to do worse than the untuned choice. */
function learnPortfolio(table, { label, types, rows }) {
  const { device, op } = table;
  const tried = new Set(rows.flatMap(({ micros }) => Object.keys(micros)));
  const kernels = table.kernels.filter(({ name }) => tried.has(name));
  const { selector, leaves, heldOutEfficiency } = learnSelector(
    [{ ...table, kernels, rows, lastResorts: [] }],
    { maxKernels: Number(flags["max-kernels"]), maxLeaves },
  );
  const untuned = untunedEfficiency(table, rows);
  const isWorse = heldOutEfficiency < untuned;
  console.log(
    `${device.backend} ${op} ${label}: ${rows.length} shapes, ${selector.kernels.length} kernels, ` +
      `${leaves} leaves, held-out efficiency ${heldOutEfficiency.toFixed(3)}, ` +
      `untuned ${untuned.toFixed(3)}${isWorse ? " (left out)" : ""}`,
  );
  if (isWorse) return [];
  return {
    label: `tree for ${label}, learnt on ${device.name}`,
    predicate: and(
      ...traits[device.backend].map((trait) => equal(`device.${trait}`, device[trait])),
      ...Object.entries(types).map(([field, value]) => equal(field, value)),
    ),
    kernels: selector.kernels.map(({ variant, parameters }) => ({ variant, parameters })),
    tree: selector.library.entries[0].library.rows[0].library,
  };
}

const all = (await Promise.all(paths.map(readTrials))).flat();
all.sort((first, second) => new Date(first.at) - new Date(second.at));

const files = Object.keys(traits).flatMap((backend) => {
  const own = all.filter(({ device }) => device.backend === backend);
  // Runs on one card are pooled, whatever their drivers.
  const trials = own.map((trial) => ({ ...trial, device: own.at(-1).device }));
  const tables = timingTables(flags["keep-changed"] ? trials.map(renewed) : trials, { families });
  return families.map(({ name: op }) => {
    const portfolios = tables
      .filter((table) => table.op === op)
      .flatMap((table) => byType(table).flatMap((group) => learnPortfolio(table, group)));
    if (portfolios.length === 0) console.log(`${backend} ${op}: too few current trials`);
    const path = fileURLToPath(
      new URL(`../src/defaults/learnt/${backend}-${op}.ts`, import.meta.url),
    );
    writeFileSync(
      path,
      `// Written by scripts/learn-defaults.mjs.
import type { Portfolio } from "../portfolio.js";

export const portfolios: readonly Portfolio[] = ${JSON.stringify(portfolios)};`,
    );
    return path;
  });
});
execFileSync("npx", ["--no", "biome", "format", "--write", ...files]);
