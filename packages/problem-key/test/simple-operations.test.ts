import { builtInSchemas, elementwiseSchema } from "@kernelpick/problem-key";
import { expect, test } from "vitest";

test.each([
  "elementwise:formula=where(lt(a;-1e-3);-inf;b[c]),rank=2,n0=8,n1=3,a0=1,a1=-8,aOffset=16,b0=1,bCount=5,bStep=8,cType=i64,c1=1",
  "reduce:rows=4,n=100,type=u8,kind=argMax,last=true",
  "cumsum:n=9,inner=2,reverse=true",
  "scatter:n0=4,reduction=add,x0=1,index0=1,yCount=7,yStep=1",
  "pad:n0=9,size0=4,before0=-1,value=-inf",
  "pool:height=8,outH=4,kernelH=2,strideH=2,kind=average",
  "resize:width=4,outW=8,scaleW=0.5,shiftW=-0.25,mode=linear",
  "gridSample:height=4,width=4,points=9,padding=border",
])("%s is its own key", (key) => {
  expect(builtInSchemas.format(builtInSchemas.parse(key))).toBe(key);
});

test("the result of a formula is dense unless its strides are given", () => {
  const problem = elementwiseSchema.make({ formula: "a", rank: 3, n0: 4, n1: 3, n2: 2, y1: 5 });
  expect(problem).toMatchObject({ y0: 1, y1: 5, y2: 15 });
});

test.each([
  ["elementwise:formula=add(a)", "expected 2 arguments for add at character 6"],
  ["elementwise:formula=sinh(a)", "expected a number, an operand or a function at character 1"],
  ["elementwise:formula=a[b", 'expected "]"'],
  ["elementwise:formula=a)", "expected the end"],
  ["elementwise:formula=a[b]", "aCount is 0"],
  ["elementwise:formula=a,n1=2", "n1=2 needs a rank above 1"],
  ["elementwise:formula=a,yType=u4", "yType must be one of"],
  ["elementwise:formula=clip(clip(a;b;c);clip(d;e;f);add(g;h))", "at most 7 buffers, not 8"],
  [`elementwise:formula=${"neg(".repeat(300)}a${")".repeat(300)}`, "more than 200 levels"],
  ["pad:n0=3,size0=0,mode=edge", "nothing to repeat"],
  ["pad:value=a", "value must be a number"],
  ["reduce:n=0,kind=argMin", "argMin needs an n above 0"],
])("bad problem %# is refused with its cause", (key, cause) => {
  expect(() => builtInSchemas.parse(key)).toThrow(cause);
});
