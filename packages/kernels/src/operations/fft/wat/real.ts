import type { RealPlan } from "@kernelpick/fft-planner";
import { defineComplex } from "./convolution.js";
import { get, integer, type Module, plus } from "./module.js";
import { eachPoint } from "./pointwise.js";

/**
 * Defines `(from, to)`, which may be one place. Forwards it turns the transform of `half` packed
 * points, with the first repeated at the end, into a real signal's spectrum. Backwards it undoes that.
 */
function defineUntangle(module: Module, name: string, half: number, inverse: boolean): string {
  const count = Math.floor(half / 2) + 1;
  const roots = module.table(`${name}.roots`, { table: "roots", period: 2 * half, count });
  return module.define(name, "Combines each bin with its mirror image.", ["from", "to"], (body) => {
    body.set("fromMirror", plus(get("from"), half * module.pointBytes));
    body.set("toMirror", plus(get("to"), half * module.pointBytes));
    body.set("root", roots);
    const cursors = { from: 1, to: 1, root: 1, fromMirror: -1, toMirror: -1 } as const;
    eachPoint(module, body, { count, inverse, cursors }, ({ math, load, store }) => {
      const [low, high] = [load("from"), math.keep("high", math.conjugate(load("fromMirror")))];
      const difference = math.keep("difference", math.subtract(low, high));
      const rotated = math.timesPoints(math.keep("turned", math.turn(difference)), load("root"));
      const sum = math.add(low, high);
      const even = math.keep("even", inverse ? sum : math.scale(0.5, sum));
      const odd = math.keep("odd", inverse ? rotated : math.scale(0.5, rotated));
      store("to", math.add(even, odd));
      store("toMirror", math.conjugate(math.subtract(even, odd)));
    });
  });
}

/** An even length, as a complex transform of pairs of samples. */
function definePacked(module: Module, name: string, plan: RealPlan, inverse: boolean): string {
  const { type, pointBytes } = module;
  const half = plan.complex.length;
  const complex = defineComplex(module, `${name}.packed`, plan.complex, inverse);
  const untangle = defineUntangle(module, `${name}.untangle`, half, inverse);
  const comment = `Transforms ${plan.length} real samples as ${half} pairs.`;
  return module.define(name, comment, ["from", "to"], (body) => {
    const [from, to, lastBytes] = [get("from"), get("to"), half * pointBytes];
    if (inverse) {
      const packed = module.scratch(`${name}.points`, half + 1);
      const ends = `(${type}.load ${from}) (${type}.load offset=${lastBytes} ${from})`;
      body.call(untangle, from, packed);
      body.add(
        ";; The first and last bins of a real signal are real, whatever the input says.",
        `(${type}.store ${packed} (${type}.add ${ends}))`,
        `(${type}.store offset=${pointBytes / 2} ${packed} (${type}.sub ${ends}))`,
      );
      body.call(complex, packed, to);
    } else {
      body.call(complex, from, to);
      for (const part of [0, pointBytes / 2]) {
        body.add(
          `(${type}.store offset=${lastBytes + part} ${to} (${type}.load offset=${part} ${to}))`,
        );
      }
      body.call(untangle, to, to);
    }
  });
}

/** An odd length, as a complex transform of the whole length. */
function defineWidened(module: Module, name: string, plan: RealPlan, inverse: boolean): string {
  const { type, pointBytes } = module;
  const { length } = plan;
  const [bins, realBytes] = [(length + 1) / 2, pointBytes / 2];
  const complex = defineComplex(module, `${name}.widened`, plan.complex, inverse);
  const before = module.scratch(`${name}.before`, length + 1);
  const after = module.scratch(`${name}.after`, length);
  const comment = `Transforms ${length} real samples as complex ones.`;
  return module.define(name, comment, ["from", "to"], (body) => {
    const point = body.set("point", before);
    if (inverse) {
      body.set("mirror", plus(before, length * pointBytes));
      const cursors = { from: 1, point: 1, mirror: -1 } as const;
      eachPoint(module, body, { count: bins, cursors }, ({ math, load, store }) => {
        const bin = load("from");
        store("point", bin);
        store("mirror", math.conjugate(bin));
      });
      body.call(complex, before, after);
      body.set("point", after);
      body.repeat(length, { point: pointBytes, to: realBytes }, () =>
        body.add(`(${type}.store ${get("to")} (${type}.load ${point}))`),
      );
    } else {
      body.repeat(length, { from: realBytes, point: pointBytes }, () =>
        body.add(
          `(${type}.store ${point} (${type}.load ${get("from")}))`,
          `(${type}.store offset=${realBytes} ${point} (${type}.const 0))`,
        ),
      );
      body.call(complex, before, after);
      body.add(`(memory.copy ${get("to")} ${after} ${integer(bins * pointBytes)})`);
    }
  });
}

/** Defines `(from, to)`, from a real signal to its spectrum or, if `inverse`, back. */
export function defineReal(module: Module, name: string, plan: RealPlan, inverse: boolean): string {
  const define = plan.complex.length < plan.length ? definePacked : defineWidened;
  return define(module, name, plan, inverse);
}
