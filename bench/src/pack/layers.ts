/** The archives of a pack. Unpacked into one folder, they lie as in the checkout. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import { benchPath, dataPath, withScratchFolder } from "../paths.js";
import { dependenciesOf, filesOfPackages, findPackage } from "./packages.js";

const root = benchPath("..");
const cacheFolder = join(root, ".cache/bench-pack");

/** Debian's. NVIDIA's Vulkan driver comes with the card, but does not load without GL's loaders. */
const loaders = [
  "libvulkan1",
  "libegl1",
  "libglvnd0",
  "libopengl0",
  "libgl1",
  "libglx0",
  "libgles2",
];

/** Archives what `stage` puts into an empty folder, and then some files of the checkout. */
function archive(
  path: string,
  stage: (folder: string) => void,
  files: readonly string[] = [],
): Promise<void> {
  return withScratchFolder(async (folder) => {
    stage(folder);
    const compressor = "xz --threads=0 --x86 --lzma2=preset=3";
    const listed = ["-C", root, "--files-from=-"];
    execFileSync(
      "tar",
      ["-cf", path, "-I", compressor, "-C", folder, ".", ...(files.length > 0 ? listed : [])],
      {
        input: files.map((file) => relative(root, file)).join("\n"),
      },
    );
  });
}

/** Compressing takes a minute, so a layer is kept until one of its files changes in name or size. */
async function cached(
  files: readonly string[],
  stage: (folder: string) => void = () => undefined,
): Promise<string> {
  const contents = [process.version, ...files.map((file) => `${file} ${lstatSync(file).size}`)];
  const path = join(
    cacheFolder,
    `${createHash("sha256").update(contents.join()).digest("hex")}.tar.xz`,
  );
  if (existsSync(path)) return path;
  mkdirSync(cacheFolder, { recursive: true });
  await archive(`${path}.partial`, stage, files);
  renameSync(`${path}.partial`, path);
  return path;
}

function stageNodeAndLoaders(folder: string): void {
  cpSync(process.execPath, join(folder, "bin/node"));
  const downloads = join(folder, "loaders");
  mkdirSync(downloads);
  execFileSync("apt-get", ["download", "-qq", ...loaders], { cwd: downloads, stdio: "pipe" });
  for (const file of readdirSync(downloads))
    execFileSync("dpkg", ["-x", file, "."], { cwd: downloads });
}

/** Node, the Vulkan loaders and the command's dependencies. */
export function runtimeLayer(): Promise<string> {
  const found = dependenciesOf(root).flatMap((name) => findPackage(name, root) ?? []);
  return cached(filesOfPackages(found), stageNodeAndLoaders);
}

/** Some peers, which share many of their dependencies. */
export function peerLayer(names: readonly string[]): Promise<string> {
  const found = names.map((name) => {
    const place = findPackage(name, benchPath());
    if (!place) throw new Error(`${name} is not installed; run npm install in bench`);
    return place;
  });
  return cached(filesOfPackages(found));
}

/** The harness, the stored results and some of the data. */
export function writeHarnessLayer(path: string, data: readonly string[]): Promise<void> {
  const own = ["dist", "python", "results", "package.json"].map((part) => benchPath(part));
  function stageData(folder: string): void {
    for (const part of data)
      cpSync(dataPath(part), join(folder, "data", part), { recursive: true, dereference: true });
  }
  return archive(path, stageData, own);
}
