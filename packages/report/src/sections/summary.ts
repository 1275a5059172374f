import { formatCount, formatRatio, formatShare, formatTime, plural } from "../figures.js";
import { qualifiersOf } from "../headlines.js";
import { type Content, type Markup, markup } from "../markup.js";
import type { Results } from "../results.js";

export function summary(results: Results): Markup {
  const { device, cache, problems, tuningSeconds } = results;
  const facts = [
    device.software ? `${device.backend}, imitated on the CPU` : device.backend,
    plural(problems.length, "problem"),
    `${cache} cache`,
    results.between && "timed between other kernels",
    tuningSeconds !== null && `tuned in ${formatCount(tuningSeconds)}\u00a0s`,
  ];
  const { caveats, race } = qualifiersOf(results);
  const notices = caveats.map((text) => markup`<p class="notice">${text}</p>`);
  return markup`<header><p class="brand">kernelpick</p><h1>${device.name}</h1>
<p>${facts.filter(Boolean).join(" · ")}</p></header>
${notices}
<dl class="tiles">${tiles(results)}</dl>
${race && markup`<p>${race}</p>`}\n`;
}

function tiles(results: Results): Content {
  const { totals, trials, heldOutEfficiency } = results;
  const { coverage, method } = qualifiersOf(results);
  const { gain, peerGain, defaultMicros, micros } = totals;
  const times = `from ${formatTime(defaultMicros)} to ${formatTime(micros)}, ${coverage}`;
  return [
    tile("Gain from tuning", formatRatio(gain), gain === null ? "not measured" : times),
    peerGain !== null && tile("Against the vendor", formatRatio(peerGain), "its first choice"),
    heldOutEfficiency !== null &&
      tile("On unseen shapes", formatShare(heldOutEfficiency, 1), `of the best, ${method}`),
    tile(
      "Trials verified",
      formatCount(trials.measured),
      `${formatCount(trials.failed)} failed, ${formatCount(trials.reused)} reused`,
    ),
  ];
}

function tile(name: string, value: string, detail: string): Markup {
  return markup`<div class="card"><dt>${name}</dt><dd><b>${value}</b>${detail}</dd></div>`;
}
