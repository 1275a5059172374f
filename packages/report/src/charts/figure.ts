import { type Content, type Markup, markup } from "../markup.js";

/** What a colour stands for. */
export type Legend = readonly (readonly [colour: string, meaning: string])[];

/** A chart in a card. Its legend is HTML, which wraps where SVG would overflow. */
export function figure(
  title: string,
  caption: Content,
  chart: Markup,
  legend: Legend = [],
): Markup {
  const keys = legend.map(
    ([colour, meaning]) => markup`<li><i style="background:${colour}"></i>${meaning}</li>`,
  );
  return markup`<figure class="card"><figcaption><h3>${title}</h3><p>${caption}</p></figcaption>
${chart}${keys.length > 0 && markup`<ul class="legend">${keys}</ul>`}</figure>\n`;
}
