/** Chooses what the camera draws: culled by its frustum and by the horizon, at a level of detail, nearest first. */
import type { Point } from '../../core/part.ts';
import type { View } from '../../scene/host.ts';
import type { Batch } from './batch.ts';
import { Horizon } from './horizon.ts';
import type { Layer } from './layer.ts';
import {
  BOTTOM,
  CORE_RADIUS,
  CORE_TOP,
  FLOOR_REACH,
  KIND,
  LEVEL,
  RADIUS,
  REACH,
  STRIDE,
  TOP,
  X,
  Y,
  Z,
  type Cell,
} from './plants.ts';

export interface Drawn {
  /** A batch for each level, which several may share. */
  views: readonly Batch[];
  /** Metres by which it has shrunk away. */
  range: number;
  /** What `coveredWidths` measured. */
  widths: Float32Array;
}

/** Metres at which a plant of the reference size leaves each level. The last level is its impostor. */
const LEVEL_METRES = [17, 34, 64];
export const IMPOSTOR_LEVEL = 3;
/** A plant goes back to a finer level only this much nearer, so that a bobbing head does not flick it. */
const HYSTERESIS = 0.96;
/** Plants shrink over this last share of their range. */
const FADE = 0.2;
/** Room for wind and for cards that have grown. */
const ROOM = 1.15;
/** Beyond this a trunk is narrower than the horizon's bins. */
const OCCLUDER_METRES = 120;
/** The zoom of a 50° view, for which the distances are given. */
const REFERENCE_ZOOM = 2.14;
/** Sort keys hold a distance in sixteenths of a metre, above an index. */
const INDICES = 2 ** 22;

/** On `medium`, the triangles of all the trees about the eye, of which a view holds up to half. */
const TRIANGLES_ALL_ROUND = 900_000;
const LEAST_SHARE_OF_DETAIL = 0.6;

/** What multiplies the detail where trees are heavy or close together. There they also hide each other's changes. */
export function crowdingAt(layer: Layer, kinds: readonly Drawn[], eye: Point): number {
  let triangles = 0;
  layer.forEachWithin(2 * LEVEL_METRES[IMPOSTOR_LEVEL - 1], ({ plants }) => {
    for (let at = 0; at < plants.length; at += STRIDE) {
      const scaled = Math.sqrt((plants[at + X] - eye[0]) ** 2 + (plants[at + Z] - eye[2]) ** 2) / plants[at + REACH];
      triangles += kinds[plants[at + KIND]].views[levelAt(scaled, 0)].triangles;
    }
  });
  // The trees within a level's reach go with the square of the detail.
  return Math.min(Math.max(Math.sqrt(TRIANGLES_ALL_ROUND / triangles), LEAST_SHARE_OF_DETAIL), 1);
}

function levelAt(scaledMetres: number, last: number): number {
  let level = 0;
  while (level < IMPOSTOR_LEVEL && scaledMetres > LEVEL_METRES[level] * (level < last ? HYSTERESIS : 1)) level++;
  return level;
}

/** A list that is sorted by distance and allocates only when it grows. */
class Queue {
  length = 0;
  #keys = new Float64Array(1024);

