import { fieldNames, gemmSchema } from "@kernelpick/problem-key";
import type { Row } from "@kernelpick/tables";
import type { Reading } from "../lines.js";
import { parseCount, parseTemplate, type Template } from "../template.js";
import { withForeignColumns } from "./foreign-columns.js";
import { type Column, fieldOf, hasGemmSizes, isLabel } from "./header.js";

/** What a row asks for, and the titles of its filled cells that have no part in that. */
export function rowTemplate(
  { cells, plain }: Pick<Row, "cells" | "plain">,
  columns: readonly Column[],
  { schemas, name: path }: Reading,
): { template: Template; unused: readonly string[] } {
  const meanings = columns.map(({ meaning }) => meaning);
  const cellOf = (meaning: string): string => cells[meanings.indexOf(meaning)] ?? "";
  const count = parseCount(plain(meanings.indexOf("count"), "any") || "1");
  const hasSizes = hasGemmSizes(meanings);
  const others = [...columns.entries()].filter(
    ([at, { meaning }]) => cells[at] && meaning !== "op" && meaning !== "count",
  );
  if (meanings.includes("problem") && !hasSizes) {
    const template = parseTemplate(cellOf("problem"));
    const unused = others.filter(
      ([, { title, meaning }]) => meaning !== "problem" && !isLabel(title),
    );
    return {
      template: { ...template, count: template.count * count },
      unused: unused.map(([, { title }]) => title),
    };
  }
  // Beside m, n and k, an operation is mostly a label, such as "qkv_proj" or "attention".
  const stated = cellOf("op");
  const isProduct = hasGemmSizes(meanings.filter((_, index) => cells[index]));
  const isOnlyLabel = hasSizes && !fieldNames(stated) && (isProduct || schemas.get(stated).isOpen);
  const op = isOnlyLabel ? gemmSchema.op : stated;
  const schema = schemas.get(op);
  const own: [name: string, value: string][] = [];
  const foreign: [title: string, cell: string][] = [];
  for (const [at, column] of others) {
    const name = schema.isOpen ? column.title : fieldOf(column, schema.names);
    if (name)
      own.push([
        name,
        plain(at, schema.isOpen || schema.fields[name]?.role === "scalar" ? "any" : "whole"),
      ]);
    else if (!column.meaning && !isLabel(column.title))
      foreign.push([column.title, cells[at] ?? ""]);
  }
  const { fields, unused } = withForeignColumns(Object.fromEntries(own), foreign, schema, path);
  return { template: { op, fields, count }, unused };
}
