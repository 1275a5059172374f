/** Packs suites for a bare, offline x86-64 Linux host, and runs them there. */
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { benchPath, withScratchFolder } from "../paths.js";
import { joinNeeds, type Settings, type Suite } from "../suite.js";
import { peerLayer, runtimeLayer, writeHarnessLayer } from "./layers.js";

const mostMebibytes = 64;

/** The command line that asks for the same run. */
export function wordsFor(suites: readonly Suite[], settings: Settings): string[] {
  const { budgetSeconds: budget, ...others } = settings;
  const flags = Object.entries({ budget, ...others }).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? `--${name}` : `--no-${name}`;
    return value === undefined ? [] : `--${name}=${value}`;
  });
  return [...suites.map(({ name }) => name), ...flags];
}

/** Writes a folder whose script `run` needs only bash, tar, xz and the card's driver. */
export async function pack(
  suites: readonly Suite[],
  settings: Settings,
  folder: string,
): Promise<void> {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new Error("a pack holds this machine's Node, so it must be made on x86-64 Linux");
  }
  mkdirSync(folder, { recursive: true });
  const earlier = readdirSync(folder);
  const foreign = earlier.find((file) => !/^(run|arguments|layer-\w+\.tar\.xz)$/.test(file));
  if (foreign) throw new Error(`${folder} holds ${foreign}, which is no part of a pack`);

  const { data, packages } = joinNeeds(suites.map(({ needs }) => needs));
  const layers = { peers: await peerLayer(packages), runtime: await runtimeLayer() };
  for (const file of earlier) rmSync(join(folder, file));
  for (const [name, layer] of Object.entries(layers))
    copyFileSync(layer, join(folder, `layer-${name}.tar.xz`));
  await writeHarnessLayer(join(folder, "layer-harness.tar.xz"), data);
  writeFileSync(join(folder, "arguments"), `${wordsFor(suites, settings).join("\n")}\n`);
  copyFileSync(benchPath("src/pack/run.sh"), join(folder, "run"));

  const mebibytes =
    readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0) / 2 ** 20;
  console.log(`Packed ${mebibytes.toFixed(1)} MiB into ${folder}`);
  if (mebibytes > mostMebibytes)
    throw new Error(`that is over ${mostMebibytes} MiB; pack fewer suites`);
}

/** On the host, standard input brings the pack and standard output takes the results back. */
const onHost = `folder=$(mktemp -d) && cd "$folder" && tar -xf - && mkdir results || exit
  ./run --out results >&2; status=$?
  tar -C results -cf - .; cd / && rm -r "$folder"; exit $status`;

/** `shell` runs its last argument as a script on the host, as `ssh HOST` does. False if anything failed. */
export function runOnHost(
  suites: readonly Suite[],
  settings: Settings,
  shell: string,
  out: string,
): Promise<boolean> {
  return withScratchFolder(async (folder) => {
    await pack(suites, settings, folder);
    mkdirSync(out, { recursive: true });
    const pipeline = `tar -C "$1" -cf - . | ${shell} "$2" | tar -C "$3" -xf -`;
    const words = ["-o", "pipefail", "-c", pipeline, "bash", folder, onHost, out];
    return spawnSync("bash", words, { stdio: "inherit" }).status === 0;
  });
}
