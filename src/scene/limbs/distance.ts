/** Distance over a surface, by fast marching (Kimmel and Sethian 1998). */
import { dot, type Vec3 } from '../../shading/gpu.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { nextCorner, vectorAt, type WeldedMesh } from './mesh.ts';

/** A binary heap that gives back the item with the least key. */
class Queue {
  readonly #keys: number[] = [];
  readonly #items: number[] = [];

  push(item: number, key: number): void {
    let at = this.#keys.length;
    for (let up = (at - 1) >> 1; at > 0 && this.#keys[up] > key; at = up, up = (at - 1) >> 1) this.#move(up, at);
    this.#keys[at] = key;
    this.#items[at] = item;
  }

  pop(): number | undefined {
    const keys = this.#keys;
    const least = this.#items[0];
    const last = keys.length - 1;
    let at = 0;
    for (let down = 1; down < last; at = down, down = 2 * at + 1) {
      if (keys[down + 1] < keys[down]) down++;
      if (keys[down] >= keys[last]) break;
      this.#move(down, at);
    }
    if (last > 0) this.#move(last, at);
    keys.pop();
    this.#items.pop();
    return least;
  }

  #move(from: number, to: number): void {
    this.#keys[to] = this.#keys[from];
    this.#items[to] = this.#items[from];
  }
}

/** When a straight front that passed `a` and then, `delay` later, `b` reaches `c`; counted from `a`. */
function arrival(a: Vec3, b: Vec3, c: Vec3, delay: number): number {
  const [edge, away] = [b.sub(a), c.sub(a)];
  const width = Math.sqrt(dot(edge, edge));
  const x = dot(away, edge) / width;
  const y = Math.sqrt(Math.max(0, dot(away, away) - x * x));
  const sine = Math.max(-1, Math.min(1, delay / width));
  const crossing = Math.max(0, Math.min(width, x - (y * sine) / Math.sqrt(1.000001 - sine * sine)));
  return (crossing * delay) / width + Math.sqrt((x - crossing) ** 2 + y * y);
}

/** Infinite where no source can be reached. */
export function* surfaceDistance({ points, corners }: WeldedMesh, sources: readonly number[]): Work<Float64Array> {
  const count = points.length / 3;
  const firstCorner = new Int32Array(count).fill(-1);
  const sibling = new Int32Array(corners.length);
  yield* eachItem(corners, (point, corner) => {
    sibling[corner] = firstCorner[point];
    firstCorner[point] = corner;
  });

  const distance = new Float64Array(count).fill(Infinity);
  const settled = new Uint8Array(count);
  const queue = new Queue();
  const offer = (point: number, value: number): void => {
    if (value < distance[point]) queue.push(point, (distance[point] = value));
  };
  const advance = (from: number, beside: number, to: number): void => {
    if (settled[to]) return;
    // A point that the front has not reached may count as later than any path through it.
    const delay = Math.min(distance[beside] - distance[from], 1e30);
    offer(to, distance[from] + arrival(vectorAt(points, from), vectorAt(points, beside), vectorAt(points, to), delay));
  };
  yield* eachItem(sources, (source) => offer(source, 0));
  // Each point is settled once, so that many turns empty the queue.
  yield* eachIndex(count, () => {
    let point = queue.pop();
    while (point !== undefined && settled[point]) point = queue.pop();
    if (point === undefined) return;
    settled[point] = 1;
    for (let corner = firstCorner[point]; corner >= 0; corner = sibling[corner]) {
      const [b, c] = [corners[nextCorner(corner)], corners[nextCorner(nextCorner(corner))]];
      advance(point, b, c);
      advance(point, c, b);
    }
  });
  return distance;
}
