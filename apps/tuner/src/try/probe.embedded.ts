/// <reference path="../../../../embedded.d.ts" />
import probe from "../../python/kernelpick_probe.py?raw" with { type: "text" };
import siteCustomize from "../../python/sitecustomize.py?raw" with { type: "text" };

/** The modules that go first on the program's Python path, by their files' names. */
export const probeFiles: Readonly<Record<string, string>> = {
  "sitecustomize.py": siteCustomize,
  "kernelpick_probe.py": probe,
};
