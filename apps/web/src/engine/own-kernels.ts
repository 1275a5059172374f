import * as kernels from "@kernelpick/kernels";
import { init, parse } from "es-module-lexer";

const library = "@kernelpick/kernels";

export function isModule({ name }: File): boolean {
  return /\.m?js$/.test(name);
}

/** Imports modules whose default export comes from `defineKernel`. */
export async function importFamilies(
  modules: readonly File[],
  load: typeof importFamily = importFamily,
): Promise<kernels.Family[]> {
  const families: kernels.Family[] = [];
  for (const module of modules) {
    try {
      const family = await load(await module.text());
      if (families.some(({ name }) => name === family.name)) {
        throw new Error(`another module also defines ${family.name}`);
      }
      families.push(family);
    } catch (cause) {
      throw new Error(`${module.name}: ${(cause as Error).message}`, { cause });
    }
  }
  return families;
}

/** A worker has no import maps, so the module's imports are pointed at our copy of the library. */
export async function importFamily(source: string): Promise<kernels.Family> {
  await init();
  Object.assign(globalThis, { [library]: kernels });
  const lent = addressOf(`export const { ${Object.keys(kernels)} } = globalThis["${library}"];`);
  const linked = parse(source)[0].reduceRight((text, found) => {
    if (found.type === "dynamic" || found.type === "import-meta") return text;
    if (found.specifier === library)
      return text.slice(0, found.start) + lent + text.slice(found.end);
    throw new Error(
      `it imports ${found.specifier}, but here a module may import only ${library}; bundle it into one file`,
    );
  }, source);
  const { default: exported } = await import(/* @vite-ignore */ addressOf(linked));
  if (typeof exported !== "object") throw new Error("expected `export default defineKernel({…})`");
  return kernels.defineKernel(exported as kernels.Family);
}

function addressOf(source: string): string {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}
