// The manual's examples are JavaScript, and many readers paste them into strict TypeScript.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { root, workspace } from "../scripts/workspace.mjs";

const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`),
  ...workspace.filter((member) => !member.private).map(({ folder }) => `${folder}/README.md`),
].filter((path) => path.endsWith(".md"));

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
  const selector = join(root, "packages/selector/test/fixtures/version-1.json");
  const files = new Map([
    [join(root, "context.d.ts"), context],
    [join(root, "selector.json"), readFileSync(selector, "utf8")],
  ]);
  for (const page of pages) {
    const blocks = readFileSync(join(root, page), "utf8").matchAll(/^```[jt]s\n(.*?)^```/gms);
    for (const [at, [, code]] of [...blocks].entries()) {
      files.set(join(root, `${page.replaceAll("/", "-")}-${at + 1}.mts`), code);
    }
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
