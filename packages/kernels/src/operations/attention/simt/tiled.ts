/**
 * The kernel for prompts. It is two register-tiled products with a running softmax between them.
 * Their operands pass through shared memory in slices so thin that 16 KB serve any head size, and
 * each slice is fetched while the one before is multiplied.
 */
import { code, type Piece, times } from "../../../source-text.js";
import type { SimtSignature } from "./dialect.js";
import {
  acrossLanes,
  declareRow,
  exchangeQuads,
  type Plan,
  scoreOf,
  startingMaximum,
  type Teams,
} from "./program.js";
import { components, quadsIn } from "./routines.js";

export type Tiling = Teams & {
  /** A team's rows, a multiple of 4. */
  readonly teamRows: number;
  /** A lane's keys in each tile. */
  readonly laneKeys: number;
  readonly groupsPerUnit: number;
};

type Parameters = SimtSignature & Tiling;

const mostSliceQuads = 512;

/** Sizes and places are in quads, which are `vec4f`. */
interface Shape {
  readonly headQuads: number;
  readonly valueQuads: number;
  readonly teams: number;
  readonly tileRows: number;
  readonly tileKeys: number;
  /** A team's rows, and a lane's part of each. */
  readonly rowQuads: number;
  readonly columns: number;
  /** The thickness of a slice of the first product, and of the second. */
  readonly depth: number;
  readonly sliceKeys: number;
  /** A pitch's padding keeps lanes off each other's banks. */
  readonly rowPitch: number;
  readonly keyPitch: number;
  readonly weightPitch: number;
  /** In shared memory the keys follow the queries, and later the values follow the weights. */
  readonly keysAt: number;
  readonly valuesAt: number;
}

function shapeOf({ headSize, valueSize, threads, lanes, teamRows, laneKeys }: Parameters): Shape {
  const [headQuads, valueQuads] = [quadsIn(headSize), quadsIn(valueSize)];
  const teams = threads / lanes;
  const [tileRows, tileKeys] = [teams * teamRows, lanes * laneKeys];
  const depth = [4, 5, 3, 2].find((quads) => headQuads % quads === 0) ?? 1;
  const weightPitch = tileRows / 4 + 1;
  return {
    ...{ headQuads, valueQuads, teams, tileRows, tileKeys, depth, weightPitch },
    rowQuads: teamRows / 4,
    columns: Math.ceil(valueQuads / lanes),
    sliceKeys: Math.min(lanes, 2 ** Math.floor(Math.log2(mostSliceQuads / valueQuads))),
    rowPitch: tileRows + 2,
    keyPitch: tileKeys + 2,
    keysAt: depth * (tileRows + 2),
    valuesAt: lanes * weightPitch,
  };
}

export function planTiled(parameters: Parameters): Plan {
  const shape = shapeOf(parameters);
  const { teamRows, laneKeys, groupsPerUnit } = parameters;
  return {
    tileRows: shape.tileRows,
    tileKeys: shape.tileKeys,
    groupsPerUnit,
    unsplitTiles: Math.ceil(96 / shape.tileKeys),
    mergeLanes: 4,
    registers: 64 + teamRows * (4 * shape.columns + laneKeys + 4),
    sharedQuads: Math.max(
      shape.keysAt + shape.depth * shape.keyPitch,
      shape.valuesAt + shape.sliceKeys * shape.valueQuads,
      exchangeQuads(parameters, shape.rowQuads),
    ),
  };
}

/** A slice that the threads carry to shared memory, in variables of their own. */
interface Carrier {
  readonly declarations: readonly string[];
  each(statement: (held: string, line: string, quad: string, turn: number) => string): string[];
}

function carrier(name: string, threads: number, lines: number, quads: number): Carrier {
  const count = lines * quads;
  const each: Carrier["each"] = (statement) =>
    times(Math.ceil(count / threads), (turn) => {
      const item = turn === 0 ? "thread" : `(thread + ${turn * threads})`;
      // Threads past the end carry the last quad again.
      const within = (turn + 1) * threads > count ? `min(${item}, ${count - 1})` : item;
      return statement(`${name}${turn}`, `${within} / ${quads}`, `${within} % ${quads}`, turn);
    });
  return { each, declarations: each((held) => `var ${held} = vec4f(0.0f);`) };
}

