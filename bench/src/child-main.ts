/** The other side of `inChild`. */
import { once } from "node:events";

process.on("disconnect", () => process.exit(1));
const [given] = (await once(process, "message")) as [unknown[]];
const { default: task } = (await import(
  new URL(`${process.argv[2]}.child.js`, import.meta.url).href
)) as {
  default(...given: unknown[]): unknown;
};
// Peers keep their devices, and with them the process, alive.
process.send?.([await task(...given)], () => process.exit());
