import type { Suite } from "../suite.js";
import { attentionSuites } from "./attention.js";
import { defaultsSuites } from "./defaults.js";
import { fftSuites } from "./fft.js";
import { fftAccuracySuites } from "./fft-accuracy.js";
import { gemmSuites } from "./gemm.js";
import { rowSuites } from "./rows.js";
import { topkSuites } from "./topk.js";

export const suites: readonly Suite[] = [
  ...gemmSuites,
  ...fftSuites,
  ...topkSuites,
  ...rowSuites,
  ...attentionSuites,
  ...defaultsSuites,
  ...fftAccuracySuites,
];

export function suiteNamed(name: string): Suite {
  const found = suites.find((suite) => suite.name === name);
  if (!found) throw new Error(`there is no suite ${name}`);
  return found;
}
