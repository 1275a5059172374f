// Rewrites the fixtures of test/compatibility from today's source. Run it only at a release.
import { createServer } from "vite";
import { root } from "./workspace.mjs";

const server = await createServer({ root, configFile: "vitest.config.ts", appType: "custom" });
const { record } = await server.ssrLoadModule("/test/compatibility/record.ts");
record();
await server.close();
