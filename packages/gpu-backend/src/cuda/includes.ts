/** A source's compiler options and headers. They are part of its text, by which all caches know it. */
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const optionsLine = /^\/\/ NVRTC: (\[.*\])\n/;
const includeLine = /^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)/gm;

export function optionsOf(source: string): string[] {
  return JSON.parse(optionsLine.exec(source)?.[1] ?? "[]");
}

export function hasIncludes(source: string): boolean {
  return source.search(includeLine) >= 0;
}

/** Every header in the `-I` folders that the source may reach, with its text. */
function ownHeaders(source: string, options: readonly string[]): Map<string, string> {
  const folders = options.flatMap((option) => (option.startsWith("-I") ? option.slice(2) : []));
  const headers = new Map<string, string>();
  function visit(text: string, folder?: string): void {
    for (const [, opening, name = ""] of text.matchAll(includeLine)) {
      const path = [...(folder && opening === '"' ? [folder] : []), ...folders]
        .map((each) => resolve(each, name))
        .find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
      if (!path || headers.has(path)) continue;
      const header = readFileSync(path, "utf8");
      headers.set(path, header);
      visit(header, dirname(path));
    }
  }
  visit(source);
  return headers;
}

/** A hash of the user's own headers, or "" without any. The toolkit's go by the compiler's version. */
export function digestHeaders(source: string, options: string[] = optionsOf(source)): string {
  const texts = [...ownHeaders(source, options).values()];
  return texts.length > 0 ? createHash("sha256").update(JSON.stringify(texts)).digest("hex") : "";
}

/**
 * The source as it compiles from any working folder: `folder` is searched for headers, and relative
 * `-I` folders start there. It then names a hash of its own headers, and so changes when they do.
 * @internal
 */
export function anchorIncludes(source: string, folder: string): string {
  const options = [...optionsOf(source), "-I."].map((option) =>
    option.startsWith("-I") ? `-I${resolve(folder, option.slice(2))}` : option,
  );
  const digest = digestHeaders(source, options);
  if (!digest) return source;
  const body = source.replace(optionsLine, "");
  return `// NVRTC: ${JSON.stringify(options)}\n// Headers: ${digest}\n#line 1\n${body}`;
}
