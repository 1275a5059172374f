import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root =
  process.env.KERNELPICK_DATA ?? fileURLToPath(new URL("../../shared/data", import.meta.url));

/** The path of third-party data, which is kept outside the repository. */
export const dataPath = (...parts: string[]) => join(root, ...parts);

/** For `skipIf`. Never true in CI, where absent data has to fail. */
export const lacksData = !existsSync(root) && !process.env.CI;
