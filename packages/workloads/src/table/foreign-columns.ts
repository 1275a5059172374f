/** The columns that tuning tools and profilers write: hipBLASLt's, rocBLAS's, CUTLASS's and aiter's. */
import { gemmSchema, type Schema, typeNamed } from "@kernelpick/problem-key";
import { aiterFields, aiterTableAt } from "../logs/aiter.js";
import { ltActivations } from "../logs/rocm-call.js";
import { ltScales, nearestScales } from "../logs/scales.js";
import { excerpt, WorkloadError } from "../workload-error.js";
import { plainTitle } from "./header.js";

/** Fields as text. Beside a schema's own, `orderA`, `orderB`, `scaleA`, `scaleB` and `sums` are settled at the end. */
type Given = Record<string, string>;
type Translation = (cell: string, title: string) => Given;

const storageOrder = /^(?:(row|r)|col|column|c)(?:[-_ ]?major)?$/i;

function orderIn(cell: string, title: string): string {
  const match = storageOrder.exec(cell);
  if (match) return match[1] ? "row" : "column";
  throw new WorkloadError(`${title} must be row or column, not ${excerpt(cell)}`);
}

/** `TN` gives the transposes, `RCR` how A, B and C are stored, and `row` how all three are. */
function layout(cell: string, title: string): Given {
  const [a = "", b = "", c = ""] = cell;
  if (/^[NTC]{2}$/i.test(cell)) return { transA: a, transB: b };
  if (/^[RC]{3}$/i.test(cell))
    return { orderA: orderIn(a, title), orderB: orderIn(b, title), order: orderIn(c, title) };
  if (storageOrder.test(cell)) return { order: orderIn(cell, title) };
  throw new WorkloadError(`${title} must be such as TN, RCR or row, not ${excerpt(cell)}`);
}

/** CUTLASS's profiler describes an operand as `f16:column`. */
function operand(type: string, order: string): Translation {
  return (cell, title) => {
    const [, element, storage] = /^(\w+):(\w+)$/.exec(cell) ?? [];
    if (element === undefined || storage === undefined || element === "void") return {};
    return { [type]: element, [order]: orderIn(storage, title) };
  };
}

const field =
  (name: string): Translation =>
  (cell) => ({ [name]: cell });
const order =
  (name: string): Translation =>
  (cell, title) => ({ [name]: orderIn(cell, title) });

/** By plain title. Where two give one field, the later counts. */
const translations: readonly (readonly [RegExp, Translation])[] = [
  [/^(batch(size|es)|numbatches|bs)$/, field("batch")],
  [
    /^b$/,
    (cell, title) => (/^\d/.test(cell) ? { batch: cell } : operand("typeB", "orderB")(cell, title)),
  ],
  [/^a$/, operand("typeA", "orderA")],
  [/^c$/, operand("typeC", "order")],
  [/^d$/, operand("typeC", "order")],
  [/^(in(put)?(d|data)?type|qdtypew)$/, field("type")],
  [/^(a(d|data)type|(d|data)typea|elementa)$/, field("typeA")],
  [/^(b(d|data)type|(d|data)typeb|elementb)$/, field("typeB")],
  [/^((c|o|out|output|result)(d|data)?type|(d|data)type(c|out)|elementc)$/, field("typeC")],
  [/^(computetype|acc(um|umulator)?((d|data)?type)?)$/, field("sums")],
  [/^(layout|trans(pose)?s?|transab)$/, layout],
  [/^(alayout|layouta)$/, order("orderA")],
  [/^(blayout|layoutb)$/, order("orderB")],
  [/^(clayout|layoutc)$/, order("order")],
  [/^(biasvector|(has|use|with)bias)$/, field("bias")],
  [/^scalea$/, field("scaleA")],
  [/^scaleb$/, field("scaleB")],
  [/^activationtype$/, (cell) => ({ activation: ltActivations.get(cell) ?? cell })],
];

/** These types belong to what no problem holds, so they change no problem. */
const otherType = /^(c|scale|bias|aux|e)type$/;
const aiterTitle = /^(qdtypew|scaleab|cunum|bpreshuffle)$/;

