// What `scripts/record-release.mjs` runs.
import { mkdirSync, writeFileSync } from "node:fs";
import { sourceHashOf } from "@kernelpick/autotune";
import { builtInFamilies, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { formatProblem, parseProblem } from "@kernelpick/problem-key";
import { publicDeclarations } from "./declarations.js";
import { digest, released } from "./fixture.js";

const samplesPerVariant = 16;
const folder = new URL("fixtures/", import.meta.url);
const write = (name: string, text: string) => writeFileSync(new URL(name, folder), text);
const lines = (items: unknown[]) =>
  `[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]`;

function writeLists(name: string, lists: Record<string, unknown[]>) {
  const entries = Object.entries(lists).map(([key, items]) => `"${key}": ${lines(items)}`);
  write(name, `{\n${entries.join(",\n")}\n}\n`);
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
    const kernel = resolveKernel(family, { variant: variant.name, parameters });
    const hashes = [digest(kernel.name), sourceHashOf(kernel)];
    const [key, isSearched] = [formatProblem(problem), Boolean(space?.size)];
    const sample = { key, device: deviceName, isSearched, parameters, hashes };
    samples.push({ sample, source: kernel.source });
  }
  return samples.sort((a, b) => a.source.length - b.source.length);
}

/** Keeps the problems' texts and the devices, and writes all that follows from them. */
export function record() {
  const keys = released("keys.json").map(({ text }) => {
    const problem = parseProblem(text);
    return { text, key: formatProblem(problem), problem };
  });
  write("keys.json", `${lines(keys)}\n`);
  writeLists("declarations.json", publicDeclarations());
  mkdirSync(new URL("sources", folder), { recursive: true });
  const kernels = {};
  for (const family of builtInFamilies) {
    const problems = keys.map(({ problem }) => problem).filter(({ op }) => op === family.name);
    for (const variant of family.variants) {
      const name = `${family.name}.${variant.name}`;
      const samples = sampleKernels(family, variant, problems);
      if (samples.length === 0) throw new Error(`add a problem that ${name} serves to keys.json`);
      kernels[name] = samples.map(({ sample }) => sample);
      write(`sources/${name}.txt`, samples[0].source);
    }
  }
  writeLists("kernels.json", kernels);
}
