import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../test/command.js";

/** For `skipIf`. Never true in CI, where an absent server has to fail. */
export const lacksRedis =
  Boolean(spawnSync("redis-server", ["--version"]).error) && !process.env.CI;

/** A port on loopback that nothing listens on. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a program, and waits for a line of its output. It is killed when the test ends. */
export async function startUntil(line: string, stream: "stdout" | "stderr", words: string[]) {
  const child = spawn(words[0] ?? "", words.slice(1));
  onTestFinished(() => void child.kill("SIGKILL"));
  const said: string[] = [];
  await new Promise((resolve, reject) => {
    createInterface(child[stream]).on(
      "line",
      (text) => said.push(text) && text.includes(line) && resolve(text),
    );
    child.on("close", () => reject(new Error(said.join("\n"))));
  });
  const kill = async () => void (await Promise.all([once(child, "exit"), child.kill("SIGKILL")]));
  return { child, kill };
}

/** A real server on loopback, with its append-only file on. */
export async function startRedis(settingsFor = (port: number) => ["--port", `${port}`]) {
  const port = await freePort();
  const words = [
    "redis-server",
    "--bind",
    "127.0.0.1",
    "--dir",
    scratchFolder(),
    "--appendonly",
    "yes",
  ];
  const start = () =>
    startUntil("Ready to accept connections", "stdout", [...words, ...settingsFor(port)]);
  let server = await start();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    kill: () => server.kill(),
    freeze: () => server.child.kill("SIGSTOP"),
    async restart() {
      await server.kill();
      server = await start();
    },
  };
}
