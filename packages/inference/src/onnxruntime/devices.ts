import type { Device } from "@kernelpick/gpu-backend";
import { requestGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { importInNode, isNode } from "../in-node.js";
import type { Ort, Provider } from "./types.js";

type Opener = (ort: Ort) => Promise<GPUDevice | Device>;

const openers: ReadonlyMap<string, Opener> = new Map<string, Opener>([
  ["wasm", openWasm],
  ["cpu", openWasm],
  ["webgpu", openWebGpu],
  ["cuda", openCuda],
]);

/** Sessions share a device, so that one's outputs can be another's inputs. */
const opened = new Map<Opener, Promise<GPUDevice | Device>>();

/** The device of the first execution provider that is available, as onnxruntime would choose. */
export async function deviceFor(
  ort: Ort,
  providers: readonly Provider[] = [],
): Promise<GPUDevice | Device> {
  const reasons: string[] = [];
  for (const provider of providers.length > 0 ? providers : ["wasm"]) {
    const { name, device } = typeof provider === "string" ? { name: provider } : provider;
    try {
      return device ?? (await open(ort, name));
    } catch (error) {
      reasons.push(`${name}: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw new Error(`no execution provider is available (${reasons.join("; ")})`);
}

async function open(ort: Ort, name: string): Promise<GPUDevice | Device> {
  const opener = openers.get(name);
  if (!opener) throw new Error("kernelpick has no such device");
  const device = opened.get(opener) ?? opener(ort);
  opened.set(opener, device);
  return device;
}

async function openWasm({ env }: Ort): Promise<Device> {
  const { openWasmDevice } = await import("@kernelpick/gpu-backend/wasm");
  return openWasmDevice({ threads: env.wasm?.numThreads || "auto" });
}

async function openCuda(): Promise<Device> {
  type Module = typeof import("@kernelpick/gpu-backend/cuda");
  return (await importInNode<Module>("@kernelpick/gpu-backend/cuda")).openCudaDevice();
}

/** A program makes its own buffers on `env.webgpu.device`, so that is the one to use. */
async function openWebGpu({ env: { webgpu = {} } }: Ort): Promise<GPUDevice> {
  const device = (await webgpu.device) ?? (await requestGpuDevice(await findGpu(), {}));
  webgpu.device ??= device;
  void device.lost.then(() => {
    opened.delete(openWebGpu);
    if (webgpu.device === device) delete webgpu.device;
  });
  return device;
}

async function findGpu(): Promise<GPU> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!isNode) throw new Error("this browser has no WebGPU");
  type Module = typeof import("@kernelpick/gpu-backend/dawn");
  return (await importInNode<Module>("@kernelpick/gpu-backend/dawn")).loadDawn();
}
