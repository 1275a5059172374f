import { always, and, includes, inRange, satisfies } from "@kernelpick/predicates";
import { code } from "../../../source-text.js";
import { storageBytes } from "../../../storage.js";
import { numberArray, pairFunctions } from "../../../toolkit/wgsl/arrays.js";
import { type Binding, type ShaderPart, shaderInterface } from "../../../toolkit/wgsl/bindings.js";
import { builtins, fitsGroup, groupIndex } from "../../../toolkit/wgsl/grid.js";
import { tensors } from "../operands.js";
import { reachOf } from "../signature.js";
import type { Dialect, Entry, Routine, SimtSignature } from "./dialect.js";

/** A buffer may be longer than a binding can be, as long as its tensor is not. */
const bytes = "device.limits.bindingBytes // 256 * 256";

function plainArray(name: string, element: string, writable: boolean = false): Binding {
  return { name, element, writable, argument: { buffer: name, bytes } };
}

function floatArray(buffer: string, type: SimtSignature["type"], vectors: boolean): ShaderPart {
  const writable = buffer === "o";
  const { bindings, source } = numberArray({ buffer, type, vectors, writable, bytes });
  const name = buffer.charAt(0).toUpperCase() + buffer.slice(1);
  const value = vectors ? "vec4f" : "f32";
  const access = writable
    ? `fn put${name}(at: Offset, value: ${value}) { store${name}(u32(at), value); }`
    : `fn fetch${name}(at: Offset) -> ${value} { return decode${name}(load${name}(u32(at))); }`;
  return { bindings, source: `${source}\n${access}` };
}

function maskArray({ maskType }: SimtSignature): ShaderPart {
  if (maskType !== "u8" && maskType !== "i32") return floatArray("mask", maskType, false);
  const entry = maskType === "u8" ? "extractBits(mask[at >> 2], 8 * u32(at & 3), 8)" : "mask[at]";
  return {
    bindings: [plainArray("mask", "u32")],
    source: `fn fetchMask(at: Offset) -> u32 { return ${entry}; }`,
  };
}

function define({ comment, name, takes, gives, body }: Routine): string {
  const parameters = Object.entries(takes).map(([taken, type]) => `${taken}: ${type}`);
  return code`
    ${comment && `// ${comment}`}
    fn ${name}(${parameters.join(", ")})${gives && ` -> ${gives}`} {
      ${body}
    }`;
}

function entryPoint({ name, threads, body }: Entry, bindings: readonly Binding[]): string {
  return code`
    @compute @workgroup_size(${threads})
    fn ${name}(
      ${builtins.replace("thread", "invocation")}
    ) {
      ${bindings.map((binding) => `_ = &${binding.name};`).join(" ")}
      let thread = i32(invocation);
      let block = i32(groupIndex(group, groups));
      ${body}
    }`;
}

export const wgsl: Dialect = {
  language: "wgsl",
  prefix: "wgsl",
  groupsPerUnit: 2,
  specialise: () => ({}),
  // How subgroups map to threads is not specified, so only a search, which verifies, uses them.
  subgroupChoices: ({ features }) => (features.includes("subgroups") ? [false, true] : [false]),
  requires({ type, mask, maskType }, { threads, sharedBytes, lanes }) {
    const fits = (reach: string, elementBytes: number): string =>
      `${reach} <= min((${bytes}) / ${elementBytes}, ${2 ** 31 - 1})`;
    return and(
      fitsGroup(threads, sharedBytes),
      ...tensors.map((tensor) => satisfies(fits(reachOf(tensor), storageBytes[type]))),
      mask === "none" ? always : satisfies(fits(reachOf("mask"), storageBytes[maskType])),
      ...(lanes > 0
        ? [includes("device.features", "subgroups"), inRange("device.subgroupMin", { min: lanes })]
        : []),
    );
  },
  assemble({ summary, signature, subgroups, scalars, sharedQuads, routines, entries }) {
    const parts = [
      ...tensors.map((tensor) => floatArray(tensor, signature.type, signature.aligned)),
      ...(signature.mask === "none" ? [] : [maskArray(signature)]),
    ];
    const bindings = [
      ...parts.flatMap((part) => part.bindings),
      ...(signature.lengths ? [plainArray("lengths", "i32")] : []),
      plainArray("partials", "vec4f", true),
    ];
    const uniforms = { i32: { ...scalars.i32, ...scalars.Offset }, f32: scalars.f32 };
    const shader = shaderInterface(bindings, uniforms, { subgroups });
    return {
      source: code`
        // ${summary}
        ${shader.declarations}

        alias Offset = i32;
        var<workgroup> tile: array<vec4f, ${sharedQuads}>;

        ${groupIndex}

        ${pairFunctions(signature)}

        // A shader may assume that no number is infinite, so this looks at the bits.
        fn isMinusInfinity(value: f32) -> bool { return bitcast<u32>(value) == 0xff800000; }

        ${parts.map(({ source }) => source).join("\n\n")}

        ${routines.map(define).join("\n\n")}

        ${entries.map((entry) => entryPoint(entry, bindings)).join("\n\n")}`,
      launches: entries.map(({ name, blocks, when }) => ({
        ...shader.launch(name, blocks),
        ...(when && { when }),
      })),
    };
  },
};
