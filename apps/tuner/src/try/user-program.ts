import { spawn } from "node:child_process";
import { mkdtemp, open, readdir, readFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { writeFiles } from "../output.js";
import { UsageError } from "../usage-error.js";
import { statusOf } from "./child.js";
import { probeFiles } from "./probe.embedded.js";

/** What the probe does inside the program, and with which exported package. */
export type Probe =
  { readonly task: "record" | "serve"; readonly package: string } | { readonly task: "time" };

/** What the probe notes whatever its task. The times are in seconds. */
interface Mark {
  readonly python?: string;
  readonly obstacle?: string;
  readonly failure?: string;
  readonly started?: number;
  readonly ended?: number;
}

const markNames: readonly (keyof Mark)[] = ["python", "obstacle", "failure", "started", "ended"];

export interface Run<Note> {
  readonly seconds: number;
  /** From the first call of a module until the last process that called one ended. */
  readonly workSeconds?: number;
  /** An interpreter that imported PyTorch. */
  readonly python?: string;
  /** Why a process could not be served, such as that it has no card. */
  readonly obstacle?: string;
  /** The notes of each process that imported PyTorch. */
  readonly processes: readonly (readonly Note[])[];
}

/** The program failed, and the command ends with its status. */
export class ProgramFailure extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const shownLines = 20;
const startFailures: Readonly<Record<string, string>> = {
  ENOENT: `there is no such program. For variables or a shell's syntax, write: -- sh -c "…"`,
  EACCES: "it is not executable. Name its interpreter first, as in: -- python main.py",
};

/** The files that get the output of the latest run of each side. */
export const logsIn = (folder: string): Record<"before" | "after", string> => ({
  before: join(folder, "before.log"),
  after: join(folder, "after.log"),
});

/** A command that is run several times, each time with the same arguments and input. */
export class UserProgram {
  readonly #input: Buffer[] = [];
  #hasRun = false;

  /** The first run prints to the descriptor `output`, and the later ones to logs in `out`. */
  constructor(
    private readonly words: readonly string[],
    private readonly places: { scratch: string; out: string; output: number },
  ) {}

  /** Throws a {@link ProgramFailure} unless it succeeds. */
  async run<Note extends object>(probe: Probe): Promise<Run<Note>> {
    const notes = await mkdtemp(join(this.places.scratch, "notes-"));
    const env = await this.#probing(probe, notes);
    const log = logsIn(this.places.out)[probe.task === "serve" ? "after" : "before"];
    const isFirst = !this.#hasRun;
    this.#hasRun = true;
    const start = performance.now();
    const status = await (isFirst ? this.#runAloud(env) : this.#runQuietly(env, log)).catch(
      (cause: NodeJS.ErrnoException) => {
        const reason = startFailures[cause.code ?? ""] ?? cause.message;
        throw new UsageError(`cannot run ${this.words[0]}: ${reason}`, { cause });
      },
    );
    const seconds = (performance.now() - start) / 1000;
    if (status === 0) return { seconds, ...(await readNotes<Note>(notes)) };
    const manner = probe.task === "serve" ? " with the tuned kernels" : "";
    const said = isFirst ? [] : (await readFile(log, "utf8")).trimEnd().split("\n");
    const lines = [`the program ended with status ${status}${manner}`, ...said.slice(-shownLines)];
    throw new ProgramFailure(lines.join("\n  "), status);
  }

  async #probing(probe: Probe, notes: string): Promise<NodeJS.ProcessEnv> {
    const setting = "package" in probe ? { ...probe, package: resolve(probe.package) } : probe;
    const folder = join(this.places.scratch, "probe");
    await writeFiles(folder, probeFiles);
    return {
      // The usual check starts CUDA, after which a program could no longer fork its workers.
      PYTORCH_NVML_BASED_CUDA_CHECK: "1",
      ...process.env,
      PYTHONPATH: [folder, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
      KERNELPICK_TRY: JSON.stringify({ ...setting, notes }),
    };
  }

  /** A pipe can be read only once, so what comes through it is kept for the later runs. */
  async #runAloud(env: NodeJS.ProcessEnv): Promise<number> {
    const [file = "", ...words] = this.words;
    const input = process.stdin.isTTY ? "inherit" : "pipe";
    const child = spawn(file, words, { env, stdio: [input, this.places.output, "inherit"] });
    if (!child.stdin) return statusOf(child);
    process.stdin.on("data", (chunk: Buffer) => this.#input.push(chunk));
    // The program need not read its input.
    process.stdin.pipe(child.stdin.on("error", () => undefined));
    return statusOf(child).finally(() => process.stdin.destroy());
  }

  async #runQuietly(env: NodeJS.ProcessEnv, path: string): Promise<number> {
    const [file = "", ...words] = this.words;
    const log = await open(path, "w");
    const child = spawn(file, words, { env, stdio: ["pipe", log.fd, log.fd] });
    child.stdin?.on("error", () => undefined).end(Buffer.concat(this.#input));
    return statusOf(child).finally(() => log.close());
  }
}

async function readNotes<Note extends object>(folder: string): Promise<Omit<Run<Note>, "seconds">> {
  const texts = await Promise.all(
    (await readdir(folder)).map((name) => readFile(join(folder, name), "utf8")),
  );
  // A process that was killed may have left its last line unfinished.
  const processes = texts.map((text) =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line): Note | Mark => JSON.parse(line)),
  );
  const isMark = (note: Note | Mark): note is Mark => markNames.some((name) => name in note);
  const marks: Mark[] = processes.flat().filter(isMark);
  const { python, obstacle, failure }: Mark = Object.assign({}, ...marks);
  if (failure) throw new Error(`cannot follow PyTorch's calls: ${failure}`);
  const span =
    Math.max(...marks.flatMap(({ ended }) => ended ?? [])) -
    Math.min(...marks.flatMap(({ started }) => started ?? []));
  return {
    workSeconds: span > 0 ? span : undefined,
    python,
    obstacle,
    processes: processes.map((notes) => notes.filter((note): note is Note => !isMark(note))),
  };
}
