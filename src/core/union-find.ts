/** Numbered items that are joined into groups, in near-constant time each. */
export class UnionFind {
  readonly #parents: Uint32Array;

  constructor(count: number) {
    this.#parents = new Uint32Array(count);
    for (let item = 0; item < count; item++) this.#parents[item] = item;
  }

  /** The item that stands for this one's group. */
  find(item: number): number {
    const parents = this.#parents;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  /** What stood for the group of `kept` stands for both. */
  join(kept: number, other: number): void {
    this.#parents[this.find(other)] = this.find(kept);
  }

  /** Joins the three corners of each triangle. */
  joinTriangles(corners: ArrayLike<number>): this {
    for (let i = 0; i < corners.length; i++) this.join(corners[i - (i % 3)], corners[i]);
    return this;
  }
}
