/**
 * A plan of the scene in which each texel describes the nearest tree: its root's height (R + G, above a datum) and
 * its luck (B). A vertex reads it, so the meshes need no attribute and may be merged, instanced or off their origin.
 */
import { toHalf } from '../../core/half.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem, sorted } from '../../core/steps.ts';
import type { DataTexture } from '../../core/texture.ts';
import { clamp, mix, type Vec3 } from '../../shading/gpu.ts';
import type { Point } from '../../core/part.ts';
import { randomAt } from './random.ts';
import { isLying, lengthOf, type Tree } from './trees.ts';

const TEXELS = 256;
/** A larger scene gets a window round the camera. Beyond it, a mesh's origin stands in for its root. */
const MAX_SIDE_METRES = 256;
const STEP_METRES = 32;
/** Room for the outermost crowns. */
const MARGIN_METRES = 16;
/** Few, since a log has many feet. */
const TREES_A_STEP = 32;
/** The trunk that bears an average load. */
const TYPICAL_RADIUS_METRES = 0.3;

/** How much more moss than usual a tree bears, as a share: by its size, and by the luck of the spot where it grows. */
export function luckOf(tree: Tree, seed: number): number {
  // A log takes its moss with it.
  const spot = isLying(tree) ? 0 : randomAt(tree.start, seed)(-0.27, 0.27);
  return spot + clamp(0.17 * Math.log2(tree.radius / TYPICAL_RADIUS_METRES), -0.35, 0.35);
}

/** Where a tree meets the ground: one point, or a row along a log. */
function feetOf(tree: Tree): Vec3[] {
  const count = isLying(tree) ? Math.min(Math.ceil(lengthOf(tree)), 64) : 0;
  return Array.from({ length: count + 1 }, (_, i) => mix(tree.start, tree.end, i / (count || 1)));
}

/** Gives every texel its nearest seed, by two sweeps that hand seeds on. Danielsson 1980. */
function* spread(owners: Int32Array, xs: readonly number[], zs: readonly number[]): Work {
  for (const way of [1, -1]) {
    yield* eachIndex(owners.length, (i) => {
      const at = way > 0 ? i : owners.length - 1 - i;
      const x = at % TEXELS;
      const z = Math.floor(at / TEXELS);
      let least = Infinity;
      let nearest = -1;
      // Itself, the texel before it, and the three in the row before.
      for (let k = 0; k < 5; k++) {
        const back = k < 2 ? k : TEXELS + k - 3;
        const seed = back <= i ? owners[at - way * back] : -1;
        if (seed < 0 || seed === nearest) continue;
        const away = (xs[seed] - x) * (xs[seed] - x) + (zs[seed] - z) * (zs[seed] - z);
        if (away >= least) continue;
        least = away;
        nearest = seed;
      }
      owners[at] = nearest;
    });
  }
}

export class RootMap {
  readonly texture: DataTexture = {
    kind: '2d',
    format: 'rgba16f',
    wrap: 'clamp',
    mipmaps: false,
    width: TEXELS,
    height: TEXELS,
    depth: 1,
    data: new Uint16Array(TEXELS * TEXELS * 4),
    version: 0,
  };
  /** The corner's X and Z, 1 ÷ the side, and the datum, in metres. */
  readonly frame: Float32Array = new Float32Array(4);
  readonly #seed: number;
  #trees: readonly Tree[] = [];
  #low = [0, 0];
  #high = [0, 0];
  #stale = true;
  #drawing: Work | undefined;

  constructor(seed: number) {
    this.#seed = seed;
  }

  setTrees(trees: readonly Tree[]): void {
    let [left, near, right, far] = trees.length ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 0, 0];
    for (const { start, end } of trees) {
      left = Math.min(left, start.x, end.x);
      near = Math.min(near, start.z, end.z);
      right = Math.max(right, start.x, end.x);
      far = Math.max(far, start.z, end.z);
    }
    this.#trees = trees;
    this.#low = [left - MARGIN_METRES, near - MARGIN_METRES];
    this.#high = [right + MARGIN_METRES, far + MARGIN_METRES];
    this.#stale = true;
  }

  /**
   * Every frame. True if a new map is needed, since the trees have changed or the eye has moved far enough. A map that
   * is under way is finished first, so that a fast eye cannot keep every one from being shown.
   */
  aim(eye: Point, metresPerUnit: number): boolean {
    if (this.#drawing) return false;
    const side = Math.min(Math.max(this.#high[0] - this.#low[0], this.#high[1] - this.#low[1]), MAX_SIDE_METRES);
    const left = this.#corner(eye[0] * metresPerUnit, 0, side);
    const near = this.#corner(eye[2] * metresPerUnit, 1, side);
    const { frame } = this;
    if (!this.#stale && Math.max(Math.abs(left - frame[0]), Math.abs(near - frame[1])) < STEP_METRES) return false;
    this.#stale = false;
    this.#drawing = this.#draw(this.#trees, left, near, side);
    return true;
  }

  /** Draws the map that `aim` asked for. The old one is shown until the last step. Several callers may share it. */
  *catchingUp(): Work {
    while (this.#drawing) {
      if (this.#drawing.next().done) this.#drawing = undefined;
      yield;
    }
  }

  /** Whole metres, so that texels stay where they were as the window moves. */
  #corner(eye: number, axis: number, side: number): number {
    return Math.round(Math.max(this.#low[axis], Math.min(eye - side / 2, this.#high[axis] - side)));
  }

  *#draw(all: readonly Tree[], left: number, near: number, side: number): Work {
    const owners = new Int32Array(TEXELS * TEXELS).fill(-1);
    const [xs, zs, texels]: number[][] = [[], [], []];
    const perMetre = TEXELS / side;
    const inside = ({ start }: Tree): boolean =>
      Math.max(Math.abs(start.x - left - side / 2), Math.abs(start.z - near - side / 2)) < side / 2;
    // Where two share a texel, the thicker has it.
    const trees = yield* sorted(all.filter(inside), (a, b) => a.radius - b.radius);
    const datum = trees[0]?.rootY ?? 0;
    const plant = (tree: Tree): void => {
      const luck = toHalf(luckOf(tree, this.#seed));
      for (const { x, y, z } of feetOf(tree)) {
        const [column, row] = [(x - left) * perMetre, (z - near) * perMetre].map((at) =>
          clamp(at - 0.5, 0, TEXELS - 1),
        );
        // A half float holds whole metres exactly up to 2,048, and the rest to a millimetre.
        const height = y + tree.rootY - tree.start.y - datum;
        owners[Math.round(row) * TEXELS + Math.round(column)] = xs.length;
        xs.push(column);
        zs.push(row);
        texels.push(toHalf(Math.round(height)), toHalf(height - Math.round(height)), luck);
      }
    };
    yield* eachItem(trees, plant, TREES_A_STEP);
    yield* spread(owners, xs, zs);
    const data = new Uint16Array(4 * owners.length);
    yield* eachItem(owners, (owner, at) => {
      if (owner >= 0)
        for (let channel = 0; channel < 3; channel++) data[4 * at + channel] = texels[3 * owner + channel];
    });
    this.texture.data.set(data);
    this.frame.set([left, near, 1 / side, datum]);
    this.texture.version++;
  }
}
