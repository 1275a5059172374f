import { rangeOf } from "@kernelpick/gpu-backend";
import { loadDawn, openDawnDevice } from "@kernelpick/gpu-backend/dawn";
import { dispatchPreparer, webGpuBuffer, webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { describe, expect, test } from "vitest";
import { tryOpening } from "./try-opening.js";

const device = await tryOpening(() => openDawnDevice({ limits: "default", features: [] }));
const source = `
@group(0) @binding(0) var<storage, read_write> total: u32;
@group(0) @binding(1) var<uniform> digit: u32;
@compute @workgroup_size(1) fn append() { total = 10 * total + digit; }`;
const append = (program, range, value, groups = 1) => ({
  program,
  entry: "append",
  arguments: [{ range }, { scalar: "u32", value }],
  grid: [groups, 1, 1],
});
const callersDevice = async () => (await (await loadDawn()).requestAdapter()).requestDevice();

describe.skipIf(!device)("WebGPU", () => {
  test("describes what is enabled, not what the adapter offers", () => {
    expect(device.info).toMatchObject({
      subgroupMax: 0,
      limits: { threadsPerGroup: 256, sharedBytesPerGroup: 16384, bindingBytes: 2 ** 27 },
    });
    expect(device.info.features).not.toContain("shader-f16");
  });

  test("a pipeline past a limit fails to compile", async () => {
    const tooWide = device.compile("@compute @workgroup_size(512) fn main() {}");
    await expect(tooWide).rejects.toMatchObject({ fault: "compile-failed" });
  });

  test("an invalid launch fails, when run and when measured", async () => {
    const tooMany = append(
      await device.compile(source),
      rangeOf(await device.allocate(4)),
      1,
      70000,
    );
    await expect(device.run([tooMany])).rejects.toMatchObject({ fault: "launch-failed" });
    const recording = await device.record([tooMany]);
    await expect(recording.measureMicros()).rejects.toMatchObject({ fault: "launch-failed" });
  });

  test("an invalid write is reported once, by the next operation that waits", async () => {
    const buffer = await device.allocate(8);
    device.write(rangeOf(buffer, 1), Uint32Array.of(1));
    await expect(device.read(rangeOf(buffer))).rejects.toMatchObject({ fault: "launch-failed" });
    expect((await device.read(rangeOf(buffer))).byteLength).toBe(8);
  });

  test("dispatches go into the caller's pass and buffers, each keeping its scalars", async () => {
    const gpuDevice = await callersDevice();
    const borrowed = webGpuDevice(gpuDevice);
    const program = await borrowed.compile(source);
    const storageToCopy = 0x80 | 0x4;
    const total = rangeOf(webGpuBuffer(gpuDevice.createBuffer({ size: 4, usage: storageToCopy })));
    const prepare = dispatchPreparer(gpuDevice);
    const [one, two] = [1, 2].map((digit) => prepare([append(program, total, digit)]));
    const encoder = gpuDevice.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const encode of [one, two, one]) encode(pass);
    pass.end();
    borrowed.dispose();
    gpuDevice.queue.submit([encoder.finish()]);
    expect(new Uint32Array(await webGpuDevice(gpuDevice).read(total))[0]).toBe(121);
  });

  test("every operation reports a lost device", async () => {
    const gpuDevice = await callersDevice();
    const doomed = webGpuDevice(gpuDevice);
    const range = rangeOf(await doomed.allocate(4));
    const dispatch = append(await doomed.compile(source), range, 1);
    const recording = await doomed.record([dispatch]);
    gpuDevice.destroy();
    for (const operation of [
      () => doomed.run([dispatch]),
      () => doomed.read(range),
      () => doomed.allocate(4),
      () => doomed.compile(source),
      () => recording.measureMicros(),
    ]) {
      await expect(operation()).rejects.toMatchObject({ fault: "device-lost" });
    }
  });
});
