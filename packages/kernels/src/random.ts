/** A stream of numbers, uniform in [0, 1). */
export type Random = () => number;

/**
 * The same seed gives the same stream on every engine: a Weyl sequence through a bit mixer.
 * @internal
 */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** `length` results of `draw`. */
export function drawValues(length: number, draw: () => number): Float64Array {
  const values = new Float64Array(length);
  for (let index = 0; index < length; index++) values[index] = draw();
  return values;
}

/**
 * Gives each of `extent` positions one of `classes` classes. Every run of that many positions is a
 * fresh shuffle, so all classes occur and no period hides a wrong index.
 */
export function dealClasses(extent: number, classes: number, random: Random): Uint32Array {
  const deck = Uint32Array.from({ length: classes }, (_, index) => index);
  const dealt = new Uint32Array(extent);
  for (let position = 0; position < extent; position++) {
    const top = position % classes;
    const picked = top + Math.floor(random() * (classes - top));
    const card = deck[picked] as number;
    deck[picked] = deck[top] as number;
    deck[top] = card;
    dealt[position] = card;
  }
  return dealt;
}
