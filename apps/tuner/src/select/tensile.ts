import { formatProblem, parseFields } from "@kernelpick/problem-key";
import type { CallSettings, TensileLibrary } from "@kernelpick/selector/tensile";
import { byPriority, openTensile, parseSettings } from "@kernelpick/selector/tensile";
import type { WorkloadEntry } from "@kernelpick/workloads";
import { note, printJson, warn } from "../output.js";
import { readProblemsInOrder } from "../read-workloads.js";
import type { Flags } from "./options.js";
import { printAnswers, printExplanations, printPriorities } from "./print-tensile.js";
import { type Answer, priorityRecord, selectionRecord } from "./tensile-records.js";

function settingsOf({ call = [], metric }: Flags): Partial<CallSettings> {
  const fields = call.map((text) => parseFields(text));
  return parseSettings(Object.assign({}, ...fields, metric === undefined ? {} : { metric }));
}

/** A log says more about a call than a problem can hold, and its reader notes the rest. */
function loggedSettings({ note: omitted = "" }: WorkloadEntry): Partial<CallSettings> {
  return {
    ...(omitted.includes("f16 sums") && { highPrecision: false }),
    ...(omitted.includes("a batch of pointers") && { stridedBatched: false }),
    ...(omitted.includes("a gradient epilogue") && { gradient: true }),
  };
}

/** An answer for each call. Repeats share theirs, which counts them all. */
function ask(library: TensileLibrary, calls: readonly WorkloadEntry[], flags: Flags): Answer[] {
  const given = settingsOf(flags);
  const known = new Map<string, Answer>();
  return calls.map((call) => {
    const { problem } = call;
    const key = formatProblem(problem);
    const logged = loggedSettings(call);
    const identity = key + JSON.stringify(logged);
    const settings = { ...logged, ...given };
    const answer = known.get(identity) ?? {
      ...library.select(problem, { settings, top: flags.top, explain: flags.explain }),
      ...(flags.all && { all: library.selectAll(problem, settings) }),
      ...(Object.keys(logged).length > 0 && { note: call.note }),
      key,
      problem,
      count: 0,
    };
    answer.count += call.count;
    known.set(identity, answer);
    return answer;
  });
}

/** `select` for AMD's files. Each word is a problem's text or a file of problems. */
export async function selectFromTensile(
  path: string,
  words: readonly string[],
  flags: Flags,
): Promise<void> {
  const calls: WorkloadEntry[][] = [];
  for (const word of words) calls.push(await readProblemsInOrder(word, flags));
  const library = openTensile(path, { device: flags.device, distance: flags.distance, warn });
  const answers = ask(library, calls.flat(), flags);
  const distinct = [...new Set(answers)];
  const priorities = flags.problems === undefined ? undefined : byPriority(distinct);

  if (library.serves && distinct.some(({ kernel }) => !kernel)) {
    note(`this file is for GEMMs with ${library.serves}`);
  }
  if (flags.json) {
    const selections = answers.map(selectionRecord);
    printJson({ device: library.device, selections, priorities: priorities?.map(priorityRecord) });
    return;
  }
  note(`answering for ${library.device}`);
  if (flags.explain) printExplanations(distinct);
  if (flags.explain && priorities) process.stdout.write("\n");
  if (priorities) printPriorities(priorities);
  else if (!flags.explain) printAnswers(answers);
}
