import { readTable } from "@kernelpick/tables";
import { expect, test } from "vitest";

const isHeader = (cells) => cells.includes("x");

function column(text, kind = "any", options = {}) {
  const found: string[] = [];
  readTable(text, { isHeader, ...options }, (row) =>
    found.push(row.plain(row.header.titles.indexOf("x"), kind)),
  );
  return found;
}

test.each([
  ['x,y\n"1,024",1\n1.024,2\n', "any", ["1024", "1.024"]],
  ['x,y\n"1,024","0,5"\n', "any", ["1.024"]],
  ['x,y\n"1,024","0,5"\n"2,000",1\n', "whole", ["1024", "2000"]],
  ["x;y\n1.024;0,5\n", "any", ["1024"]],
  ["x;y\n1.024;0.5\n", "any", ["1.024"]],
  ["x;y\n1.024;0.5\n", "whole", ["1024"]],
  ["x;y\n2.000;0,5\n", "whole", ["2000"]],
  ["x;y\n1,250;1\n42,443;2\n", "measured", ["1.250", "42.443"]],
  ["x;y\n1.342,677;1\n-1,5E-03;2\n", "any", ["1342.677", "-1.5E-03"]],
  ["x\ty\n1'024.5\t1\n1\u00a0024\t2\n1,23,456\t3\n", "any", ["1024.5", "1024", "123456"]],
  ["x;y\nhalf;1\n1..8;2\n1,2,3;3\n", "any", ["half", "1..8", "1,2,3"]],
])("%j has the %s numbers %j", (text, kind, expected) => {
  expect(column(text, kind)).toEqual(expected);
});

test.each([
  ["x;y\n16.384;8.192\n", "any", 'line 2: x is "16.384", which may be 16384 or 16.384'],
  ["x;y\n2.000;1\n", "whole", "may be 2000 or 2;"],
  ["x\ty\n512\t1\n1,024\t1\n", "measured", "line 3"],
  ['Title "\r\n\r\nx,y\r\n1,"a\r\nb"\r\n\r\n"2,3\r\n', "any", "line 7: a quotation mark"],
  ["x,y\n\n1,2,3\n", "any", "line 3: the row has 3 cells and the header 2"],
])("%j is refused", (text, kind, message) => {
  expect(() => column(text, kind)).toThrow(message);
});

test("a row behind # is data if it fits the header and starts with a name", () => {
  const text = "name,x\n#1 qkv,1\n# a comment, with a comma\n# too,2,wide\nlast,3\n";
  expect(column(text)).toEqual(["1", "3"]);
  const warnings: string[] = [];
  const options = { isFreeText: () => false, warn: (message) => warnings.push(message) };
  expect(column("x,y\n#1,2\n3,4\n", "any", options)).toEqual(["3"]);
  expect(warnings).toEqual(['line 2: passed over the row "#1 2"']);
  expect(column("#,x\n#1,5\n#2,6\n")).toEqual(["5", "6"]);
});

test("a delimiter inside the titles is not taken for the table's", () => {
  expect(column("x;t:M=1,w=2;t:M=2,w=2\n1;2;3\n")).toEqual(["1"]);
  expect(column('x,"a;x;b"\n1,2\n')).toEqual(["1"]);
});
