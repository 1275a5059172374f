import { inChild } from "../../in-child.js";
import { times } from "../../statistics.js";
import { defineSuite, isWanted, type Suite } from "../../suite.js";
import { readJson } from "../data.js";
import { machine } from "../machine.js";
import type timeProposals from "./proposals.child.js";
import { score, strategies } from "./scores.js";
import type { default as measureSpace, SpaceCost } from "./space.child.js";
import { readSpaces, readTables } from "./tables.js";

interface Baselines {
  readonly peer: { readonly name: string; readonly version: string };
  readonly strategies: Record<string, { readonly kind: string; readonly mean: object }>;
}

/** Kernel Tuner's scores on the same tables, which come with the data. */
function recordedPeer(): object {
  const { peer, strategies: all } = readJson<Baselines>("search-spaces/baselines.json");
  const theirs = Object.entries(all).filter(([, { kind }]) => kind === "peer");
  const mean = Object.fromEntries(theirs.map(([name, { mean }]) => [name, mean]));
  return { name: peer.name, version: peer.version, recorded: true, mean };
}

async function measureSpaces(smoke?: boolean): Promise<Record<string, SpaceCost>> {
  const parameters = Object.fromEntries(
    [..."abcdefghi"].map((name) => [name, times(10, (at) => at + 1)]),
  );
  const spaces = Object.entries({
    ...readSpaces(),
    "10^9, pruned": {
      parameters,
      constraints: ["a * b * c * d * e * f * g * h * i <= 500000", "a % b == 0 or c < i"],
    },
    "10^9, entangled": { parameters, constraints: ["(a * i + b * h + c * g + d * f + e) % 7 < 3"] },
  });
  const costs: Record<string, SpaceCost> = {};
  for (const [name, definition] of smoke ? spaces.slice(0, 1) : spaces) {
    costs[name] = await inChild<typeof measureSpace>("space", [definition], {
      ownPeakMemory: true,
    });
  }
  return costs;
}

/** The search's scores beside Kernel Tuner's, and its own cost. `--only` picks among the strategies. */
export const search: Suite = defineSuite({
  name: "search",
  needs: {
    data: ["tables", "spaces.json", "baselines.json"].map((name) => `search-spaces/${name}`),
  },
  async measure(settings) {
    const { smoke } = settings;
    const [tables, replays] = [readTables(smoke), { seed: 2000, runs: smoke ? 2 : 10 }];
    const wanted = Object.entries(strategies).filter(([name]) => isWanted(name, settings));
    const scores = wanted
      .slice(0, smoke ? 2 : undefined)
      .map(([name, strategy]) => [name, score(tables, strategy, replays)] as const);
    const { cpu: processor, node, load } = machine();
    return {
      metric: "best time in the table / best time found, averaged over seeds and then over tables",
      machine: { processor, node, load },
      ...replays,
      strategies: Object.fromEntries(scores),
      peer: recordedPeer(),
      proposalCpuMillis: await inChild<typeof timeProposals>("proposals", [smoke]),
      spaces: await measureSpaces(smoke),
    };
  },
  figures: ({ strategies: scores, proposalCpuMillis }) => [
    ...Object.entries(scores)
      .slice(0, 2)
      .map(([name, { mean }]) => ({ name: `${name}, at 50 trials`, value: mean[50] ?? null })),
    { name: "median proposal, ms", value: proposalCpuMillis.cold.median },
  ],
});
