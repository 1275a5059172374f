// Learns the runtime's built-in trees from stores, and rewrites src/defaults/learnt.
// Usage, after a build:
//   node packages/runtime/scripts/learn-defaults.mjs [--card H100] STORE...
import { parseArgs } from "node:util";
import { isVendors, timingTables } from "../../autotune/dist/index.js";
import { openSqliteStore } from "../../kernel-cache-nearest/dist/sqlite/index.js";
import { gemmFamily, topkFamily } from "../../kernels/dist/index.js";
import { and, equal, oneOf } from "../../predicates/dist/index.js";
import { gemm, topk } from "../../problem-key/dist/index.js";
import { learnSelector } from "../../selector/dist/index.js";
import { Configurations } from "../../selector/dist/learn/configurations.js";
import { writePortfolios } from "./portfolio-file.mjs";

const families = [gemmFamily, topkFamily];
/** What a device must share with the measured one. Browsers tell little more than the vendor. */
const traits = ["backend", "vendor", "software"];
/** The trees are kept small, since pages download them. */
const limits = { maxKernels: 28, maxLeaves: 40 };
/** Past this many of a leaf's configurations, the untuned choice is as good. */
const rankedPerLeaf = 4;
/** A tree from fewer shapes would know less than the untuned choice does. */
const leastShapes = 20;

const products = (fields) => [1024, 32, 8].map((k) => gemm({ m: 1024, n: 8, k, ...fields }));
const lines = [
  [256, 4],
  [2 ** 16, 1024],
  [2 ** 20, 2 ** 15],
].map(([n, k]) => topk({ n, k }));
/** A tree for each: the types that it serves, and problems of a plain layout for every variant. */
const groups = [
  { label: "f32", types: { typeA: ["f32"] }, plain: products({}) },
  { label: "16-bit", types: { typeA: ["f16", "bf16"] }, plain: products({ type: "f16" }) },
  {
    label: "4-bit by f32",
    types: { typeA: ["q4"], type: ["f32"] },
    plain: products({ typeA: "q4", blockSize: 32 }),
  },
  { label: "f32", types: { type: ["f32"] }, plain: lines },
];

const { values: flags, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: { card: { type: "string", default: "H100" } },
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
      !isVendors(kernel),
  );
}

/** What a variant adds to a configuration for the first of some problems that it takes. */
function compiledIn(family, name, problems, device) {
  const variant = family.variants.find((candidate) => candidate.name === name);
  const [space] = problems.flatMap((problem) => variant.space(problem, device) ?? []);
  const own = Object.entries(space.parameters).filter(([of]) => !variant.tuned.includes(of));
  return Object.fromEntries(own.map(([parameter, [value]]) => [parameter, value]));
}

function learnPortfolio(family, table, { label, types, plain }) {
  const { device } = table;
  const rows = table.rows.filter(
    ({ problem, micros }) =>
      Object.entries(types).every(([field, values]) => values.includes(problem[field])) &&
      // A problem that was not searched shows no choice to learn from.
      Object.keys(micros).length >= 4,
  );
  if (rows.length < leastShapes) return [];
  const timings = rows.map(({ winner: _, ...row }) => row);
  const configurations = new Configurations({ ...table, rows: timings }, table.specialiser).table;
  const { selector, leaves } = learnSelector(
    [{ ...configurations, lastResorts: [], specialiser: undefined }],
    limits,
  );
  console.log(
    `${device.backend} ${family.name} ${label}: ${rows.length} shapes, ` +
      `${selector.kernels.length} configurations, ${leaves} leaves`,
  );
  const tree = selector.library.entries[0].library.rows[0].library;
  const used = [...new Set(tree.leaves.flatMap((leaf) => leaf.slice(0, rankedPerLeaf)))];
  const kept = used.map((at) => selector.kernels[at]);
  const measured = (field, values) =>
    values.filter((value) => rows.some(({ problem }) => problem[field] === value));
  return {
    label: `tree for ${label}, learnt on ${flags.card}`,
    predicate: and(
      ...traits.map((trait) => equal(`device.${trait}`, device[trait])),
      ...Object.entries(types).map(([field, values]) => oneOf(field, measured(field, values))),
    ),
    configurations: kept.map(({ variant, parameters }) => ({ variant, parameters })),
    plainLayout: Object.fromEntries(
      kept.map(({ variant }) => [variant, compiledIn(family, variant, plain, device)]),
    ),
    tree: {
      ...tree,
      leaves: tree.leaves.map((leaf) => leaf.slice(0, rankedPerLeaf).map((at) => used.indexOf(at))),
    },
  };
}

const all = (await Promise.all(paths.map(readTrials))).flat();
all.sort((first, second) => new Date(first.at) - new Date(second.at));

// CUDA gets no trees: its estimates were fitted to the same card, and a tree gained nothing on them.
const own = all.filter(({ device }) => device.backend === "webgpu");
// Runs on one card are pooled, whatever their drivers.
const trials = own.map((trial) => ({ ...trial, device: own.at(-1).device }));
for (const table of timingTables(trials, { families })) {
  const family = families.find(({ name }) => name === table.op);
  const portfolios = groups
    .filter(({ plain }) => plain[0].op === table.op)
    .flatMap((group) => learnPortfolio(family, table, group));
  writePortfolios(`webgpu-${table.op}`, portfolios);
}
