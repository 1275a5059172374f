import { block } from "../braces.js";
import type { Lines } from "../dialect.js";
import { fill, indent, mentions, paragraphs } from "../text.js";
import { webGpuPart } from "./fixed-parts.embedded.js";
import { fixedPart, type Host, type Launcher, linesOf, type Operation } from "./host.js";

const usage = `
/**
 * Runs the selected kernels on a WebGPU device. A call adds its passes to the encoder, or returns
 * false, having done nothing, for a problem that is not covered.
 */`;

/** As JSON that cannot end a script element which the code is pasted into. */
function json(value: unknown): string {
  return JSON.stringify(value).replaceAll("</", "<\\/");
}

/** Launches on a `GPUDevice`. */
export const typeScriptHost: Host = {
  language: "wgsl",
  step: (name, operands) => `run.${name}(${operands.join(", ")});`,
  text: json,
  live: (path) => `Number(run.device.${path.join(".")})`,
  file({ device, sources, operations, usable }: Launcher): Lines {
    const flags = fill(usable.map((flag) => String(Number(flag))));
    return paragraphs([
      [`const tunedDevice: TunedDevice = ${json(device)};`],
      [
        "const sources: readonly (readonly string[])[] = [",
        ...indent(sources.flatMap(sourceText)),
        "];",
      ],
      ["const launchable: Usable = [", ...indent(flags), "];"],
      fixedPart(webGpuPart),
      ...operations.flatMap(plansText),
      [
        ...linesOf(usage),
        ...block(
          "export class Launcher",
          paragraphs([
            ["readonly #context: Context;"],
            block("constructor(device: GPUDevice)", ["this.#context = new Context(device);"]),
            [
              "/** Builds all kernels in parallel, so that no call has to, and none is spoilt by one that fails. */",
              ...block("warmUp(): Promise<void>", ["return this.#context.warmUp();"]),
            ],
            ...operations.map(methodText),
          ]),
        ),
      ],
    ]);
  },
};

const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

function sourceText(source: string): Lines {
  return ["[", ...indent(source.split("\n").map((line) => `${json(line)},`)), "],"];
}

function plansText({ name, plans, kernels }: Operation): Lines[] {
  const type = `${capitalised(name)}Problem`;
  const entries = kernels.map(
    ({ position, source, plan }) => `[kernels[${position}], [${source}, ${name}Plan${plan}]],`,
  );
  return [
    ...plans.map((body, plan) =>
      block(
        `function ${name}Plan${plan}(run: Run${mentions(body, "problem") ? `, problem: ${type}` : ""}): void`,
        body,
      ),
    ),
    [
      `const ${name}Plans = new Map<Kernel | undefined, Plan<${type}>>([`,
      ...indent(entries),
      "]);",
    ],
  ];
}

function methodText({ name, buffers }: Operation): Lines {
  const names = buffers.map((buffer) => buffer.replace(/_$/, ""));
  return linesOf(`
${name}(
  encoder: GPUCommandEncoder,
  problem: ${capitalised(name)}Problem,
  operands: { ${names.map((buffer) => `readonly ${buffer}?: Operand`).join("; ")} },
): boolean {
  const plan = ${name}Plans.get(select${capitalised(name)}(problem, this.#context.target, launchable));
  return this.#context.run(encoder, plan, problem, { ${names.map((buffer) => `${buffer}: operands.${buffer}`).join(", ")} });
}`);
}
