import { spawn } from "node:child_process";

/** Spins until it is killed, or its parent is gone. */
const spinning = "const { ppid } = process; while (process.ppid === ppid);";

/** Does some work while so many other processes each keep a core busy. */
export async function besideBusyProcesses<Result>(
  count: number,
  work: () => Promise<Result>,
): Promise<Result> {
  const children = Array.from({ length: count }, () =>
    spawn(process.execPath, ["-e", spinning], { stdio: "ignore" }),
  );
  try {
    return await work();
  } finally {
    for (const child of children) child.kill();
  }
}
