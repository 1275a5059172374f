/** The suites that race whole models, untuned, against another runtime. */
import { join } from "node:path";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { failuresOf, formatRow, speedupFigures, summarise, type Target } from "../comparison.js";
import { inChild } from "../in-child.js";
import { chromiumPackages, inChromium } from "../in-chromium.js";
import { benchPath } from "../paths.js";
import type { Settings, Suite } from "../suite.js";
import { chosenOf, type ModelCases } from "./cases.js";
import type { Heat, HeatResult } from "./heat.js";
import type raceInPage from "./model-race.browser.js";
import type { NodeSetting, default as raceUnderNode } from "./model-race.child.js";
import { failedRows, type ModelRow } from "./race-model.js";
import { dataFor, withWeights } from "./weights.js";

export interface ModelSuite {
  readonly name: string;
  /** In Chromium, both sides run on WebGPU and the peer is onnxruntime-web. */
  readonly place: NodeSetting | "chromium";
  readonly models: readonly ModelCases[];
  readonly targets: readonly Target<ModelRow>[];
}

interface ModelResult {
  readonly device: DeviceInfo | null;
  readonly tuningSeconds: 0;
  readonly speedup: ReturnType<typeof summarise>;
  readonly peer: string | null;
  readonly rows: readonly ModelRow[];
}

const rounds = 8;

function raceInChromium(heat: Heat): Promise<HeatResult> {
  const peerFiles = ["ort.webgpu.bundle.min.mjs", "ort-wasm-simd-threaded.asyncify.wasm"];
  const folder = benchPath("node_modules/onnxruntime-web/dist");
  const files = Object.fromEntries(peerFiles.map((file) => [`/${file}`, join(folder, file)]));
  const served = { ...heat, path: "/model.onnx" };
  return inChromium<typeof raceInPage>("model-race", [served, `/${peerFiles[0]}`], {
    ...files,
    [served.path]: heat.path,
  });
}

async function measure({ place, models }: ModelSuite, settings: Settings): Promise<ModelResult> {
  const heats = await Promise.all(
    chosenOf(models, settings).map(
      async (model): Promise<Heat> => ({
        model,
        path: await withWeights(model),
        rounds: settings.smoke ? 1 : rounds,
      }),
    ),
  );
  const race = (heat: Heat): Promise<HeatResult> =>
    place === "chromium"
      ? raceInChromium(heat)
      : inChild<typeof raceUnderNode>("model-race", [
          heat,
          { ...place, backend: settings.backend ?? place.backend },
        ]);
  const results: HeatResult[] = [];
  for (const heat of heats) {
    const result = await race(heat).catch((error: unknown) => ({
      rows: failedRows(heat.model, error),
    }));
    for (const row of result.rows) console.log(formatRow(row));
    results.push(result);
  }
  const rows = results.flatMap((result) => result.rows);
  const { device = null, peer = null } = results.find((result) => result.device) ?? {};
  return { device, tuningSeconds: 0, speedup: summarise(rows), peer, rows };
}

export function modelSuite(suite: ModelSuite): Suite<ModelResult> {
  const { name, place, models, targets } = suite;
  const hasOnnxRuntime = place === "chromium" || place.against === "onnxruntime";
  const packages = [
    ...(hasOnnxRuntime ? ["onnxruntime-web"] : []),
    ...(place === "chromium" ? chromiumPackages : []),
  ];
  return {
    name,
    needs: { data: dataFor(models), packages },
    measure: (settings) => measure(suite, settings),
    figures({ rows }) {
      const starts = rows.flatMap(({ startMillis, peerStartMillis = 0 }) =>
        startMillis ? peerStartMillis / startMillis : [],
      );
      const start = {
        name: "worst, from bytes to the first result",
        value: starts.length > 0 ? Math.min(...starts) : null,
        atLeast: 1,
      };
      return [...speedupFigures(rows, targets), ...(hasOnnxRuntime ? [start] : [])];
    },
    failures: ({ rows }) => failuresOf(rows),
  };
}
