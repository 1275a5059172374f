import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";

/** Compiles one language where there may be no device to run it. */
export interface OfflineCompiler {
  /** What a kernel's constraints see as `device`. */
  readonly info: DeviceInfo;
  compile(source: string): Promise<unknown>;
  dispose(): void;
}

export async function openCompilers(
  language: Language,
  architectures: readonly string[],
): Promise<OfflineCompiler[]> {
  switch (language) {
    case "cuda": {
      const { nominalCard, openCudaCompiler } = await import("@kernelpick/gpu-backend/cuda");
      const { compile } = openCudaCompiler();
      return architectures.map((architecture) => ({
        info: nominalCard(architecture),
        compile: (source) => compile(source, architecture),
        dispose: () => undefined,
      }));
    }
    case "wgsl":
      return [await (await import("@kernelpick/gpu-backend/dawn")).openWgslValidator()];
    case "wat":
      return [await (await import("@kernelpick/gpu-backend/wasm")).openWasmDevice()];
  }
}
