import { existsSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/command.js";

// Windows makes the first part of \\server\share the URL's host. Here //tmp/x is the same as /tmp/x.
vi.mock("node:url", async (original) => ({
  ...(await original()),
  pathToFileURL: (path: string) => new URL(`file:/${path}`),
}));

test.skipIf(process.platform === "win32")(
  "a store opens on a path whose URL has a host",
  async () => {
    const path = join(scratchFolder(), "store.db");
    const store = await openSqliteStore(path);
    expect(await store.find()).toEqual([]);
    await store.close();
    expect(existsSync(path)).toBe(true);
  },
);
