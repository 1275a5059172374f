// Code that names an operation must be edited for the next one. It should read a schema instead.
import ts from "typescript";

/** Where any operation may be named. */
const exempt = [
  // Registries, which list the operations.
  "packages/autotune/src/runner/peer.ts",
  // Readers of foreign formats, which say what each foreign name means to us.
  "packages/lowering/",
  "packages/selector/src/tensile/",
  "packages/shape-inference/",
  "packages/workloads/src/hugging-face/",
  "packages/workloads/src/logs/",
  "packages/workloads/src/onnx/",
];

/** `operations/grid-sample.ts`, `operations/gemm/…` and `operations/gemm-layout.ts` are own files. */
function isOwnFile(path, name) {
  const stem = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return new RegExp(`/operations/${stem}[-./]`).test(path);
}

function wordsOf(node) {
  if (ts.isStringLiteralLike(node)) return [node.text];
  return ts.isRegularExpressionLiteral(node) ? node.text.split(/\W+/) : [];
}

/** A message for each literal in a source file that names an operation which is not its own. */
export function strayNames(path, source, schemas) {
  if (exempt.some((prefix) => path.startsWith(prefix))) return [];
  // A field may be called what another operation is, as a convolution's `pad` is.
  const own = schemas
    .filter(({ op }) => isOwnFile(path, op))
    .flatMap(({ op, names }) => [op, ...names]);
  const foreign = schemas.map(({ op }) => op).filter((op) => !own.includes(op));
  const file = ts.createSourceFile(path, source, ts.ScriptTarget.Latest);
  const messages = [];
  function visit(node) {
    // Its literals are only parts of other names.
    if (ts.isTemplateLiteralTypeNode(node)) return;
    for (const name of wordsOf(node).filter((word) => foreign.includes(word))) {
      const { line } = file.getLineAndCharacterOfPosition(node.getStart(file));
      messages.push(`${path}:${line + 1}: names the operation "${name}"`);
    }
    ts.forEachChild(node, visit);
  }
  visit(file);
  return messages;
}
