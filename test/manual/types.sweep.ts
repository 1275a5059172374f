// The manual's examples are JavaScript, and many readers paste them into strict TypeScript.
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { blocksOf, pages, read, referenceExamples } from "../../scripts/manual.mjs";
import { root } from "../../scripts/workspace.mjs";

/** What examples take from the text around them. */
const context = `
  declare const device: GPUDevice;
  declare const runtime: import("@kernelpick/runtime").Runtime;
  declare const session: import("@kernelpick/inference").Session;`;

/** Other names and files of the reader's own, and other projects' packages, are left unknown. */
function isTheReaders({ code, messageText }: ts.Diagnostic) {
  const isUnknownModule = code === 2307 && !/@kernelpick|\.json/.test(String(messageText));
  return isUnknownModule || [2304, 2552, 18004].includes(code);
}

test("the examples compile under strict TypeScript", () => {
  const files = new Map([
    [join(root, "context.d.ts"), context],
    [join(root, "selector.json"), read("packages/selector/test/fixtures/version-1.json")],
  ]);
  const examples = [
    ...pages.flatMap((name) => blocksOf(read(name), "js|ts").map((code) => ({ name, code }))),
    ...referenceExamples(),
  ];
  for (const [at, { name, code }] of examples.entries()) {
    files.set(join(root, `${name.replace(/\W/g, "-")}-${at}.mts`), code);
  }
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
    // These go beyond `strict`.
    ...{ noUncheckedIndexedAccess: false, noUnusedLocals: false, noUnusedParameters: false },
    resolveJsonModule: true,
  };
  const host = ts.createCompilerHost(options);
  host.fileExists = (path) => files.has(path) || ts.sys.fileExists(path);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);
  const faults = [...files.keys()]
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ])
    .filter((fault) => !isTheReaders(fault));
  expect(files.size).toBeGreaterThan(pages.length / 2);
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});