  /** Returns the index at which to keep the item. */
  add(metres: number): number {
    if (this.length === this.#keys.length)
      this.#keys = Float64Array.from({ length: 2 * this.length }, (_, i) => this.#keys[i]);
    this.#keys[this.length] = Math.floor(16 * metres) * INDICES + this.length;
    return this.length++;
  }

  sort(): void {
    this.#keys.subarray(0, this.length).sort();
  }

  indexAt(rank: number): number {
    return this.#keys[rank] % INDICES;
  }

  metresAt(rank: number): number {
    return Math.floor(this.#keys[rank] / INDICES) / 16;
  }
}

export class ViewPicker {
  /** Multiplies the distances between levels. */
  detail = 1;
  cull = true;
  /** Plants in the frustum that the horizon hid, in the last frame. */
  hidden = 0;
  readonly #eye: Point;
  readonly #lens: Pick<View, 'toClip' | 'zoom'>;
  readonly #planes = new Float64Array(16);
  readonly #horizon = new Horizon();
  readonly #cellQueue = new Queue();
  readonly #cells: Cell[] = [];
  readonly #plantQueue = new Queue();
  readonly #near: { plants: Float32Array; at: number; batch: Batch; shrink: number }[] = [];
  #cellMetres = 0;
  #widest = 0;

  constructor(eye: Point, lens: Pick<View, 'toClip' | 'zoom'>) {
    this.#eye = eye;
    this.#lens = lens;
  }

  /** Fills the batches of a layer's kinds. */
  pick(layer: Layer, kinds: readonly Drawn[], rangeMetres: number, occlude: boolean): void {
    const { toClip, zoom } = this.#lens;
    for (let i = 0; i < 16; i++)
      this.#planes[i] = toClip[4 * (i & 3) + 3] + (i & 4 ? -1 : 1) * toClip[4 * (i & 3) + (i >> 3)];
    const queue = this.#cellQueue;
    queue.length = this.#plantQueue.length = this.#widest = this.hidden = 0;
    this.#cellMetres = layer.cellMetres;
    layer.forEachWithin(rangeMetres, this.#queueCell);
    queue.sort();

    const occluding = occlude && this.cull && zoom > 0;
    if (occluding) this.#horizon.clear();
    const detail = this.detail * Math.min(Math.max((zoom || REFERENCE_ZOOM) / REFERENCE_ZOOM, 0.6), 4);
    // What is raised must lie wholly before all that is still to be tested.
    const lag = Math.SQRT2 * layer.cellMetres + ROOM * this.#widest;
    for (let rank = 0, raised = 0; rank < queue.length; rank++) {
      for (; occluding && queue.metresAt(raised) + lag < queue.metresAt(rank); raised++)
        this.#raise(this.#cells[queue.indexAt(raised)], queue.metresAt(raised), kinds);
      this.#pickCell(this.#cells[queue.indexAt(rank)], kinds, detail, occluding && raised > 0);
    }

    this.#plantQueue.sort();
    for (let rank = 0; rank < this.#plantQueue.length; rank++) {
      const { plants, at, batch, shrink } = this.#near[this.#plantQueue.indexAt(rank)];
      batch.add(plants, at, shrink);
    }
  }

  /** Whether an upright box about (x, z) reaches into the frustum. */
  #sees(x: number, z: number, halfWidth: number, bottom: number, top: number): boolean {
    const p = this.#planes;
    for (let i = 0; this.cull && i < 16; i += 4) {
      const reach = halfWidth * (Math.abs(p[i]) + Math.abs(p[i + 2])) + p[i + 1] * (p[i + 1] > 0 ? top : bottom);
      if (p[i] * x + p[i + 2] * z + p[i + 3] + reach < 0) return false;
    }
    return true;
  }

  readonly #queueCell = (cell: Cell): void => {
    const size = this.#cellMetres;
    const x = (cell.column + 0.5) * size;
    const z = (cell.row + 0.5) * size;
    const bottom = cell.plants.length ? cell.bottom : cell.floor;
    if (bottom === -Infinity || !this.#sees(x, z, size / 2 + ROOM * cell.widest, bottom, Math.max(cell.top, bottom)))
      return;
    this.#widest = Math.max(this.#widest, cell.widest);
    this.#cells[this.#cellQueue.add(Math.sqrt((x - this.#eye[0]) ** 2 + (z - this.#eye[2]) ** 2))] = cell;
  };

  #raise(cell: Cell, metres: number, kinds: readonly Drawn[]): void {
    const { column, row, floor, plants } = cell;
    const eye = this.#eye;
    const size = this.#cellMetres;
    const horizon = this.#horizon;
    if (floor > -Infinity)
      horizon.raise((column + 0.5) * size - eye[0], (row + 0.5) * size - eye[2], FLOOR_REACH * size, floor - eye[1]);
    if (this.#hidesCell(cell)) return;
    for (let at = 0; at < plants.length; at += STRIDE) {
      const x = plants[at + X] - eye[0];
      const z = plants[at + Z] - eye[2];
      if (metres < OCCLUDER_METRES && plants[at + CORE_RADIUS] > 0)
        horizon.raise(x, z, plants[at + CORE_RADIUS], plants[at + CORE_TOP] - eye[1]);
      if (plants[at + TOP] > plants[at + Y])
        horizon.veil(x, z, plants[at + Y] - eye[1], plants[at + TOP] - plants[at + Y], kinds[plants[at + KIND]].widths);
    }
  }

  #hidesCell({ column, row, widest, top }: Cell): boolean {
    const eye = this.#eye;
    const size = this.#cellMetres;
    return this.#horizon.hides(
      (column + 0.5) * size - eye[0],
      (row + 0.5) * size - eye[2],
      Math.SQRT1_2 * size + widest,
      top - eye[1],
    );
  }

  #pickCell(cell: Cell, kinds: readonly Drawn[], detail: number, occluding: boolean): void {
    const { plants } = cell;
    const eye = this.#eye;
    const horizon = this.#horizon;
    const size = this.#cellMetres;
    if (occluding && this.#hidesCell(cell)) {
      this.hidden += plants.length / STRIDE;
      return;
    }
    for (let at = 0; at < plants.length; at += STRIDE) {
      const x = plants[at + X] - eye[0];
      const z = plants[at + Z] - eye[2];
      const top = plants[at + TOP];
      const radius = plants[at + RADIUS];
      const above = Math.max(eye[1] - top, plants[at + Y] - eye[1], 0);
      const metres = Math.sqrt(x * x + z * z + above * above);
      const { views, range } = kinds[plants[at + KIND]];
      if (
        metres >= range ||
        !this.#sees(plants[at + X], plants[at + Z], ROOM * radius, plants[at + BOTTOM], top + 0.1 * radius)
      )
        continue;
      if (occluding && horizon.hides(x, z, radius, top - eye[1])) {
        this.hidden++;
        continue;
      }
      const level = (plants[at + LEVEL] = levelAt(metres / (detail * plants[at + REACH]), plants[at + LEVEL]));
      const shrink = Math.min((range - metres) / Math.min(FADE * range, size), 1);
      // Impostors are many, and their cells' order is close enough.
      if (level === IMPOSTOR_LEVEL) views[level].add(plants, at, shrink);
      else this.#queuePlant(plants, at, views[level], shrink, metres);
    }
  }

  #queuePlant(plants: Float32Array, at: number, batch: Batch, shrink: number, metres: number): void {
    const entry = (this.#near[this.#plantQueue.add(metres)] ??= { plants, at, batch, shrink });
    entry.plants = plants;
    entry.at = at;
    entry.batch = batch;
    entry.shrink = shrink;
  }
}
