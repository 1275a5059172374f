import { quote, SpaceError } from "../errors.js";
import type { Value } from "../expression/tree.js";
import type { Axis, Node } from "./diagram.js";
import type { Point, Space } from "./space.js";

/** The paths of a diagram, as configurations. */
export class DiagramSpace implements Space {
  readonly parameters: Space["parameters"];
  readonly size: number;
  /** Copying this gives every configuration the same shape, which keeps reading them fast. */
  private readonly template: Point;

  constructor(
    private readonly axes: readonly Axis[],
    private readonly root: Node,
    readonly emptiedBy?: string,
  ) {
    this.parameters = Object.fromEntries(axes.map(({ name, values }) => [name, values]));
    this.template = Object.fromEntries(axes.map(({ name }) => [name, 0]));
    this.size = root.count;
  }

  contains(configuration: Point): boolean {
    let node: Node | undefined = this.root;
    for (const { name, values } of this.axes) {
      node = node.next[values.indexOf(configuration[name] as Value)];
      if (!node) return false;
    }
    return node.count > 0 && Object.keys(configuration).length === this.axes.length;
  }

  sample(random: () => number): Point {
    if (this.size === 0)
      throw new SpaceError(`the space is empty because of ${quote(this.emptiedBy)}`);
    const configuration = { ...this.template };
    let node = this.root;
    for (const { name, values } of this.axes) {
      const index = values.length > 1 ? branchAt(node, random() * node.count) : 0;
      configuration[name] = values[index] as Value;
      node = node.next[index] as Node;
    }
    return configuration;
  }

  *[Symbol.iterator](): Iterator<Point> {
    if (this.size === 0) return;
    const configuration = { ...this.template };
    const nodes = [this.root];
    const indices = this.axes.map(() => -1);
    for (let depth = 0; depth >= 0; ) {
      const axis = this.axes[depth];
      if (!axis) {
        yield { ...configuration };
        depth--;
        continue;
      }
      const { next } = nodes[depth] as Node;
      let index = (indices[depth] as number) + 1;
      while (next[index]?.count === 0) index++;
      const child = next[index];
      indices[depth] = child ? index : -1;
      if (child) {
        configuration[axis.name] = axis.values[index] as Value;
        nodes[++depth] = child;
      } else depth--;
    }
  }
}

/** The branch that holds the node's path number `position`. */
function branchAt({ next }: Node, position: number): number {
  let passed = 0;
  for (let index = 0; index < next.length; index++) {
    passed += (next[index] as Node).count;
    if (position < passed) return index;
  }
  return next.findLastIndex(({ count }) => count > 0);
}
