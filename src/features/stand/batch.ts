import type { Point } from '../../core/part.ts';
import type { DrawnMesh } from './engine.ts';
import { X, Y, Z } from './plants.ts';

/** Above the count that some engines keep in a uniform buffer, whose size is part of the shader. */
const FIRST_CAPACITY = 1280;

/** The instances of one level of one kind, which all its parts' meshes draw. */
export class Batch {
  readonly meshes: readonly DrawnMesh[];
  /** Of one instance. */
  readonly triangles: number;
  count = 0;
  /** Goes up with each upload. */
  version = 0;
  #matrices = new Float32Array(16 * FIRST_CAPACITY);
  #anchor: Point = [0, 0, 0];
  #shown = 0;
  #changed = false;

  constructor(meshes: readonly DrawnMesh[], triangles: number) {
    this.meshes = meshes;
    this.triangles = triangles;
    for (const mesh of meshes) mesh.show(this.#matrices, 0, this.#anchor);
  }

  /** Positions are kept from an anchor near the eye, so that they stay exact far from the origin. */
  begin(anchor: Point): void {
    this.count = 0;
    this.#changed = anchor !== this.#anchor;
    this.#anchor = anchor;
  }

  /** `shrink` scales the plant about its foot. */
  add(plants: Float32Array, from: number, shrink: number): void {
    const to = 16 * this.count++;
    if (to === this.#matrices.length) {
      const longer = new Float32Array(2 * to);
      longer.set(this.#matrices);
      this.#matrices = longer;
    }
    const m = this.#matrices;
    const x = Math.fround(plants[from + X] - this.#anchor[0]);
    const y = Math.fround(plants[from + Y] - this.#anchor[1]);
    const z = Math.fround(plants[from + Z] - this.#anchor[2]);
    const same = m[to + X] === x && m[to + Y] === y && m[to + Z] === z && m[to + 15] === 1;
    if (same && m[to] === Math.fround(shrink * plants[from]) && m[to + 2] === Math.fround(shrink * plants[from + 2]))
      return;
    for (let i = 0; i < 12; i++) m[to + i] = shrink * plants[from + i];
    m[to + X] = x;
    m[to + Y] = y;
    m[to + Z] = z;
    m[to + 15] = 1;
    this.#changed = true;
  }

  /** Uploads only if something has changed. */
  end(): void {
    if (this.count === this.#shown && !(this.#changed && this.count)) return;
    this.#shown = this.count;
    this.version++;
    for (let i = 0; i < this.meshes.length; i++) this.meshes[i].show(this.#matrices, this.count, this.#anchor);
  }
}
