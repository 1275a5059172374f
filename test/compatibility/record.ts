// What `scripts/record-release.mjs` runs.
import { writeFileSync } from "node:fs";
import { sourceHashOf } from "@kernelpick/autotune";
import { builtInFamilies, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { builtInSchemas } from "@kernelpick/problem-key";
import { publicDeclarations } from "./declarations.js";
import { digest, released } from "./fixture.js";

const samplesPerVariant = 6;
/** On a GPU, grid sampling never takes vectors, so these have no kernel to pin. */
const unused = new Set(["gridSample.cuda-vector", "gridSample.wgsl-vector"]);
const folder = new URL("fixtures/", import.meta.url);
const write = (name: string, text: string) => writeFileSync(new URL(name, folder), text);
const lines = (items: unknown[]) =>
  `[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]`;

function writeLists(name: string, lists: Record<string, unknown[]>) {
  const entries = Object.entries(lists).map(([key, items]) => `"${key}": ${lines(items)}`);
  write(name, `{\n${entries.join(",\n")}\n}\n`);
}

function hashesOf(family, variant, parameters) {
  const kernel = resolveKernel(family, { variant: variant.name, parameters });
  return [digest(kernel.name), sourceHashOf(kernel)];
}

function sampleKernels(family, variant, problems) {
  const random = seededRandom(1);
  const devices = Object.entries(released("devices.json")).filter(
    ([, { language }]) => language === variant.language,
  );
  const pick = (items) => items[Math.floor(random() * items.length)];
  const samples = [];
  for (let tries = 0; tries < 2000 && samples.length < samplesPerVariant; tries++) {
    const [problem, [deviceName, device]] = [pick(problems), pick(devices)];
    if (family.refusal(problem, device)) continue;
    const definition = variant.space(problem, device);
    const space = definition && buildSpace(definition);
    // A last resort may have no space, and be only an untuned choice.
    const parameters = space?.size
      ? space.sample(random)
      : family.defaults(problem, device).find((each) => each.variant === variant.name)?.parameters;
    if (!parameters || !holds(variant.predicate(parameters), { ...problem, device })) continue;
    const [key, isSearched] = [builtInSchemas.format(problem), Boolean(space?.size)];
    samples.push({ key, device: deviceName, isSearched, parameters });
  }
  return samples;
}

/** Adds to what earlier releases recorded. A new problem is given by its `text` alone. */
export function record() {
  const keys = released("built-in-keys.json").map((entry) => {
    const problem = builtInSchemas.parse(entry.text);
    return { text: entry.text, key: builtInSchemas.format(problem), problem, ...entry };
  });
  write("built-in-keys.json", `${lines(keys)}\n`);
  writeLists("declarations.json", publicDeclarations());
  const kernels = released("kernels.json");
  for (const family of builtInFamilies) {
    const problems = keys
      .map(({ key }) => builtInSchemas.parseKey(key))
      .filter(({ op }) => op === family.name);
    for (const variant of family.variants) {
      const name = `${family.name}.${variant.name}`;
      if (unused.has(name)) continue;
      const samples = kernels[name] ?? sampleKernels(family, variant, problems);
      if (samples.length === 0) {
        throw new Error(`add a problem that ${name} serves to built-in-keys.json`);
      }
      kernels[name] = samples.map((sample) => ({
        ...sample,
        hashes: hashesOf(family, variant, sample.parameters),
      }));
    }
  }
  writeLists("kernels.json", kernels);
}
