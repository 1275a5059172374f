import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Fields, Schema } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { Family } from "../../family.js";
import { outermostAxis } from "../../partition.js";
import { storageBytes } from "../../storage.js";
import { rowChecks } from "./checks.js";
import { cudaRegisters } from "./cuda.js";
import { movedBytes, rowOperands } from "./operands.js";
import { passes } from "./passes.js";
import type { RowOperation, RowProblem } from "./row-operation.js";
import { compiledFields } from "./signature.js";
import { heldRows, lastResortOnGpu, splitRows } from "./tiles.js";

/** The kernels and checks of an operation on rows, on all three back ends. */
export function rowFamily<Subject extends RowProblem>(
  operation: RowOperation<Subject>,
): Family<Subject> {
  const { schema } = operation;
  const onProcessor = passes(operation);
  const variants = [
    cudaRegisters(operation),
    ...(["cuda", "wgsl"] as const).flatMap((language) => [
      heldRows(operation, language),
      splitRows(operation, language),
    ]),
    onProcessor,
  ];
  const [onGpu, inPasses] = [
    defaultsOf(variants, (problem, device) => lastResortOnGpu(operation, problem, device)),
    defaultsOf([onProcessor]),
  ];
  const family: Family<Subject> = {
    name: schema.op,
    schema,
    sizes: schema.sizes,
    variants,
    get specimens(): Subject[] {
      return everyKind(schema);
    },
    refusal,
    defaults: (problem, device) => (device.language === "wat" ? inPasses : onGpu)(problem, device),
    operands: rowOperands,
    parallelAxes: (problem) => [outermostAxis(family, problem, "rows")],
    checks: (problem, seed) => rowChecks(operation, problem, seed),
    work: (problem) => ({ flops: schema.flops(problem) ?? 0, bytes: movedBytes(problem) }),
  };
  return family;
}

/** Kernels count elements in 32 bits, and a tile may reach past the last one. */
const mostElements = 2 ** 31 - 2 ** 20;

function refusal({ rows, n, type }: RowProblem, device?: DeviceInfo): string | undefined {
  if (rows * n > mostElements) return `rows × n must be at most ${mostElements}`;
  const bytes = rows * n * storageBytes[type];
  if (!device || bytes <= device.limits.bindingBytes) return undefined;
  return `"input" takes ${bytes} bytes, and this device can bind ${device.limits.bindingBytes}`;
}

/** Every valid combination of the types and flags, at an odd length that only a general kernel takes. */
function everyKind<Subject extends RowProblem>(schema: Schema<Subject>): Subject[] {
  const combinations = compiledFields(schema).reduce<Fields[]>(
    (partial, name) =>
      (schema.fields[name]?.values ?? [false, true]).flatMap((value) =>
        partial.map((fields) => ({ ...fields, [name]: value })),
      ),
    [{ rows: 1001, n: 1001 }],
  );
  return combinations.filter(({ sum, residual }) => residual || !sum).map(schema.make);
}
