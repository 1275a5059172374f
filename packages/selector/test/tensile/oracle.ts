// Tensile's rules, applied directly to a parsed file in the plainest way. It shares no code with the
// product. A problem is {m, n, batch, k, lda, ldb, ldc, alpha, beta}, of the file's own type.
const sum = (values) => values.reduce((a, b) => a + b, 0);
const order = (a, b) => a.map((value, at) => value - b[at]).find((gap) => gap !== 0) ?? 0;
const sizeList = ({ m, n, batch, k }) => [m, n, batch, k];

export function logicOf(document) {
  if (!Array.isArray(document)) {
    const { ProblemType: type, Solutions: solutions, Library: regions } = document;
    return { type, solutions, regions, lite: false, table: [] };
  }
  const lite = typeof document[11] === "string" && document[11] !== "Fp16AltImpl";
  const kind = (lite ? document[11] : document[12]) ?? "Euclidean";
  return { type: document[4], solutions: document[5], table: document[7] ?? [], lite, kind };
}

const bytesByCode = { 0: 4, 1: 8, 4: 2, 6: 4, 7: 2, 8: 1, 11: 1 };

export function solves({ type, lite }, s, p) {
  const all = (map, values, test) =>
    Object.entries(map ?? {}).every(([at, value]) => value === -1 || test(values[at], value));
  const sizes = sizeList(p);
  const widthA = lite ? s.GlobalReadVectorWidthA : s.GlobalLoadVectorWidthA;
  const widthB = lite ? s.GlobalReadVectorWidthB : s.GlobalLoadVectorWidthB;
  const [multipleM, multipleN] = [s.AssertFree0ElementMultiple, s.AssertFree1ElementMultiple];
  const loads = (leading, along, tile, width, multiple) =>
    (leading * (along ? s.DepthU : tile) + (along && width > multiple ? width : 0)) *
      bytesByCode[type.DataType] <
    2 ** 32;
  const accumulates = s._GlobalAccumulation && s._GlobalAccumulation !== "None" && !s.StreamK;
  const leastK = (s.MinKForGSU ?? (lite ? 32 : 256)) * s.GlobalSplitU;
  const resultBytes = bytesByCode[type.DestDataType ?? type.DataType];
  return (
    (type.UseBeta || p.beta === 0) &&
    p.m % (multipleM ?? 1) === 0 &&
    p.n % (multipleN ?? 1) === 0 &&
    p.k % (s.AssertSummationElementMultiple ?? 1) === 0 &&
    all(s.AssertSizeEqual, sizes, (size, value) => size === value) &&
    all(s.AssertSizeGreaterThan, sizes, (size, value) => size > value) &&
    all(s.AssertSizeLessThan, sizes, (size, value) => size < value) &&
    all(s.AssertSizeMultiple, sizes, (size, value) => size % value === 0) &&
    (!type.TLUA || p.m >= widthA) &&
    (!type.TLUB || p.n >= widthB) &&
    (!accumulates || (lite && s.GlobalSplitU === 1) || p.k >= leastK) &&
    (!s.BufferLoad || loads(p.lda, type.TLUA, s.MacroTile0, widthA, multipleM)) &&
    (!s.BufferLoad || loads(p.ldb, type.TLUB, s.MacroTile1, widthB, multipleN)) &&
    (!s.BufferStore || p.ldc * resultBytes * s.MacroTile1 < 2 ** 32)
  );
}

function jsd(rawP, rawQ) {
  const [p, q] = [rawP, rawQ].map((key) => key.map((value) => value / sum(key)));
  const half = (own) => sum(own.map((x, at) => x * Math.log(x / ((p[at] + q[at]) / 2)))) / 2;
  return half(p) + half(q);
}

const formulas = {
  Euclidean: (p, q) => sum(p.map((x, at) => (x - q[at]) ** 2)),
  Manhattan: (p, q) => sum(p.map((x, at) => Math.abs(x - q[at]))),
  Ratio: (p, q) => sum([1, ...p.map((x, at) => Math.abs(Math.log(x / q[at])))]),
  JSD: jsd,
};

function scan(rows, p, kind, usable) {
  const stops = kind === "Euclidean" || kind === "Manhattan";
  const upward = rows.filter((row) => order(row.key, p) >= 0);
  const downward = rows.filter((row) => order(row.key, p) < 0).reverse();
  let best = null;
  let least = Infinity;
  for (const direction of [upward, downward]) {
    for (const row of direction) {
      const isOther = order(row.key, p) !== 0;
      if (stops && best && isOther && formulas[kind]([p[0]], row.key) >= least) break;
      const distance = formulas[kind](p, row.key);
      const wins = distance < least || (distance === least && row.speed > best.speed);
      if (wins && usable(row)) [best, least] = [row, distance];
    }
  }
  return best;
}

