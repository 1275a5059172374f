// Fails if a source file names an operation that is not its own. The packages must be built.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { builtInSchemas } from "../packages/problem-key/dist/index.js";
import { strayNames } from "./operation-names.mjs";
import { root, workspace } from "./workspace.mjs";

const { schemas } = builtInSchemas;
const messages = workspace.flatMap(({ folder }) =>
  readdirSync(join(root, folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => `${folder}/src/${file.replaceAll("\\", "/")}`)
    .flatMap((path) => strayNames(path, readFileSync(join(root, path), "utf8"), schemas)),
);
if (messages.length > 0) {
  console.error(
    [...messages, "Read the schema, or move the code to the operation's files."].join("\n"),
  );
  process.exitCode = 1;
}
