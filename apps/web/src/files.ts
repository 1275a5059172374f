/** The files on disk that the page's copies were made from. */
const originals = new WeakMap<File, File>();

/** A browser refuses to read a chosen file once it has been saved again, so the page keeps a copy. */
export async function copyOf(file: File): Promise<File> {
  try {
    const copy = new File([await new Response(file.stream()).blob()], file.name);
    originals.set(copy, file);
    return copy;
  } catch (cause) {
    throw new Error(`${file.name} cannot be read. If it is a folder, give the files in it.`, {
      cause,
    });
  }
}

/** The copies whose originals have since been changed, moved or deleted. */
export async function outdatedAmong(copies: readonly File[]): Promise<File[]> {
  const outdated: File[] = [];
  for (const copy of copies) {
    const firstByte = originals.get(copy)?.slice(0, 1);
    await firstByte?.arrayBuffer().catch(() => outdated.push(copy));
  }
  return outdated;
}

/** Adds a file under the first free name, such as `shapes (2).csv`. */
export function withNumbered(files: readonly File[], file: File): File[] {
  for (let number = 2; ; number++) {
    const name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
    if (!files.some((other) => other.name === name)) return [...files, new File([file], name)];
  }
}