export function tiledBody(parameters: Parameters): string {
  const { threads, lanes, teamRows, laneKeys } = parameters;
  const shape = shapeOf(parameters);
  const { headQuads, valueQuads, teams, tileRows, tileKeys, depth, rowQuads, columns, sliceKeys } =
    shape;
  const { rowPitch, keyPitch, keysAt, weightPitch, valuesAt } = shape;
  const queries = carrier("heldQ", threads, tileRows, depth);
  const keys = carrier("heldK", threads, tileKeys, depth);
  const values = carrier("heldV", threads, sliceKeys, valueQuads);
  const rowOf = (row: number): string => `4 * team + ${4 * teams * (row >> 2) + (row % 4)}`;
  const ofRow = (name: string, row: number): string => `${name}${row >> 2}.${components[row % 4]}`;
  const forScores = (piece: (score: string, quad: number, key: number) => Piece): Piece =>
    times(rowQuads, (quad) => times(laneKeys, (key) => piece(`score${quad}_${key}`, quad, key)));
  const forSums = (piece: (sum: string, row: number, column: number) => Piece): Piece =>
    times(teamRows, (row) => times(columns, (column) => piece(`sum${row}_${column}`, row, column)));
  const perQuad = (name: string): string[] => times(rowQuads, (quad) => `${name}${quad}`);

  // A key past the end reads the last one again, so that nothing past a length is touched.
  const fetchFactors = (key: string, quad: string): Piece => [
    queries.each((held, _, within, turn) => `${held} = readQ(qRow${turn}, ${quad} + ${within});`),
    keys.each(
      (held, line, within) =>
        `${held} = readK(kStart + min(${key} + ${line}, endKey - 1) * problem.kTokenStride, ${quad} + ${within});`,
    ),
  ];
  const fetchValues = (slice: number): Piece =>
    values.each(
      (held, line, quad) =>
        `${held} = readV(vStart + min(key + ${slice * sliceKeys} + ${line}, endKey - 1) * problem.vTokenStride, ${quad});`,
    );
  const fetchNextTile = (key: string): string => code`
    if (${key} < endKey) {
      ${fetchFactors(key, "0")}
    }`;

  const multiplyScores = code`
    ${forScores((score) => `var ${score} = vec4f(0.0f);`)}
    for (var next = ${depth}; next <= ${headQuads}; next += ${depth}) {
      ${queries.each((held, line, quad) => `tile[${quad} * ${rowPitch} + ${line}] = ${held};`)}
      ${keys.each((held, line, quad) => `tile[${keysAt} + ${quad} * ${keyPitch} + ${line}] = ${held};`)}
      workgroupBarrier();
      if (next < ${headQuads}) {
        ${fetchFactors("key", "next")}
      }
      for (var quad = 0; quad < ${depth}; quad++) {
        ${times(teamRows, (row) => `let q${row} = tile[quad * ${rowPitch} + ${rowOf(row)}];`)}
        ${times(laneKeys, (key) => `let k${key} = tile[${keysAt + key * lanes} + quad * ${keyPitch} + lane];`)}
        ${forScores((score, quad, key) => `${score} = addDots(${score}, ${times(4, (row) => `q${4 * quad + row}`).join(", ")}, k${key});`)}
      }
      workgroupBarrier();
    }`;

  const softmax = code`
    ${forScores((score, quad, key) => {
      const four = components.map((at, row) =>
        scoreOf(parameters, 4 * quad + row, `${score}.${at}`, `key + lane + ${key * lanes}`),
      );
      return `${score} = vec4f(\n    ${four.join(",\n    ")});`;
    })}
    ${times(rowQuads, (quad) => `var raised${quad} = most${quad};`)}
    ${forScores((score, quad) => `raised${quad} = max(raised${quad}, ${score});`)}
    ${acrossLanes(parameters, perQuad("raised"), (first, second) => `max(${first}, ${second})`)}
    ${forScores((score, quad) => `${score} = exp2(${score} - raised${quad});`)}
    ${times(rowQuads, (quad) => [
      `let kept${quad} = exp2(most${quad} - raised${quad});`,
      `total${quad} = total${quad} * kept${quad} + (${times(laneKeys, (key) => `score${quad}_${key}`).join(" + ")});`,
      `most${quad} = raised${quad};`,
    ])}
    ${forSums((sum, row) => `${sum} = ${sum} * ${ofRow("kept", row)};`)}`;

  const slices = tileKeys / sliceKeys;
  const columnOf = (column: number): string =>
    (column + 1) * lanes > valueQuads
      ? `min(lane + ${column * lanes}, ${valueQuads - 1})`
      : `lane + ${column * lanes}`;
  const multiplySlice = (slice: number): string => {
    const [key, firstLane] = [Math.floor((slice * sliceKeys) / lanes), (slice * sliceKeys) % lanes];
    return code`
      ${firstLane === 0 && times(rowQuads, (quad) => `tile[lane * ${weightPitch} + team + ${quad * teams}] = score${quad}_${key};`)}
      ${values.each((held, line, quad) => `tile[${valuesAt} + ${line} * ${valueQuads} + ${quad}] = ${held};`)}
      workgroupBarrier();
      ${slice + 1 < slices ? fetchValues(slice + 1) : fetchNextTile(`key + ${tileKeys}`)}
      for (var line = 0; line < ${sliceKeys}; line++) {
        ${times(rowQuads, (quad) => `let weight${quad} = tile[line * ${weightPitch} + team + ${firstLane * weightPitch + quad * teams}];`)}
        ${times(columns, (column) => `let v${column} = tile[${valuesAt} + line * ${valueQuads} + ${columnOf(column)}];`)}
        ${forSums((sum, row, column) => `${sum} = ${sum} + v${column} * ${ofRow("weight", row)};`)}
      }
      workgroupBarrier();`;
  };

  return code`
    ${times(teamRows, (row) => declareRow(parameters, row, `firstRow + ${rowOf(row)}`))}
    ${queries.each((_, line, _quad, turn) => `let qRow${turn} = qStart(sequence, kvHead, firstRow + ${line});`)}
    ${perQuad("most").map((name) => `var ${name} = vec4f(${startingMaximum});`)}
    ${perQuad("total").map((name) => `var ${name} = vec4f(0.0f);`)}
    ${forSums((sum) => `var ${sum} = vec4f(0.0f);`)}
    ${queries.declarations}
    ${keys.declarations}
    ${fetchNextTile("firstKey")}

    for (var key = firstKey; key < endKey; key += ${tileKeys}) {
      ${multiplyScores}
      ${values.declarations}
      ${fetchValues(0)}

      ${softmax}

      ${times(slices, multiplySlice).join("\n\n")}
    }

    ${acrossLanes(parameters, perQuad("total"), (first, second) => `${first} + ${second}`)}
    ${forSums((sum, row, column) => `finish(sequence, kvHead, split, firstRow + ${rowOf(row)}, lane + ${column * lanes}, ${sum}, ${ofRow("most", row)}, ${ofRow("total", row)});`)}`;
}
