// A slip of the hand in `--out` must not cost an input, or anything that took time to measure.
import { createReadStream, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { UsageError } from "./usage-error.js";

const signatures = {
  database: /^SQLite format 3\0/,
  selector: /"format":\s*"kernelpick-selector"/,
  "file of trials": /"format":\s*"kernelpick-trial"/,
};

type Kind = keyof typeof signatures;

/** Which of our own kinds of file a path holds, if any. */
export async function kindOf(path: string): Promise<Kind | undefined> {
  // A pipe can be read only once.
  if (identityOf(path) === undefined) return undefined;
  const head = await text(createReadStream(path, { end: 255 })).catch(() => "");
  return (Object.keys(signatures) as Kind[]).find((kind) => signatures[kind].test(head));
}

/** The same for every link to a plain file. */
function identityOf(path: string): string | undefined {
  try {
    const status = statSync(path, { bigint: true });
    return status.isFile() ? `${status.dev}:${status.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/** `writes` is the kind that the command makes, and so may replace. */
export async function refuseToOverwrite(
  output: string,
  inputs: readonly (string | undefined)[],
  writes?: Kind,
): Promise<void> {
  const identity = identityOf(output);
  if (identity === undefined) return;
  if (inputs.some((input) => input !== undefined && identityOf(input) === identity))
    throw new UsageError(`--out ${output} would replace the input`);
  const kind = await kindOf(output);
  if (kind !== undefined && kind !== writes)
    throw new UsageError(`--out ${output} is a ${kind}, which this would destroy`);
}
