import { once } from "node:events";
import { Command } from "commander";
import { repeated } from "../arguments.js";
import { backendOption, type DeviceFlags, devicesOption, openRunners } from "../open-runner.js";
import { note } from "../output.js";
import { importOwnKernels } from "../own-kernels.js";
import { connect } from "../queue/connection.js";
import { serveQueue } from "../queue/serve-queue.js";

interface Flags extends Omit<DeviceFlags, "cache"> {
  readonly queue: string;
  readonly kernels?: readonly string[];
}

const examples = `
Whoever can write to the queue can run kernels on this machine, so give Redis a password, in the URL
or in KERNELPICK_REDIS_PASSWORD. Ctrl-C stops the worker once its jobs are done.

Examples:
  kernelpick worker --queue redis://host:6379 --devices all
  kernelpick worker --queue rediss://host:6380 --kernels softmax.tune.mjs`;

export const command: Command = new Command("worker")
  .description("Run the trials that tune --queue submits, on this machine's device.")
  .requiredOption("--queue <url>", "the Redis server, as redis://host:port or rediss:// for TLS")
  .addOption(backendOption)
  .addOption(devicesOption)
  .option("--kernels <file>", "a module with a kernel of your own to offer (repeatable)", repeated)
  .addHelpText("after", examples)
  .action(async (flags: Flags): Promise<void> => {
    const own = await importOwnKernels(flags.kernels ?? []);
    const redis = await connect(flags.queue);
    const runners = await openRunners(flags, own).catch((error: unknown) => {
      redis.disconnect();
      throw error;
    });
    try {
      const stops = await Promise.all(runners.map((runner) => serveQueue(redis, runner, own)));
      note("Waiting for jobs.");
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      await Promise.all(stops.map((stop) => stop()));
    } finally {
      for (const runner of runners) runner.close();
      redis.disconnect();
    }
  });
