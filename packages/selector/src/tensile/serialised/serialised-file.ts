import { always, never, type Predicate } from "@kernelpick/predicates";
import type { Library, Matcher } from "../../library.js";
import type { Catalogue, Mapped, TensileSolution } from "../catalogue.js";
import type { TensileDevice } from "../device.js";
import { readDocument } from "../read/document.js";
import type { Field } from "../read/field.js";
import { placeholderPath, requireBeside } from "../read/folder.js";
import { limits } from "../read/limits.js";
import { typeNamed } from "../rules/data-types.js";
import { readPredicate } from "../rules/predicates.js";
import { readLibrary, readPart } from "./libraries.js";

const neverChosen = "solutions that have it are never chosen";

export function isSerialised(root: Field): boolean {
  return root.has("library") || root.has("solutions");
}

function readSolution(field: Field, file: string, { tolerate }: Catalogue): TensileSolution {
  const index = field.get("index").integer();
  const sizes = field.get("sizeMapping");
  const workspace = sizes.isAbsent ? 0 : sizes.get("workspaceSizePerElemC").integer(0);
  const operands = ["hardwarePredicate", "problemPredicate", "taskPredicate"].map((name) =>
    field.get(name).isAbsent
      ? always
      : tolerate(() => readPredicate(field.get(name), workspace), never, neverChosen),
  );
  const name = field.get("name");
  return {
    name: name.isAbsent ? `solution ${index}` : name.text(),
    file,
    index,
    predicate: { kind: "and", operands },
  };
}

function clausesOf(predicate: Predicate): readonly Predicate[] {
  return predicate.kind === "and" ? predicate.operands.flatMap(clausesOf) : [predicate];
}

/** The device that a predicate asks for, if it names an architecture. */
function deviceOf(predicate: Predicate): TensileDevice[] {
  const demands = new Map(
    clausesOf(predicate).flatMap((clause) =>
      clause.kind === "equal" ? [[clause.property, clause.value] as const] : [],
    ),
  );
  const architecture = demands.get("device.architecture");
  if (typeof architecture !== "string") return [];
  const computeUnits = Number(demands.get("device.computeUnits")) || undefined;
  return [{ architecture, computeUnits, isApu: demands.get("device.isApu") === true }];
}

/** Reads a serialised library, and later the files that its placeholders stand for. */
class SerialisedReader {
  readonly solutions: TensileSolution[] = [];
  readonly hardware: Predicate[] = [];
  private placeholdersLoaded = 0;

  constructor(
    private readonly path: string,
    private readonly catalogue: Catalogue,
    private readonly distance: Matcher | undefined,
  ) {}

  /** `inherited` finds the solutions of the files that lead here. */
  read(root: Field, depth: number, inherited: (index: Field) => TensileSolution): Library {
    const own = new Map<number, TensileSolution>();
    for (const field of root.get("solutions").list()) {
      const index = field.get("index");
      if (own.has(index.integer())) index.refuse(`two solutions have index ${index.integer()}`);
      own.set(index.integer(), readSolution(field, root.place, this.catalogue));
    }
    const solution = (index: Field): TensileSolution =>
      own.get(index.integer()) ?? inherited(index);
    const library = (depth === 0 ? readLibrary : readPart)(root.get("library"), {
      catalogue: this.catalogue,
      distance: this.distance,
      depth,
      solution,
      noteHardware: (predicate) => this.hardware.push(predicate),
      placeholder: (stem, inner) => {
        const path = placeholderPath(stem, this.path);
        return () => this.read(this.load(stem, path), inner, solution);
      },
    });
    for (const each of own.values()) this.solutions.push(each);
    return library;
  }

  private load(stem: Field, path: string): Field {
    if (this.placeholdersLoaded >= limits.placeholdersLoaded) {
      stem.refuse(`at most ${limits.placeholdersLoaded} placeholders can be loaded`);
    }
    requireBeside(path, this.path);
    this.placeholdersLoaded += 1;
    return readDocument(path);
  }
}

export function readSerialised(
  root: Field,
  catalogue: Catalogue,
  distance: Matcher | undefined,
): Mapped {
  const reader = new SerialisedReader(root.place, catalogue, distance);
  const library = reader.read(root, 0, (index) =>
    index.refuse(`no solution has index ${index.integer()}`),
  );
  const { solutions, hardware } = reader;
  const types = root
    .get("solutions")
    .list()
    .map((solution) => solution.get("problemType"))
    .filter((type) => type.has("aType"));
  const inRows = hardware.flatMap(deviceOf);
  return {
    library,
    dialect: types.some((type) => type.has("computeInputType")) ? "TensileLite" : "Tensile",
    solutions,
    devices: inRows.length > 0 ? inRows : solutions.flatMap(({ predicate }) => deviceOf(predicate)),
    precisions: types.flatMap((type) =>
      catalogue.tolerate<Mapped["precisions"]>(
        () => [[typeNamed(type.get("aType"))[0], type.get("highPrecisionAccumulate").flag(false)]],
        [],
        neverChosen,
      ),
    ),
  };
}
