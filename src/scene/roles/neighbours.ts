import { remember } from '../../core/remember.ts';
import { hashTriple } from '../../core/weld.ts';
import type { Patch } from './measure.ts';
import { centreOf } from './traits.ts';

/** A trunk and its crown differ in size by at most this many doublings. */
const DOUBLINGS = 3;
/** The tufts of one crown differ in size by less than this. A wall behind ivy, or a bird in a bush, differs by more. */
const MOST_SIZE_RATIO = 4;
/** Bounds the work where templates are piled at the origin. The first to be added are kept. */
const MOST_IN_CELL = 24;

/** Cells of this level are twice as wide as the thing, so that two along each axis hold all that touches it. */
const levelOf = ({ width, height }: Patch): number => Math.ceil(Math.log2(Math.max(width, height))) + 1;
/** Small enough for an engine to keep unboxed. */
const keyOf = (level: number, x: number, z: number): number => hashTriple(level, x, z) >> 2;

/** Finds things of about one size that stand together, in constant time, at any scale. */
export class Neighbours<Thing extends Patch> {
  readonly #cells = new Map<number, Thing[]>();

  add(thing: Thing): void {
    const first = levelOf(thing);
    for (let up = 0, size = 2 ** first; up <= DOUBLINGS; up++, size *= 2) {
      const key = keyOf(first + up, Math.floor(centreOf(thing, 0) / size), Math.floor(centreOf(thing, 2) / size));
      const cell = remember(this.#cells, key, () => []);
      if (cell.length < MOST_IN_CELL) cell.push(thing);
    }
  }

  /** Those of about the size of `patch` whose bounds meet its own. */
  touching(patch: Patch): Set<Thing> {
    const found = new Set<Thing>();
    this.near(patch, (thing) => {
      const ratio = Math.max(thing.width, thing.height) / Math.max(patch.width, patch.height);
      const meets = patch.low.every((low, axis) => low <= thing.high[axis] && patch.high[axis] >= thing.low[axis]);
      if (meets && thing !== patch && ratio > 1 / MOST_SIZE_RATIO && ratio < MOST_SIZE_RATIO) found.add(thing);
    });
    return found;
  }

  /** Visits those that may touch `patch`, and some that do not, perhaps more than once. */
  near(patch: Patch, visit: (thing: Thing) => void): void {
    const first = levelOf(patch);
    for (let up = 0, size = 2 ** first; up <= DOUBLINGS; up++, size *= 2) {
      const x = Math.round(centreOf(patch, 0) / size);
      const z = Math.round(centreOf(patch, 2) / size);
      for (let corner = 0; corner < 4; corner++)
        this.#cells.get(keyOf(first + up, x - (corner & 1), z - (corner >> 1)))?.forEach(visit);
    }
  }
}
