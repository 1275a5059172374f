import { builtInSchemas as schemas } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { read } from "./read.js";

const logged = (command: string, label = "LogCmdConvolution") =>
  `MIOpen(HIP): Command [${label}] ./bin/MIOpenDriver ${command}\n`;
const layer = "-n 8 -c 16 -H 20 -W 30 -k 32 -y 3 -x 5 -p 1 -q 2 -u 2 -v 1 -l 1 -j 1";
const key =
  "conv:batch=8,channels=16,height=20,width=30,filters=32,kernel=3,kernelWidth=5,stride=2,strideWidth=1,pad=1,padLeft=2";
const forward = logged(`conv ${layer} -m conv -g 1 -F 1 -t 1`);

async function summary(text: string) {
  const { entries, skipped } = await read(text, { schemas });
  return {
    calls: entries.map(({ problem, count }) => `${schemas.format(problem)} @${count}`),
    skipped: skipped.map(({ reason }) => reason),
  };
}

test("forward calls are counted, searches are not, and backward ones are listed", async () => {
  const log = [
    "epoch 1\n",
    logged(`conv ${layer} -m conv -g 1 -F 1 -t 1`, "LogCmdFindConvolution"),
    forward,
    forward,
    logged(`conv ${layer} -m conv -g 1 -F 2 -t 1`),
    logged(`conv ${layer} -m conv -g 1 -F 4 -t 1`),
    logged("bnorm -n 8 -c 16 -H 20 -W 30 -m 1 --forw 1 -b 0", "LogCmdBNorm"),
  ];
  expect(await summary(log.join(""))).toEqual({
    calls: [`${key} @2`],
    skipped: [
      "a backward convolution, for the data",
      "a backward convolution, for the weights",
      "MIOpen's bnorm, which is no convolution",
    ],
  });
});

test.each([
  [
    logged(
      `convbfp16 ${layer} --in_layout NHWC --fil_layout NHWC --out_layout NHWC -m conv -g 4 -F 1 -t 1`,
    ),
    `${key},groups=4,type=bf16,layout=nhwc`,
  ],
  [
    logged(`conv ${layer} -m trans -g 2 -F 1 -t 1`),
    `${key.replace("=32", "=64")},groups=2,transposed=true`,
  ],
  [
    `MIOpenDriver convfp16 ${layer} \\\n --mode trans -g 2 -F 1 -b 1`,
    `${key},groups=2,transposed=true,type=f16,bias=true`,
  ],
  [
    "./bin/MIOpenDriver conv --in_h 7 -F 1",
    "conv:batch=100,channels=3,height=7,width=32,filters=32,kernel=3",
  ],
])("%s", async (line, expected) => {
  expect(await summary(line)).toEqual({ calls: [`${expected} @1`], skipped: [] });
});

test.each([
  [`convint8 ${layer} -F 1`, /type of convint8/],
  [`conv ${layer} --in_d 4 --spatial_dim 3 -F 1`, /three dimensions/],
  [`conv ${layer} --in_layout CHWN -F 1`, /layout "CHWN"/],
])("%s is skipped", async (command, reason) => {
  expect((await summary(forward + logged(command))).skipped).toEqual([
    expect.stringMatching(reason),
  ]);
});

test("a log cut anywhere in its last line invents no call", async () => {
  for (let length = 0; length < forward.length; length++) {
    const { calls } = await summary(forward + forward.slice(0, length));
    expect([`${key} @1`, `${key} @2`]).toContain(calls.join());
  }
});

test("a wrong value names its line", async () => {
  const wrong = logged(`conv ${layer} -m conv -g 3 -F 1 -t 1`);
  await expect(summary(forward + wrong)).rejects.toThrow(/file:2: groups=3 must divide/);
});
