// The command's package carries the built page, for `kernelpick serve`.
import { cpSync, rmSync } from "node:fs";

const target = new URL("../dist/page", import.meta.url);
rmSync(target, { recursive: true, force: true });
cpSync(new URL("../../web/dist/page", import.meta.url), target, { recursive: true });