/** Whether a cell can only be a type or a layout, so that to drop it would change the problem. */
function isTelling(cell: string, title: string): boolean {
  if (/^[NT]$/i.test(cell)) return /trans|^op[ab]$|layout/.test(title);
  const [word = ""] = cell.split(":", 1);
  return (
    typeNamed(word) !== undefined ||
    /^((torch|np)\.\w+|(mx|nv)?(fp|int)\d|[NT]{2}|[RC]{3}|n[chw]{3}|(row|col(umn)?)([-_ ]?major)?)$/i.test(
      cell,
    )
  );
}

/** An operand that is stored in the other order than C is the same memory, transposed. */
function settle({ orderA, orderB, scaleA, scaleB, sums = "", ...fields }: Given): Given {
  const ofResult = orderIn(fields.order ?? "column", "order");
  for (const [name, stored] of Object.entries({ transA: orderA, transB: orderB })) {
    if (stored === undefined || stored === ofResult) continue;
    fields[name] = /^(n|no|false|0)$/i.test(fields[name] ?? "N") ? "T" : "N";
  }
  const scales = nearestScales([ltScales(scaleA), ltScales(scaleB)]);
  const hasBytes = ["typeA", "typeB"].every((name) =>
    typeNamed(fields[name] ?? fields.type ?? "")?.endsWith("8"),
  );
  if (hasBytes && scales !== "none") fields.scales ??= scales;
  if (!/[tx]f32/i.test(sums)) return fields;
  for (const name of ["type", "typeA", "typeB"]) {
    if (typeNamed(fields[name] ?? fields.type ?? "f32") === "f32") fields[name] = "tf32";
  }
  return fields;
}

/**
 * Adds what a row's other cells say to the fields that it gives by their own names, which count
 * first. It also gives the titles of the cells that say nothing.
 */
export function withForeignColumns(
  own: Given,
  others: readonly (readonly [title: string, cell: string])[],
  { op, names }: Schema,
  path: string,
): { fields: Given; unused: string[] } {
  const isGemm = op === gemmSchema.op;
  const cells = new Map(others.map(([title, cell]) => [plainTitle(title), { title, cell }]));
  const aiterTable = aiterTableAt(path);
  const isAiter = isGemm && (aiterTable || [...cells.keys()].some((of) => aiterTitle.test(of)));
  const foreign: Given = {};
  for (const [pattern, translate] of translations) {
    for (const [plain, { title, cell }] of cells) {
      if (!pattern.test(plain)) continue;
      const fields = Object.entries(translate(cell, title));
      if (fields.length === 0 || !fields.every(([name]) => isGemm || names.includes(name)))
        continue;
      if (fields.every(([name]) => name in own)) cells.set(plain, { title, cell: "" });
      else cells.delete(plain);
      Object.assign(foreign, Object.fromEntries(fields));
    }
  }
  const left = [...cells].filter(([plain]) => !otherType.test(plain));
  const [, telling] = left.find(([plain, { cell }]) => isTelling(cell, plain)) ?? [];
  if (telling) {
    throw new WorkloadError(
      `the column ${excerpt(telling.title)} holds ${excerpt(telling.cell)}, which would change the problem; remove it, or name it after one of ${names.join(", ")}`,
    );
  }
  // A spreadsheet may show a flag's 1 as 1.0.
  const fields: Given = Object.fromEntries(
    Object.entries({ ...foreign, ...own }).map(([name, cell]) => [
      name,
      cell.replace(/^([01])\.0+$/, "$1"),
    ]),
  );
  const implied =
    isAiter &&
    aiterFields(
      fields.type,
      aiterTable ?? cells.get("kernelname")?.cell ?? "",
      cells.get("scaleab")?.cell.replace(/\.0+$/, ""),
    );
  return {
    fields: isGemm ? settle({ ...implied, ...fields }) : fields,
    unused: left.filter(([plain]) => !aiterTitle.test(plain)).map(([, { title }]) => title),
  };
}
