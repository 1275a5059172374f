// The manual and the reference, with the page that tunes in a browser beside them.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Application } from "typedoc";
import { root } from "../workspace.mjs";
import { arrange } from "./arrange.mjs";
import { undocumented } from "./undocumented.mjs";

const app = await Application.bootstrapWithPlugins({ options: join(root, "typedoc.json") });
arrange(app);
const project = await app.convert();
if (!project) process.exit(1);
app.validate(project);
for (const fault of undocumented(project)) app.logger.warn(fault);
await app.generateOutputs(project);
cpSync(join(root, "apps/tuner/dist/page"), join(root, "site/tune"), { recursive: true });
if (app.logger.hasErrors() || app.logger.hasWarnings()) process.exitCode = 1;
