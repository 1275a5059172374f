/** PyTorch, in a process of its own. `bench/python/operations.py` says how it solves each problem. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { openCudaCompiler } from "@kernelpick/gpu-backend/cuda";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { type Contender, type Peer, type Race, readInput, verifyOutputs } from "../kernels/peer.js";
import { withScratchFolder } from "../paths.js";
import { type PythonProcess, startPython } from "./python-process.js";

/** One of PyTorch's ways, with the file that holds each of its outputs. */
interface Loaded {
  readonly name: string;
  readonly outputs: Readonly<Record<string, string>>;
}

/**
 * Above what the type's rounding costs, and far below any wrong layout or mask. In f32 it is also
 * below TF32's error, so a peer cannot gain by a precision that we are denied.
 */
function allowedErrorOf({ problem }: Race): number {
  return problem.type === "f32" ? 1e-4 : 1e-2;
}

/** The kernel that runs between our calls, compiled for PyTorch to launch between its own. */
async function foreignKernelFor(device: DeviceInfo, folder: string): Promise<object | null> {
  const kernel = traitsOf(device).foreignKernel;
  if (!kernel) return null;
  const cubin = join(folder, "foreign.cubin");
  await writeFile(cubin, await openCudaCompiler().compile(kernel.source, device.architecture));
  return { ...kernel, cubin };
}

function enter(python: PythonProcess, race: Race): Promise<Contender[]> {
  return withScratchFolder(async (folder) => {
    const { device, problem, operands, cache, between, sampleMicros } = race;
    if (device.info.backend === "webgpu") throw new Error("PyTorch does not run on WebGPU");
    for (const { name } of operands.filter(({ access }) => access !== "write")) {
      await writeFile(join(folder, name), new Uint8Array(await readInput(race, name)));
    }
    const ways = await python.ask<Loaded[]>("load", {
      ...{ problem, operands, folder },
      foreign: between ? await foreignKernelFor(device.info, folder) : null,
      device: device.info.backend === "cuda" ? "cuda" : "cpu",
      cache_bytes: cache === "cold" ? device.info.cacheBytes : 0,
      sample_micros: sampleMicros,
    });

    const contenders: Contender[] = [];
    for (const [way, { name, outputs: files }] of ways.entries()) {
      const outputs: Record<string, Uint8Array> = {};
      for (const [operand, file] of Object.entries(files)) outputs[operand] = await readFile(file);
      const relativeError = await verifyOutputs(race, name, outputs, allowedErrorOf(race));
      contenders.push({ name, relativeError, sample: () => python.ask("sample", { way }) });
    }
    return contenders;
  });
}

export const pytorch: Peer = {
  async open() {
    const python = await startPython("python/kernel_peer.py");
    return { enter: (race) => enter(python, race), close: python.close };
  },
};
