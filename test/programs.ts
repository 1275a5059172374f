import { spawnSync } from "node:child_process";

/** For `skipIf`. Never true in CI, where an absent program has to fail. */
export const lacksProgram = (...programs: string[]) =>
  !process.env.CI && programs.some((program) => spawnSync(program, ["--version"]).status !== 0);
