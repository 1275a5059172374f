/** A protobuf field whose payload is these bytes and then `more` that the caller writes. */
export function field(number: number, head: Iterable<number>, more = 0): number[] {
  const [payload, length] = [[...head], [] as number[]];
  for (let rest = payload.length + more; length.length === 0 || rest > 0; rest >>>= 7) {
    length.push((rest & 127) | (rest > 127 ? 128 : 0));
  }
  return [number * 8 + 2, ...length, ...payload];
}
