import type { Settings } from "./suite.js";
import { suiteNamed } from "./suites/index.js";

export default function measureSuite(name: string, settings: Settings): Promise<unknown> {
  return suiteNamed(name).measure(settings);
}
