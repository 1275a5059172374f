/// <reference path="../../../../../embedded.d.ts" />
import init from "../../../python/__init__.py?raw" with { type: "text" };
import attention from "../../../python/attention.py?raw" with { type: "text" };
import cache from "../../../python/cache.py?raw" with { type: "text" };
import calls from "../../../python/calls.py?raw" with { type: "text" };
import catalog from "../../../python/catalog.py?raw" with { type: "text" };
import compiler from "../../../python/compiler.py?raw" with { type: "text" };
import convolution from "../../../python/convolution.py?raw" with { type: "text" };
import dispatch from "../../../python/dispatch.py?raw" with { type: "text" };
import driver from "../../../python/driver.py?raw" with { type: "text" };
import failures from "../../../python/failures.py?raw" with { type: "text" };
import functions from "../../../python/functions.py?raw" with { type: "text" };
import fusions from "../../../python/fusions.py?raw" with { type: "text" };
import gpus from "../../../python/gpus.py?raw" with { type: "text" };
import hooks from "../../../python/hooks.py?raw" with { type: "text" };
import internals from "../../../python/internals.py?raw" with { type: "text" };
import launcher from "../../../python/launcher.py?raw" with { type: "text" };
import launches from "../../../python/launches.py?raw" with { type: "text" };
import layers from "../../../python/layers.py?raw" with { type: "text" };
import operators from "../../../python/operators.py?raw" with { type: "text" };
import originals from "../../../python/originals.py?raw" with { type: "text" };
import patches from "../../../python/patches.py?raw" with { type: "text" };
import plan from "../../../python/plan.py?raw" with { type: "text" };
import pointwise from "../../../python/pointwise.py?raw" with { type: "text" };
import probation from "../../../python/probation.py?raw" with { type: "text" };
import products from "../../../python/products.py?raw" with { type: "text" };
import quantized from "../../../python/quantized.py?raw" with { type: "text" };
import races from "../../../python/races.py?raw" with { type: "text" };
import recording from "../../../python/recording.py?raw" with { type: "text" };
import reports from "../../../python/reports.py?raw" with { type: "text" };
import rows from "../../../python/rows.py?raw" with { type: "text" };
import selection from "../../../python/selection.py?raw" with { type: "text" };
import server from "../../../python/server.py?raw" with { type: "text" };
import sources from "../../../python/sources.py?raw" with { type: "text" };
import spelling from "../../../python/spelling.py?raw" with { type: "text" };
import swaps from "../../../python/swaps.py?raw" with { type: "text" };

/** The fixed part of a launcher in one file, each module after those that it imports. */
export const launcherModules: readonly string[] = [
  driver,
  cache,
  compiler,
  plan,
  catalog,
  failures,
  launcher,
];

/** The modules of the package for PyTorch, by name. */
export const packageModules: Readonly<Record<string, string>> = {
  __init__: init,
  attention,
  cache,
  calls,
  catalog,
  compiler,
  convolution,
  dispatch,
  driver,
  failures,
  functions,
  fusions,
  gpus,
  hooks,
  internals,
  launches,
  layers,
  operators,
  originals,
  patches,
  plan,
  pointwise,
  probation,
  products,
  quantized,
  races,
  recording,
  reports,
  rows,
  selection,
  server,
  sources,
  spelling,
  swaps,
};
