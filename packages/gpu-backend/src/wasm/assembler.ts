import loadWabt from "wabt";

/** Turns WebAssembly text into a binary module. It throws on text that does not parse. */
export type Assembler = (source: string) => Uint8Array<ArrayBuffer>;

/** Names the assembler in a device's description. */
export const assemblerName = "wabt 1.0.39";

export async function loadAssembler(): Promise<Assembler> {
  const wabt = await loadWabt();
  return (source) => {
    const module = wabt.parseWat("kernel.wat", source, { relaxed_simd: true, threads: true });
    try {
      return module.toBinary({ write_debug_names: true }).buffer.slice();
    } finally {
      module.destroy();
    }
  };
}
