/**
 * On a GPU, a team of threads shares each line and merges its states through shared memory. When
 * the lines are few and long, each is also split among groups, and a second launch merges the splits.
 */
import type { Buffer } from "../../toolkit/portable/dialect.js";
import { load, store } from "../../toolkit/portable/storage.js";
import { apply, integer, ramp, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { Accumulator, mapState, type Reduction, type State } from "./reductions.js";

/** How many lanes of a vector lie along a line, and how many in neighbouring lines. One of them is 1. */
export interface Lanes {
  readonly along: number;
  readonly across: number;
}

/** One launch, which reduces a tensor of shape [rows, length, inner] to [rows, splits, inner]. */
interface Pass {
  readonly name: string;
  readonly length: string;
  readonly lanes: Lanes;
  readonly maySplit: boolean;
  read(index: Value, position: Value, lanes: number): State;
  write(index: Value, state: State): void;
}

/** Enough threads to hide the memory's latency. */
const busyThreads = "1024 * device.computeUnits";
/** A thread takes so many steps before a second launch is worth its start. */
const stepsBeforeSplit = 32;
/** Neighbouring lines that a group keeps together, so that its reads cover whole cache lines. */
const leastColumns = 8;

export function writeForGpu(
  k: Writer,
  reduction: Reduction,
  x: Buffer,
  y: Buffer,
  lanes: Lanes,
): void {
  const partials = reduction.empty.map(({ type }, at) =>
    k.scratch(`partials${at}`, type, "8 * rows * reduceSplits * inner if reduceSplits > 1 else 32"),
  );
  const shared = reduction.empty.map((part, at) =>
    k.shared(`states${at}`, part.splat(lanes.across)),
  );
  const finish = (index: Value, state: State): void =>
    store(k, y, index, reduction.result(state, k.size("n")));
  const passes: Pass[] = [
    {
      name: "reduce",
      length: "n",
      lanes,
      maySplit: true,
      read: (index, position, count) => reduction.of(load(k, x, index, count), position),
      write(index, state) {
        k.when(k.size("reduceSplits").equals(1), () => finish(index, state));
        k.when(k.size("reduceSplits").above(1), () => {
          for (const [at, buffer] of partials.entries())
            store(k, buffer, index, state[at] as Value);
        });
      },
    },
    {
      name: "merge",
      length: "reduceSplits",
      lanes: { along: 1, across: lanes.across },
      maySplit: false,
      read: (index, _, count) =>
        mapState(reduction.empty, (_, at) => load(k, partials[at] as Buffer, index, count)),
      write: finish,
    },
  ];
  k.derive({ slots: `inner / ${lanes.across}`, lines: "rows * slots" });
  for (const pass of passes) {
    shareOut(k, pass);
    writePass(k, reduction, pass, shared);
  }
}

function shareOut(k: Writer, { name, length, lanes, maySplit }: Pass): void {
  const { threads } = k.settings;
  const steps = `(${length} / ${lanes.along})`;
  // A team within one row reads neighbours, so it costs nothing to make it large.
  const across = `min(${threads} / min(slots, ${leastColumns}), ${busyThreads} / max(1, lines))`;
  const wanted = `min(${steps} / 2, ${threads} if slots <= 1 else ${across})`;
  const turns = `${steps} / ${name}Team`;
  const room = `${busyThreads} / max(1, lines * ${name}Team)`;
  k.derive({
    [`${name}Rounds`]: `floor(log2(max(1, ${wanted})))`,
    [`${name}Team`]: `2 ** ${name}Rounds`,
    [`${name}Columns`]: `${threads} / ${name}Team`,
    [`${name}Splits`]: maySplit
      ? `max(1, floor(min(${room}, ${turns} / 4))) if ${turns} > ${stepsBeforeSplit} else 1`
      : 1,
    [`${name}Chunk`]: `ceil(${steps} / ${name}Splits) * ${lanes.along}`,
    [`${name}MemberStep`]: `1 if inner == 1 else ${name}Columns`,
    [`${name}ColumnStep`]: `${name}Team if inner == 1 else 1`,
  });
}

function writePass(
  k: Writer,
  reduction: Reduction,
  pass: Pass,
  shared: readonly ((index: Value) => Value)[],
): void {
  const { name, lanes, maySplit } = pass;
  const own = (size: string): Value => k.size(`${name}${size}`);
  const quotient = (a: Value, b: Value): Value => apply("quotient", a, b);
  const groups = `ceil(lines / ${name}Columns) * ${name}Splits`;
  k.entry(
    name,
    { groups, when: maySplit ? undefined : "reduceSplits > 1" },
    ({ group, thread }) => {
      const [team, inner, length] = [own("Team"), k.size("inner"), k.size(pass.length)];
      const member = k.let("member", quotient(thread, own("MemberStep")).and(team.minus(1)));
      const column = quotient(thread, own("ColumnStep")).and(own("Columns").minus(1));
      const bundle = k.let("bundle", quotient(group, own("Splits")));
      const split = k.let("split", group.minus(bundle.times(own("Splits"))));
      const line = k.let("line", bundle.times(own("Columns")).plus(column));
      const row = k.let("row", quotient(line, k.size("slots")));
      const within = k.let("within", line.minus(row.times(k.size("slots"))).times(lanes.across));
      const isLine = k.let("isLine", line.below(k.size("lines")));

      const total = new Accumulator(k, reduction, lanes.across);
      k.when(isLine, () => {
        const vector = lanes.along > 1 ? new Accumulator(k, reduction, lanes.along) : total;
        const start = k.let("start", split.times(own("Chunk")));
        const to = k.let("end", start.plus(own("Chunk")).min(length));
        const from = start.plus(member.times(lanes.along));
        k.loop("position", { from, to, by: team.times(lanes.along) }, (position) => {
          const index = row.times(length).plus(position).times(inner).plus(within);
          vector.add(pass.read(index, ramp(position, 1, lanes.along), lanes.along * lanes.across));
        });
        if (vector !== total) total.addLanes(vector);
      });

      const stateOf = (index: Value): State =>
        mapState(total.state, (_, at) => shared[at]?.(index) as Value);
      k.loop("level", { to: own("Rounds") }, (level) => {
        const distance = k.let("reach", team.shiftedRight(level.plus(1)));
        // The half that is read in this round is no longer written in the next.
        k.when(member.below(distance.times(2)), () => {
          for (const [at, part] of stateOf(thread).entries())
            k.assign(part, total.state[at] as Value);
        });
        k.barrier();
        k.when(member.below(distance), () =>
          total.add(stateOf(thread.plus(distance.times(own("MemberStep"))))),
        );
      });
      k.when(isLine.and(member.equals(integer(0))), () =>
        pass.write(row.times(own("Splits")).plus(split).times(inner).plus(within), total.state),
      );
    },
  );
}
