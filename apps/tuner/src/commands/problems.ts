import { refusalOf } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import {
  type Coverage,
  coverage,
  mergeCases,
  type Skipped,
  type Workload,
  type WorkloadEntry,
} from "@kernelpick/workloads";
import { Command, Option } from "commander";
import { printJson, printTable } from "../output.js";
import { type Assignment, readAssignment } from "../own-kernels.js";
import { type ReadingFlags, workloadOptions } from "../read-workloads.js";

const examples = `
A workload is an ONNX model, a Hugging Face config.json, a CSV or TSV table, a trace of PyTorch's
profiler, a log (of cuBLAS, cuBLASLt, rocBLAS, hipBLASLt, MIOpen, aiter or TunableOp), a problem's
text, a .mjs module with a kernel of your own, or - for standard input. Files may be gzipped.

Examples:
  kernelpick problems calls.log --set type=f16
  kernelpick problems model.onnx --dim batch_size=1 --dim sequence_length=1..512
  kernelpick problems config.json --tokens 1..8192 --tp 2
  kernelpick problems 'gemm:m=4096,n=1..256,k=4096,transA=N|T' fft:n=1000,batch=64`;

export const command: Command = workloadOptions(
  new Command("problems")
    .description("List a workload's distinct problems, and what cannot be tuned.")
    .argument("<workload...>", "files, or problems as text"),
)
  .addOption(
    new Option("--backend <name>", "list a model's calls as this back end makes them").choices([
      "cuda",
      "webgpu",
      "wasm",
    ]),
  )
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (words: string[], options: ReadingFlags & { json?: boolean }): Promise<void> => {
    const assignment = await readAssignment(words, options);
    if (options.json) printJson(toDocument(assignment));
    else printListing(assignment);
  });

function flopsOf(problem: Problem, { workload }: Assignment): number | undefined {
  return workload.schemas.of(problem).flops(problem);
}

function coverageOf(part: Workload, { workload, families }: Assignment): Coverage {
  return coverage(part, (problem) => !refusalOf(problem, families), workload.schemas);
}

/** A model's scenarios, each as a workload of its own. */
function casesOf({ entries }: Workload): [name: string, workload: Workload][] {
  const names = new Set(entries.flatMap((entry) => entry.case ?? []));
  return [...names].map((name) => [
    name,
    { entries: entries.filter((entry) => entry.case === name), ranges: [], skipped: [] },
  ]);
}

function toDocument(assignment: Assignment): object {
  const { workload } = assignment;
  const { flops, share } = coverageOf(workload, assignment);
  return {
    problems: mergeCases(workload).entries.map((entry) => toRecord(entry, assignment)),
    skipped: workload.skipped,
    flops,
    tunableShare: share,
    cases: casesOf(workload).map(([name, part]) => ({
      name,
      flops: coverageOf(part, assignment).flops,
      problems: part.entries.map(({ problem, count }) => ({
        key: workload.schemas.format(problem),
        count,
      })),
    })),
  };
}

function toRecord({ problem, ...entry }: WorkloadEntry, assignment: Assignment): object {
  const reason = refusalOf(problem, assignment.families);
  const summary = {
    key: assignment.workload.schemas.format(problem),
    op: problem.op,
    count: entry.count,
    supported: reason === undefined,
  };
  // The summary comes first, and again last so that no field of a user's own can hide it.
  return {
    ...summary,
    ...problem,
    flops: flopsOf(problem, assignment),
    reason,
    ...entry,
    ...summary,
  };
}

function printListing(assignment: Assignment): void {
  const { workload } = assignment;
  const merged = mergeCases(workload);
  const whole = coverageOf(workload, assignment);
  const cases = casesOf(workload);
  for (const [name, { entries }] of cases) {
    printTable([`Case ${name}`], []);
    printProblems(entries, whole.flops, assignment);
  }
  if (cases.length > 0) printTable(["All cases"], []);
  printProblems(merged.entries, whole.flops, assignment);
  printSkipped(workload.skipped, whole.flops);
  process.stdout.write(`${summaryLine(merged, whole, assignment)}\n`);
}

function printProblems(
  entries: readonly WorkloadEntry[],
  allFlops: number,
  assignment: Assignment,
): void {
  const rows = entries.map(({ problem, count, note, sampled }) => {
    const flops = flopsOf(problem, assignment);
    const refusal = refusalOf(problem, assignment.families);
    const remarks = [refusal && `unsupported: ${refusal}`, note, sampled && "sampled"];
    return [
      rounded(count),
      shareOf(flops && count * flops, allFlops),
      assignment.workload.schemas.format(problem),
      remarks.filter(Boolean).join("; "),
    ];
  });
  printTable([{ right: "calls" }, { right: "flops" }, "problem", ""], rows);
  process.stdout.write("\n");
}

function printSkipped(skipped: readonly Skipped[], allFlops: number): void {
  if (skipped.length === 0) return;
  const rows = skipped.map(({ count = 1, flops, reason, source }) => [
    rounded(count),
    shareOf(flops, allFlops),
    reason,
    source,
  ]);
  printTable([{ right: "calls" }, { right: "flops" }, "skipped", "first at"], rows);
  process.stdout.write("\n");
}

function shareOf(flops: number | undefined, allFlops: number): string {
  return flops === undefined || allFlops === 0 ? "-" : percent(flops / allFlops);
}

function summaryLine({ entries }: Workload, { share }: Coverage, { families }: Assignment): string {
  const supported = entries.filter(({ problem }) => !refusalOf(problem, families)).length;
  const counted = `${supported} of ${entries.length} distinct ${entries.length === 1 ? "problem" : "problems"} can be tuned`;
  return share === null ? `${counted}.` : `${counted}: ${percent(share)} of the flops.`;
}

function rounded(count: number): number {
  return Number.isInteger(count) ? count : Number(count.toFixed(3));
}

/** Only the whole is 100%, and only nothing is 0%. */
function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}
