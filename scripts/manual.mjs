// Finds the manual's pages, and the examples in them and in the doc comments.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { published, root } from "./workspace.mjs";

export const read = (path) => readFileSync(join(root, path), "utf8");

function filesIn(folder, ending) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
}

export const pages = [
  "README.md",
  "examples/README.md",
  ...filesIn("docs", ".md"),
  ...published.map(({ folder }) => `${folder}/README.md`),
];

/** The fenced blocks of a text whose language matches a pattern. */
export function blocksOf(markdown, language) {
  const fence = new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms");
  return [...markdown.matchAll(fence)].map(([, code]) => code);
}

/** Each doc comment's `@example`, with the name of what it documents. */
export function referenceExamples() {
  const documented = /\/\*\*\n((?: +\*(?: .*)?\n)+) +\*\/\n.*?(\w+)\??(?:[(<:]| [={])/g;
  return published
    .flatMap(({ folder }) => filesIn(`${folder}/src`, ".ts"))
    .flatMap((path) =>
      [...read(path).matchAll(documented)].flatMap(([, comment, name]) => {
        const [, tagged = ""] = comment.replace(/^ +\* ?/gm, "").split(/^@example/m);
        return blocksOf(tagged, "js").map((code) => ({ name, code }));
      }),
    );
}

/** The lines that an example promises to print, each in a comment `// → line`, and did not. */
export function brokenPromises(code, printed) {
  const promised = [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);
  return promised.filter((line) => !printed.split("\n").includes(line));
}
