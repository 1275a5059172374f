import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { reading } from "./document.js";
import type { Field } from "./field.js";
import { limits } from "./limits.js";

/** The YAML files in a folder and below it, by name. Links to folders are not followed. */
export function yamlFilesIn(root: string): string[] {
  return reading(root, () => {
    const folders = [root];
    const files: string[] = [];
    let entries = 0;
    for (const folder of folders) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        entries += 1;
        if (entries > limits.folderEntries) {
          throw new Error(`it holds over ${limits.folderEntries} files and folders`);
        }
        if (entry.name.startsWith(".")) continue;
        if (entry.isDirectory()) folders.push(join(folder, entry.name));
        else if (/\.ya?ml(\.gz)?$/i.test(entry.name)) files.push(join(folder, entry.name));
      }
    }
    if (files.reduce((sum, file) => sum + statSync(file).size, 0) > limits.folderBytes) {
      throw new Error(`it holds over ${limits.folderBytes >> 30} GiB of YAML; name a part of it`);
    }
    return files.sort();
  });
}

/** The file that a placeholder stands for, which has its library's folder and extension. */
export function placeholderPath(stem: Field, library: string): string {
  if (!/^[^/\\\0]+$/.test(stem.text())) stem.expect("the name of a file beside the library");
  const extension = /\.[^.]+(\.gz)?$/i.exec(basename(library))?.[0] ?? "";
  return join(dirname(library), stem.text() + extension);
}

/** Refuses a link that leads out of a library's folder. */
export function requireBeside(path: string, library: string): void {
  reading(path, () => {
    const folders = [realpathSync(dirname(library)), dirname(realpathSync(library))];
    if (!folders.includes(dirname(realpathSync(path)))) {
      throw new Error("a placeholder must not lead out of its library's folder");
    }
  });
}
