/** The command's peak memory on a model with large inline weights. */
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { commandPath, withScratchFolder } from "../../paths.js";
import { field } from "../../protobuf.js";
import { modelPath } from "./accuracy.js";

export interface Memory {
  readonly fileBytes: number;
  readonly shapesPeakBytes: number;
  readonly problemsPeakBytes: number;
}

/** GPT-2 with tensors of 125³ floats appended, as raw bytes and as lists of floats in turn. */
function writeLargeModel(path: string, tensors: number): void {
  const weights = Buffer.alloc(4 * 125 ** 3, 1);
  appendFileSync(path, readFileSync(modelPath("gpt2-kv-topk")));
  for (let index = 0; index < tensors; index++) {
    const description = [8, 125, 8, 125, 8, 125, 16, 1, ...field(8, Buffer.from(`extra${index}`))];
    const tensor = [...description, ...field(index % 2 ? 9 : 4, [], weights.length)];
    appendFileSync(path, Buffer.from(field(7, field(5, tensor, weights.length), weights.length)));
    appendFileSync(path, weights);
  }
}

function peakBytes(...words: string[]): number {
  const report = "process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
  const command = ["--import", `data:text/javascript,${report}`, commandPath, ...words];
  const printed = execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" });
  return 1024 * Number(printed.trim().split("\n").at(-1));
}

export function measureMemory(tensors: number): Promise<Memory> {
  return withScratchFolder(async (folder) => {
    const path = join(folder, "large.onnx");
    const dims = "batch_size=1,sequence_length=8,past_sequence_length=0,total_sequence_length=8";
    writeLargeModel(path, tensors);
    return {
      fileBytes: statSync(path).size,
      shapesPeakBytes: peakBytes("shapes", path),
      problemsPeakBytes: peakBytes("problems", path, "--dim", dims),
    };
  });
}
