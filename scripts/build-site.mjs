// The reference and the guides, with the page that tunes in a browser beside them.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workspace.mjs";

execFileSync("typedoc", { cwd: root, stdio: "inherit" });
cpSync(join(root, "apps/tuner/dist/page"), join(root, "site/tune"), { recursive: true });
