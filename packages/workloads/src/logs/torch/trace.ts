/** What `export_chrome_trace` writes for PyTorch's profiler. It is streamed, as it can be huge. */
import { JSONParser } from "@streamparser/json";
import { limits } from "../../limits.js";
import type { Reading } from "../../lines.js";
import { isBadInput, WorkloadError } from "../../workload-error.js";
import { addCall, type Call } from "../log-format.js";
import { OperatorCall } from "./operator-call.js";
import { operatorReaders, wrapperReaders } from "./operators.js";

/** One call of an operator that we know, from its start to its end. */
interface Span {
  readonly operator: string;
  readonly event: number;
  readonly thread: string;
  readonly start: number;
  readonly duration: number;
  readonly call: Call;
  isCounted: boolean;
}

const backward = /(conv|softmax|layer_norm|rms_norm|attention).*backward/;

export function isTorchTrace(opening: string): boolean {
  return /^\s*\{/.test(opening) && /"(traceEvents|deviceProperties)"\s*:/.test(opening);
}

function callOf(operator: string, args: Record<string, unknown>): Call | undefined {
  const skip = (reason: string): Call => ({ skipped: `aten::${operator}: ${reason}`, count: 1 });
  if (backward.test(operator)) return skip("no problem describes a backward pass");
  try {
    const read = operatorReaders.get(operator) ?? wrapperReaders.get(operator);
    return read?.(new OperatorCall(args));
  } catch (error) {
    if (isBadInput(error)) return skip(error.message);
    throw error;
  }
}

/** An operator and those that it calls are all in the trace, and only one of them may count. */
function leaveOutRepeats(spans: readonly Span[]): void {
  const open = new Map<string, Span[]>();
  const holds = (outer: Span, inner: Span): boolean =>
    inner.duration < outer.duration && inner.start < outer.start + outer.duration;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.duration - a.duration)) {
    const callers = (open.get(span.thread) ?? []).filter((outer) => holds(outer, span));
    for (const caller of callers.filter(({ isCounted }) => isCounted)) {
      // Under autocast an operator calls itself again, with the types that it really runs in.
      const delegates = wrapperReaders.has(caller.operator) || caller.operator === span.operator;
      (delegates ? caller : span).isCounted = false;
    }
    open.set(span.thread, [...callers, span]);
  }
}

export async function readTorchTrace(
  texts: AsyncIterable<string>,
  { name, sink, warn }: Reading,
): Promise<void> {
  const spans: Span[] = [];
  const recorded = new Set<string>();
  const parser = new JSONParser({ paths: ["$.traceEvents.*"], keepStack: false });
  let event = 0;
  parser.onValue = ({ value }): void => {
    event += 1;
    const { name: title, cat = "cpu_op", pid, tid, ts, dur, args } = Object(value);
    // An operator that works in place ends in an underscore.
    const [, operator] = /^aten::(\w*[^\W_])_?$/.exec(title) ?? [];
    const call = operator && /^(cpu_op|Operator)$/.test(cat) && callOf(operator, Object(args));
    if (!call) return;
    for (const key in args) recorded.add(key);
    const span = { operator, event, thread: `${pid} ${tid}`, call, isCounted: true };
    if (
      spans.push({ ...span, start: Number(ts) || 0, duration: Number(dur) || 0 }) > limits.problems
    )
      throw new WorkloadError(`a trace may hold ${limits.problems} calls; record fewer steps`);
  };
  for await (const text of texts) {
    try {
      parser.write(text);
    } catch (cause) {
      const reason = isBadInput(cause) ? cause.message : `the JSON is damaged after event ${event}`;
      throw new WorkloadError(`${name}: ${reason}`, { cause });
    }
  }
  if (!recorded.has("Input Dims")) {
    throw new WorkloadError(
      `${name} holds no shapes of operators that can be tuned; profile with record_shapes=True, and with ProfilerActivity.CPU among the activities`,
    );
  }
  if (!parser.isEnded) warn(`${name}: the trace is cut short, and was read up to event ${event}`);
  if (!recorded.has("Input Strides"))
    warn(`${name}: the trace has no strides, so every tensor is taken to be contiguous`);
  leaveOutRepeats(spans);
  for (const { call, event, isCounted } of spans) {
    if (isCounted) addCall(call, `${name}: event ${event}`, sink);
  }
}
