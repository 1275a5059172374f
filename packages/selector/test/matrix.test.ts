import {
  learnSelector,
  readMatrixProblems,
  readTimingMatrix,
  scoreSelector,
  select,
} from "@kernelpick/selector";
import fc from "fast-check";
import { expect, test } from "vitest";

const records = (text: string) => text.split("\n").map((line) => line.split(","));

const matrix = `split,m,row stride,in,dtype,count,t:m16_w2,t:BLOCK_M=64 warps=4,t:vendor
train,8,8,True,half,3,1,2,inf
train,64,64,False,float,,2,1,
train,512,512,True,half,1,4,1,3
test,16,16,True,half,1,,2,1`;

test("reads sizes, flags, words, counts, parameters and both kinds of missing time", () => {
  const { train, test: held } = readTimingMatrix(records(matrix));
  expect(train.sizes).toEqual(["m"]);
  expect(train.rows[0]).toEqual({
    problem: { op: "matrix", m: 8, row_stride: 8, column_in: 1, dtype: "half" },
    weight: 3,
    micros: { m16_w2: 1, "BLOCK_M=64 warps=4": 2, vendor: Infinity },
  });
  expect(train.kernels.map(({ parameters }) => parameters)).toEqual([
    { m: 16, w: 2 },
    { BLOCK_M: 64, warps: 4 },
    undefined,
  ]);
  expect([train.rows.length, held.rows.length]).toEqual([3, 1]);
});

test("test rows have no part in learning, and are scored by the first kernel that has a time", () => {
  const learn = (text) => learnSelector([readTimingMatrix(records(text)).train]).selector;
  expect(learn(`${matrix}\ntest,9999,1,True,new,1,1,9,9`)).toEqual(learn(matrix));
  expect(scoreSelector(learn(matrix), readTimingMatrix(records(matrix)).test)).toEqual({
    efficiency: 0.5,
    fifthPercentile: 0.5,
  });
});

test("problems are read by heading, in any order or case, beside other columns", () => {
  const { columns } = readTimingMatrix(records(matrix)).train;
  expect(readMatrixProblems(columns, records("x,dtype, M ,in,row stride\n\n?,half,8,1,9"))).toEqual(
    [{ op: "matrix", m: 8, row_stride: 9, column_in: 1, dtype: "half" }],
  );
  expect(() => readMatrixProblems(columns, records("m\n8"))).toThrow('"row stride" is missing');
});

test.each([
  [",2,inf", ",fast,inf", /row 2: t:BLOCK_M=64 warps=4 must be a time.*"fast"/],
  [",2,inf", ",-2,inf", /row 2.*"-2"/],
  ["train,64", "train,6x4", /row 3: m must be a number, not "6x4"/],
  ["half,3", "half,-3", /row 2: count/],
  ["inf", "inf,7", /row 2 has 10 cells, for 9 headings/],
  [",4,1,3", "", /row 4 has 6 cells, for 9 headings/],
  ["t:vendor", "t:m16_w2", /two columns are called "t:m16_w2"/],
  [/t:/g, "", /no column holds times/],
  ["train,64", "trian,64", /row 3: split must be/],
  [/train/g, "test", /no row marked train/],
  [/.*/gs, "", /empty/],
])("fault %# is refused with its place", (from, to, message) => {
  expect(() => readTimingMatrix(records(matrix.replace(from, to)))).toThrow(message);
});

test("a mutated matrix is learnt from, or refused as bad input", () => {
  const cell = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.double().map(String),
    fc.constantFrom("", "0", "t:", "t:__proto__", "__proto__", "op", "min", '"\\'),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(4), fc.nat(9), cell), { maxLength: 3 }), (changes) => {
      const cells = records(matrix);
      for (const [row, column, value] of changes) cells[row][column] = value;
      let table: ReturnType<typeof readTimingMatrix>["train"];
      try {
        table = readTimingMatrix(cells).train;
      } catch (error) {
        return void expect(error.badInput, error.stack).toBe(true);
      }
      expect(select(learnSelector([table]).selector, table.rows[0].problem).kernel).not.toBeNull();
    }),
    { numRuns: 80 },
  );
});
