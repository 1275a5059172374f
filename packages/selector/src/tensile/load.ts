import { statSync } from "node:fs";
import type { Matcher } from "../library.js";
import { SelectorError } from "../selector.js";
import type { Catalogue, Mapped } from "./catalogue.js";
import { type LogicFile, readLogicFile } from "./logic/logic-file.js";
import { mergeLogic } from "./logic/merge.js";
import { readDocument, reading } from "./read/document.js";
import { yamlFilesIn } from "./read/folder.js";
import { isSerialised, readSerialised } from "./serialised/serialised-file.js";

interface Loading {
  readonly catalogue: Catalogue;
  readonly distance: Matcher | undefined;
  warn(message: string): void;
}

function loadFolder(folder: string, { catalogue, distance, warn }: Loading): Mapped {
  const files: LogicFile[] = [];
  const faults: SelectorError[] = [];
  for (const path of yamlFilesIn(folder)) {
    try {
      const root = readDocument(path);
      if (isSerialised(root)) warn(`${path} is left out: a serialised library is not merged`);
      else files.push(readLogicFile(root, catalogue, warn));
    } catch (error) {
      if (!(error instanceof SelectorError)) throw error;
      faults.push(error);
    }
  }
  if (files.length === 0 && faults[0]) throw faults[0];
  for (const { message } of faults) warn(`${message}; the file is left out`);
  if (files.length === 0) {
    throw new SelectorError(
      `${folder} holds no Tensile logic; for a serialised library, name its TensileLibrary file`,
    );
  }
  return mergeLogic(files, catalogue, distance);
}

/** Maps a logic file, a folder of them or a serialised library. */
export function load(path: string, loading: Loading): Mapped {
  if (reading(path, () => statSync(path).isDirectory())) return loadFolder(path, loading);
  const { catalogue, distance, warn } = loading;
  const root = readDocument(path);
  if (isSerialised(root)) return readSerialised(root, catalogue, distance);
  const file = readLogicFile(root, catalogue, warn);
  const { metric, fp16AltImpl, fp16AltImplRound, problemType } = file;
  const settings = { ...problemType.settings, metric, fp16AltImpl, fp16AltImplRound };
  return {
    ...mergeLogic([file], catalogue, distance),
    implied: { settings, problems: problemType.text },
  };
}
