import { rangeOf } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { builtInFamilies, encodeAs, storageBytes } from "@kernelpick/kernels";
import { builtInSchemas } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { afterAll, expect, test } from "vitest";
import { distance, integers } from "./references.js";

const [single, threaded] = [await openWasmDevice(), await openWasmDevice({ threads: 3 })];
afterAll(() => threaded.dispose());

/** What every operand holds after a recorded call, and how many launches that took. */
async function replayed(device, text: string) {
  const problem = builtInSchemas.parse(text);
  const operands = builtInFamilies.find(({ name }) => name === problem.op).operands(problem);
  const buffers = {};
  for (const [seed, { name, type, length }] of operands.entries()) {
    buffers[name] = await device.allocate(length * storageBytes[type]);
    device.write(rangeOf(buffers[name]), encodeAs(type, integers(length, seed).map(Math.abs)));
  }
  const runtime = createRuntime(device);
  const recording = await runtime.record([[problem, buffers]]);
  const written = operands.filter(({ access }) => access !== "read");
  const results = await recording.replay(written.map(({ name }) => buffers[name]));
  const values = results.flatMap((bytes) => [...new Float32Array(bytes)]);
  runtime.dispose();
  return { values, dispatches: recording.dispatches[0] };
}

test
  .runIf(threaded.threads > 1)
  .for([
    "gemm:m=100,n=33,k=70,bias=true,ldc=104,beta=1",
    "gemm:m=100,n=33,k=70,transA=T,transB=T",
    "gemm:m=17,n=201,k=70,bias=true",
    "gemm:m=17,n=201,k=70,transB=T",
    "gemm:m=20,n=21,k=70,batch=7,strideB=0",
    "gemm:m=1000,n=1,k=300",
    "gemm:m=1000,n=3,k=70,bias=true,activation=swiglu",
    "gemm:m=1000,n=1,k=288,typeA=q4,zeroPoints=true,bias=true",
    "gemm:m=100,n=33,k=64,type=u8,typeA=i8,typeC=f32,transA=T,zeroPoints=true,bias=true",
    "conv:channels=8,height=43,width=20,filters=12,kernel=3,stride=2,pad=1,layout=nhwc,residual=true",
    "conv:channels=16,height=20,width=20,filters=16,groups=16,kernel=5,dilation=2,pad=4,layout=nhwc",
    "conv:batch=5,channels=8,height=9,width=9,filters=8,kernel=3,bias=true",
    "elementwise:formula=add(a;b),n0=40001,a0=1,bType=index,b0=2",
    "elementwise:formula=a[b],rank=2,n0=300,n1=90,a0=1,aCount=5,aStep=300,bType=i32,b1=1",
    "reduce:rows=50,n=500,inner=3",
    "pool:height=60,width=60,inner=8,outH=30,outW=30,kernelH=3,strideH=2,padH=1,kernelW=3,kind=average",
    "resize:height=20,width=20,inner=12,outH=80,outW=80,scaleH=0.25,scaleW=0.25,mode=linear",
    "attention:heads=6,kvHeads=3,queries=20,keys=50,headSize=16,layout=tokens,mask=boolean,maskHeadStride=1000",
    "attention:batch=5,queries=30,keys=50,headSize=32,causal=true,lengths=true",
    "softmax:rows=101,n=1001",
    "norm:rows=51,n=1001,scale=true,residual=true,sum=true",
  ])("%s gives the same on threads", async (text) => {
  const [whole, parts] = [await replayed(single, text), await replayed(threaded, text)];
  expect(parts.dispatches).toBeGreaterThan(whole.dispatches);
  expect(distance(parts.values, whole.values)).toBeLessThan(1e-4);
});

test.runIf(threaded.threads > 1)("parts run at once, and a trap in any is reported", async () => {
  // Each part raises its flag and waits for the other's, which one thread could never get past.
  const program = await threaded.compile(`(module (import "device" "memory" (memory 1))
    (func (export "meet") (param $own i32) (param $other i32) (param $traps i32)
      (i32.atomic.store (local.get $own) (i32.const 1))
      (loop $wait (br_if $wait (i32.eqz (i32.atomic.load (local.get $other)))))
      (if (local.get $traps) (then unreachable))))`);
  const flags = await threaded.allocate(8);
  const meeting = (trapping?: number) => {
    const whole = {};
    threaded.fill(rangeOf(flags), 0);
    return [0, 1].map((index) => ({
      program,
      entry: "meet",
      grid: [1, 1, 1],
      part: { whole, index },
      arguments: [
        { range: rangeOf(flags, 4 * index) },
        { range: rangeOf(flags, 4 - 4 * index) },
        { scalar: "i32", value: Number(index === trapping) },
      ],
    }));
  };
  for (const trapping of [0, 1]) {
    await expect(threaded.run(meeting(trapping))).rejects.toMatchObject({ fault: "crashed" });
  }
  await threaded.run(meeting());
  expect([...new Int32Array(await threaded.read(rangeOf(flags)))]).toEqual([1, 1]);
});

test("a count of threads must be whole", async () => {
  await expect(openWasmDevice({ threads: 0 })).rejects.toThrow("threads must be");
});
