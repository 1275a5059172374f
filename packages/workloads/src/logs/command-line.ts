/** For the logs that record each call as a shell command which would repeat it. */

const flag = /^--?([a-z_]\w*)(?:=(.*))?$/i;

/** Each argument's values in order. A flag without a value gives "". */
export function parseFlags(
  command: string,
  otherNames: ReadonlyMap<string, string>,
): Map<string, string[]> {
  const flags = new Map<string, string[]>();
  // The shell's comment, pipe or redirection ends the command.
  const [text = ""] = command.replaceAll("\\", " ").split(/[#|;&<>]/, 1);
  const words = text.replace(/["']/g, "").trim().split(/\s+/);
  for (const [index, word] of words.entries()) {
    const [, spelling, attached] = flag.exec(word) ?? [];
    if (spelling === undefined) continue;
    const next = words[index + 1] ?? "";
    const name = otherNames.get(spelling) ?? spelling;
    const values = flags.get(name) ?? [];
    values.push(attached ?? (flag.test(next) ? "" : next));
    flags.set(name, values);
  }
  return flags;
}

export function endsInBackslash(record: readonly string[]): boolean {
  return record.at(-1)?.trimEnd().endsWith("\\") ?? false;
}
