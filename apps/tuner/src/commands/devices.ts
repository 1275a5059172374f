import { listDevices } from "@kernelpick/autotune/node";
import { Command } from "commander";
import { printJson, printTable } from "../output.js";

export const command: Command = new Command("devices")
  .description("List the back ends and their devices, and say why one is unavailable.")
  .option("--json", "print one JSON document")
  .action(async ({ json }: { json?: boolean }): Promise<void> => {
    const list = await listDevices();
    if (json) return printJson(list);
    const available = list.devices.map(({ backend, name, architecture, driver, software }) => [
      backend,
      name,
      [software && "imitated on the CPU", architecture, driver].filter(Boolean).join(", "),
    ]);
    const absent = list.unavailable.map(({ backend, reason }) => [backend, "unavailable", reason]);
    printTable(["back end", "device", "notes"], [...available, ...absent]);
  });
