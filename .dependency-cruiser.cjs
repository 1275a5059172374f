/** What each package may import of the others. `docs/internals/architecture.md` gives the reasons. */
const core = ["predicates", "problem-key"];
const mayImport = {
  report: ["selector", "kernel-cache-nearest", "problem-key"],
  workloads: ["lowering", "shape-inference", "problem-key", "tables"],
  inference: [
    "lowering",
    "shape-inference",
    "runtime",
    "autotune",
    "selector",
    "kernels",
    "gpu-backend",
    "kernel-cache-nearest",
    ...core,
  ],
  lowering: ["shape-inference", "problem-key"],
  runtime: ["selector", "kernels", "gpu-backend", ...core],
  autotune: [
    "selector",
    "kernels",
    "gpu-backend",
    "kernel-cache-nearest",
    "decision-tree",
    "tables",
    ...core,
  ],
  selector: ["kernels", "decision-tree", "kernel-cache-nearest", ...core],
  kernels: ["fft-planner", "gpu-backend", ...core],
  "kernel-cache-nearest": ["problem-key"],
  "gpu-backend": [],
  "shape-inference": [],
  "fft-planner": [],
  "decision-tree": [],
  predicates: [],
  "problem-key": [],
  tables: [],
};

const typesOnly = { selector: "kernels", kernels: "gpu-backend" };

const forbidden = [
  ...Object.entries(mayImport).map(([name, allowed]) => ({
    name: `${name}-imports-downwards`,
    from: { path: `^packages/${name}/` },
    to: { path: "^(packages|apps)/", pathNot: `^packages/(${[name, ...allowed].join("|")})/` },
  })),
  ...Object.entries(typesOnly).map(([name, other]) => ({
    name: `${name}-takes-only-types-from-${other}`,
    from: { path: `^packages/${name}/` },
    to: { path: `^packages/${other}/`, dependencyTypesNot: ["type-only"] },
  })),
  {
    name: "every-package-has-a-rule",
    from: { path: "^packages/", pathNot: `^packages/(${Object.keys(mayImport).join("|")})/` },
    to: {},
  },
  {
    name: "only-through-entry-points",
    from: { path: "^((?:packages|apps)/[^/]+|bench)/" },
    to: { path: "^(packages|apps)/", pathNot: ["^$1/", "/index\\.ts$"] },
  },
  {
    name: "root-entries-run-in-a-browser",
    from: { path: "^packages/[^/]+/src/index\\.ts$" },
    to: {
      path: "^(node:)?(fs|path|os|url|module|crypto|zlib|stream|child_process)(/|$)",
      reachable: true,
    },
  },
  {
    name: "no-cycles-of-types",
    from: {},
    // A shape rule may infer a subgraph, whose nodes have rules, so these types are truly recursive.
    to: { circular: true, viaOnly: { pathNot: "^packages/shape-inference/src/rule\\.ts$" } },
  },
  {
    name: "no-cycles",
    from: {},
    to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
  },
];

module.exports = {
  forbidden: forbidden.map((rule) => ({ severity: "error", ...rule })),
  options: {
    exclude: "node_modules",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
