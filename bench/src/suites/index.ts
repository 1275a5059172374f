import { fftPlanner } from "../processor/fft-planner.js";
import { queue } from "../processor/queue/index.js";
import { report } from "../processor/report/index.js";
import { runtime } from "../processor/runtime/index.js";
import { search } from "../processor/search/index.js";
import { selection } from "../processor/selection/index.js";
import { shapes } from "../processor/shapes/index.js";
import { store } from "../processor/store/index.js";
import { storeSoak } from "../processor/store/soak.js";
import { tensile } from "../processor/tensile/index.js";
import type { Suite } from "../suite.js";
import { attentionSuites } from "./attention.js";
import { convSuites } from "./conv.js";
import { defaultsSuites } from "./defaults.js";
import { fftSuites } from "./fft.js";
import { fftAccuracySuites } from "./fft-accuracy.js";
import { gemmSuites } from "./gemm.js";
import { modelSuites } from "./models.js";
import { rowSuites } from "./rows.js";
import { selectorSuites } from "./selectors.js";
import { topkSuites } from "./topk.js";
import { pytorchSuites } from "./torch.js";
import { torchHost } from "./torch-host.js";
import { warmStore } from "./warm-store.js";

export const suites: readonly Suite[] = [
  ...gemmSuites,
  ...fftSuites,
  ...topkSuites,
  ...rowSuites,
  ...attentionSuites,
  ...convSuites,
  ...selectorSuites,
  warmStore,
  ...modelSuites,
  ...pytorchSuites,
  ...defaultsSuites,
  ...fftAccuracySuites,
  torchHost,
  fftPlanner,
  search,
  selection,
  shapes,
  store,
  storeSoak,
  tensile,
  runtime,
  queue,
  report,
];

export function suiteNamed(name: string): Suite {
  const found = suites.find((suite) => suite.name === name);
  if (!found) throw new Error(`there is no suite ${name}`);
  return found;
}
