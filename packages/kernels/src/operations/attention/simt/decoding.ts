/**
 * The kernel for a few rows and many keys. Every team holds all the tile's queries, and takes keys
 * of its own straight from memory, with a running softmax of its own. The teams merge at the end.
 */
import { code, type Piece, times } from "../../../source-text.js";
import type { SimtSignature } from "./dialect.js";
import {
  acrossLanes,
  declareRow,
  exchangeQuads,
  mergePartials,
  type Plan,
  portableQuads,
  scoreOf,
  startingMaximum,
  type Teams,
} from "./program.js";
import { components, quadsIn } from "./routines.js";

export type Streaming = Teams & {
  readonly tileRows: number;
  /** A team's keys in each step, a multiple of 4. */
  readonly teamKeys: number;
  readonly groupsPerUnit: number;
};

type Parameters = SimtSignature & Streaming;

interface Shape {
  readonly teams: number;
  /** A lane's quads of a key, and of a value. */
  readonly depths: number;
  readonly columns: number;
  readonly keyQuads: number;
  /** How many of a thread's sums are merged in one round, each by a team of its own. */
  readonly atOnce: number;
}

function shapeOf({ headSize, valueSize, threads, lanes, tileRows, teamKeys }: Parameters): Shape {
  const teams = threads / lanes;
  const columns = Math.ceil(quadsIn(valueSize) / lanes);
  const room = Math.floor((portableQuads - teams * tileRows) / threads);
  return {
    teams,
    columns,
    depths: Math.ceil(quadsIn(headSize) / lanes),
    keyQuads: teamKeys / 4,
    atOnce: Math.min(tileRows * columns, teams, room),
  };
}

export function planDecoding(parameters: Parameters): Plan {
  const { threads, tileRows, teamKeys, groupsPerUnit } = parameters;
  const { teams, depths, columns, keyQuads, atOnce } = shapeOf(parameters);
  return {
    tileRows,
    tileKeys: teams * teamKeys,
    groupsPerUnit,
    unsplitTiles: 4,
    mergeLanes: 16,
    registers: 40 + 4 * (depths + columns) * (tileRows + teamKeys) + tileRows * (teamKeys + 3),
    sharedQuads: Math.max(
      teams * tileRows + atOnce * threads,
      exchangeQuads(parameters, tileRows * keyQuads),
    ),
  };
}

function mergeTeams(parameters: Parameters): Piece {
  const { threads, lanes, tileRows } = parameters;
  const { teams, columns, atOnce } = shapeOf(parameters);
  const sumsAt = teams * tileRows;
  const rounds = times(Math.ceil((tileRows * columns) / atOnce), (round) => {
    const first = round * atOnce;
    const count = Math.min(atOnce, tileRows * columns - first);
    const sumOf = (item: number): string => `sum${Math.floor(item / columns)}_${item % columns}`;
    return code`
      ${round > 0 && "workgroupBarrier();"}
      ${times(count, (item) => `tile[${sumsAt + item * threads} + thread] = ${sumOf(first + item)};`)}
      workgroupBarrier();
      if (team < ${count}) {
        let row = (${first} + team) / ${columns};
        ${mergePartials(`var other = 0; other < ${teams}; other++`, `tile[row * ${teams} + other]`, `tile[${sumsAt} + team * ${threads} + other * ${lanes} + lane]`)}
        finish(sequence, kvHead, split, firstRow + row, (${first} + team) % ${columns} * ${lanes} + lane, sums, most, total);
      }`;
  });
  return code`
    if (lane == 0) {
      ${times(tileRows, (row) => `tile[${row * teams} + team] = vec4f(most${row}, total${row}, 0.0f, 0.0f);`)}
    }
    ${rounds}`;
}

export function decodingBody(parameters: Parameters): string {
  const { headSize, valueSize, lanes, tileRows, teamKeys } = parameters;
  const { teams, depths, columns, keyQuads } = shapeOf(parameters);
  const isPartial = (index: number, width: number): boolean => (index + 1) * lanes > quadsIn(width);
  const quadOf = (index: number, width: number): string =>
    isPartial(index, width)
      ? `min(lane + ${index * lanes}, ${quadsIn(width) - 1})`
      : `lane + ${index * lanes}`;
  const scoresOf = (row: number): string[] => times(keyQuads, (quad) => `score${row}_${quad}`);
  const elementsOf = (row: number): string[] =>
    scoresOf(row).flatMap((score) => components.map((at) => `${score}.${at}`));

  const declare = (row: number): string => code`
    ${declareRow(parameters, row, `firstRow + ${row}`)}
    let qRow${row} = qStart(sequence, kvHead, firstRow + ${row});
    ${times(depths, (depth) => {
      const inside = `select(0.0f, 1.0f, lane + ${depth * lanes} < ${quadsIn(headSize)})`;
      return `let q${row}_${depth} = readQ(qRow${row}, ${quadOf(depth, headSize)})${isPartial(depth, headSize) ? ` * ${inside}` : ""};`;
    })}
    var most${row} = ${startingMaximum};
    var total${row} = 0.0f;
    ${times(columns, (column) => `var sum${row}_${column} = vec4f(0.0f);`)}`;

  // A key past the end reads the last one again, so that nothing past a length is touched.
  const fetch = (name: "k" | "v", count: number, width: number): Piece =>
    times(teamKeys, (key) =>
      times(
        count,
        (index) =>
          `let ${name}${key}_${index} = read${name.toUpperCase()}(${name}Start + min(key${key}, endKey - 1) * problem.${name}TokenStride, ${quadOf(index, width)});`,
      ),
    );

  const multiply = (row: number): Piece =>
    scoresOf(row).map((score, quad) => [
      `var ${score} = vec4f(0.0f);`,
      times(
        depths,
        (depth) =>
          `${score} = addDots(${score}, ${times(4, (key) => `k${4 * quad + key}_${depth}`).join(", ")}, q${row}_${depth});`,
      ),
    ]);

  const update = (row: number): string => code`
    ${scoresOf(row).map((score, quad) => {
      const four = components.map((at, key) =>
        scoreOf(parameters, row, `${score}.${at}`, `key${4 * quad + key}`),
      );
      return `${score} = vec4f(\n    ${four.join(",\n    ")});`;
    })}
    let raised${row} = ${elementsOf(row).reduce((most, element) => `max(${most}, ${element})`, `most${row}`)};
    let kept${row} = exp2(most${row} - raised${row});
    most${row} = raised${row};
    ${scoresOf(row).map((score) => `${score} = exp2(${score} - raised${row});`)}
    total${row} = total${row} * kept${row} + (${elementsOf(row).join(" + ")});
    ${times(columns, (column) => {
      const terms = elementsOf(row).map((weight, key) => `v${key}_${column} * ${weight}`);
      return `sum${row}_${column} = sum${row}_${column} * kept${row} + ${terms.join(" + ")};`;
    })}`;

  return code`
    ${times(tileRows, declare)}

    for (var key = firstKey; key < endKey; key += ${teams * teamKeys}) {
      ${times(teamKeys, (key) => `let key${key} = key + team + ${key * teams};`)}
      ${fetch("k", depths, headSize)}
      ${fetch("v", columns, valueSize)}

      ${times(tileRows, multiply)}
      ${acrossLanes(parameters, times(tileRows, scoresOf).flat(), (first, second) => `${first} + ${second}`)}

      ${times(tileRows, update).join("\n\n")}
    }

    ${mergeTeams(parameters)}`;
}
