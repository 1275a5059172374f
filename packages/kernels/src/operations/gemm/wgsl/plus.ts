/** An expression with a constant added, written as one would by hand. */
export function plus(expression: string, offset: number): string {
  return offset === 0 ? expression : `${expression} + ${offset}`;
}