function grid(rows, key, usable) {
  const folds = key.length === 4;
  let [m, n] = key;
  if (folds && m > n) m *= key[2];
  else if (folds) n *= key[2];
  const k = key.at(-1);
  const score = ({ key: q }) =>
    Math.abs(q.at(-1) - k) / (q.at(-1) + 8 * k) + (folds ? Math.abs(q[2] - 1) / (q[2] + 8) : 0);
  const upFrom = (among, axis, size) => {
    const values = [...new Set(among.map((row) => row.key[axis]))];
    return values.filter((value) => value >= Math.min(size, values.at(-1)));
  };
  for (const rowM of upFrom(rows, 0, m)) {
    const line = rows.filter((row) => row.key[0] === rowM);
    for (const rowN of upFrom(line, 1, n)) {
      const cell = line.filter((row) => row.key[1] === rowN && usable(row));
      if (cell.length > 0) return cell.reduce((a, b) => (score(b) < score(a) ? b : a));
    }
  }
  return rows.findLast(usable);
}

/** The row that a table of {key, speed} gives. */
export function lookUp(table, key, kind, usable) {
  const rows = table.toSorted((a, b) => order(a.key, b.key) || b.speed - a.speed);
  if (kind === "GridBased") return grid(rows, key, usable);
  if (kind !== "Equality") return scan(rows, key, kind, usable);
  const row = rows.find((each) => order(each.key, key) === 0);
  return row && usable(row) ? row : null;
}

function featureOf({ type, value }, { m, n, batch, k }) {
  const f = Math.fround;
  const g = (x) => f(x / Math.ceil(x));
  const count = (size, reciprocal) => Math.ceil(f(f(size) * f(reciprocal)));
  const tiles = () => f(f(count(m, value.mt0) * count(n, value.mt1)) * f(value.cus));
  return {
    FreeSizeA: () => f(m),
    FreeSizeB: () => f(n),
    BatchSize: () => f(batch),
    BoundSize: () => f(k),
    Tile0Granularity: () => g(f(f(m) * f(value))),
    Tile1Granularity: () => g(f(f(n) * f(value))),
    CUGranularity: () => g(tiles()),
    WavesPerSIMD: () => f(Math.ceil(tiles()) * f(value.ws)),
    ProblemScaleMeasure: () => f(n * n * batch),
  }[type]();
}

function saysYes(nodes, key) {
  let at = 0;
  while (at >= 0) {
    const node = nodes[at];
    at = key[node.featureIdx] <= Math.fround(node.threshold) ? node.nextIdxLTE : node.nextIdxGT;
  }
  return at === -2;
}

function inRegion({ type, index, value }, p) {
  const size = sizeList(p)[index];
  if (type === "SizeEqual") return size === value;
  if (type === "SizeGreaterThan") return size > value;
  if (type === "SizeInRange") return (value.min ?? 0) <= size && size < (value.max ?? Infinity);
  throw new Error(`the oracle does not know ${type}`);
}

/** The position of the solution that a logic file picks, or null. */
export function pick(logic, problem, kind = logic.kind) {
  const p = problem.alpha === 0 && !logic.lite ? { ...problem, k: 0 } : problem;
  const can = (position) => solves(logic, logic.solutions[position], p);
  for (const { region, features, trees, fallback } of logic.regions ?? []) {
    if (!region.every((condition) => inRegion(condition, p))) continue;
    const key = features.map((feature) => featureOf(feature, p));
    const winner = trees.find(({ tree, solution }) => can(solution) && saysYes(tree, key));
    if (winner) return winner.solution;
    if (fallback !== undefined && can(fallback)) return fallback;
  }
  if (logic.table.length === 0) return null;
  const hasBatch = kind === "Equality" || (kind === "GridBased" && logic.lite);
  const keyOf = ([m, n, batch, k]) => (hasBatch ? [m, n, batch, k] : [m, n, k]);
  const rows = logic.table.map(([sizes, [at, speed]]) => ({ key: keyOf(sizes), at, speed }));
  return lookUp(rows, keyOf(sizeList(p)), kind, (row) => can(row.at))?.at ?? null;
}
