/** Where CUDA's libraries and headers lie: with the system, in a toolkit, or where conda or pip put them. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { LibraryHandle } from "koffi";
import { DeviceError } from "../device-error.js";
import { loadNative } from "./native.js";

const target = `targets/${process.arch === "arm64" ? "sbsa" : "x86_64"}-linux`;

/** Each folder with a `lib` or an `include` of CUDA's. Python is asked only if the rest will not do. */
function* installations(): Generator<string> {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX } = process.env;
  for (const root of [CUDA_HOME, CUDA_PATH, CONDA_PREFIX, "/usr/local/cuda"]) {
    if (root) yield* [root, join(root, target)];
  }
  yield* pipPackages();
}

let foundByPip: string[] | undefined;

/** pip puts CUDA 13 in `nvidia/cu13`, and each library of CUDA 12 in a folder of its own beside that. */
function pipPackages(): string[] {
  const script = "import os, sys; print(os.pathsep.join(filter(None, sys.path)), end='')";
  foundByPip ??= (spawnSync("python3", ["-c", script], { encoding: "utf8" }).stdout ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "nvidia"))
    .filter((folder) => isAbsolute(folder) && existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  return foundByPip;
}

/** The names for the system's loader to look for, and then every installed file of those names. */
export function* libraryPaths(files: readonly string[]): Generator<string> {
  yield* files;
  for (const root of installations()) {
    const paths = ["lib64", "lib"].flatMap((lib) => files.map((file) => join(root, lib, file)));
    yield* paths.filter((path) => existsSync(path));
  }
}

/** Loads the first of the files that is to be found. */
export function loadLibrary(title: string, files: readonly string[]): LibraryHandle {
  for (const path of libraryPaths(files)) {
    const library = loadNative(path);
    if (library) return library;
  }
  throw new DeviceError("unavailable", `cannot load ${title} (${files.join(" or ")})`);
}

/** The folders of the toolkit's headers. Those installed along with a library come first. */
export function toolkitIncludes(library: string): string[] {
  const own = dirname(dirname(library));
  const near = isAbsolute(library) ? [own, join(own, target), join(own, "../cuda_runtime")] : [];
  const folder = [...near, ...installations(), "/usr"]
    .map((root) => join(root, "include"))
    .find((include) => existsSync(join(include, "cuda_fp16.h")));
  // CUDA 13 moved CUB, Thrust and libcu++ into a folder of their own.
  return folder ? [folder, join(folder, "cccl")] : [];
}
