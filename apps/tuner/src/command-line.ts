/** A command to suggest, quoted so that it can be pasted into the user's shell. */
export function commandLine(...words: readonly string[]): string {
  return ["kernelpick", ...words.map(quoted)].join(" ");
}

function quoted(word: string): string {
  // cmd.exe splits at commas and equals signs, and no Windows path holds a double quote.
  if (process.platform === "win32") return /^[\w./\\:-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:=,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
