/**
 * Where the cascades lie, and when each is drawn. They are spheres about the focus, so turning the camera changes
 * nothing, and each map has room for the focus to wander before it must be moved, by whole texels.
 */
import { DEPTH_TEXELS, WIDEST_RADIUS } from '../../shading/sun/shadow.ts';
import type { Frame } from './frame.ts';

/** The first cascade's reach, and so how far small plants cast. */
export const NEAR_METRES = 15;
/** Texels a side in a cell of the coarse map. Maps move by whole cells, which keeps the dither in place too. */
export const CELL = 8;
/** How far the focus may wander, as a share of a cascade's reach. */
const SLACK = 0.08;
/** Texels at a map's rim that the filter may read but no pixel is centred on. */
const GUARD = WIDEST_RADIUS + CELL / 2 + 2;

export class Cascade {
  readonly index: number;
  reach = 0;
  texel = 0;
  /** Along the axes of sun space, from the world's origin. */
  readonly centre: Float64Array = new Float64Array(3);
  /** The shader's view: the centre from the focus, and the texel. */
  readonly uniform: Float32Array = new Float32Array(4);
  /** `soon` is for what moves all the time, and may wait. */
  redraw: 'no' | 'soon' | 'now' = 'now';
  /** Goes up each time the map is moved. */
  placings = 0;
  readonly #size: number;
  #turns = -1;
  #drawnIn = -Infinity;

  constructor(index: number, size: number) {
    this.index = index;
    this.#size = size;
  }

  /** Moves the map if it no longer covers its sphere. */
  follow({ place, turns }: Frame, reach: number): void {
    const { centre } = this;
    const wandered = (place[0] - centre[0]) ** 2 + (place[1] - centre[1]) ** 2 + (place[2] - centre[2]) ** 2;
    const step = CELL * this.texel;
    if (turns !== this.#turns || reach !== this.reach || wandered > (SLACK * reach + step / 2) ** 2) {
      this.#turns = turns;
      this.reach = reach;
      this.placings++;
      this.texel = ((1 + SLACK) * reach) / (this.#size / 2 - GUARD);
      for (let i = 0; i < 3; i++) centre[i] = CELL * this.texel * Math.round(place[i] / (CELL * this.texel));
      this.redraw = 'now';
    }
    for (let i = 0; i < 3; i++) this.uniform[i] = centre[i] - place[i];
    this.uniform[3] = this.texel;
  }

  /** Whether a sphere, given in sun space, can shade anything that this cascade serves. */
  sees(x: number, y: number, z: number, radius: number): boolean {
    const { centre } = this;
    const within = (this.#size / 2) * this.texel + radius;
    return (x - centre[0]) ** 2 + (y - centre[1]) ** 2 < within * within && z - centre[2] < within;
  }

  /** Each cascade follows steady motion half as often as the one before, and in frames of its own. */
  isDue(frame: number): boolean {
    if (this.redraw !== 'soon') return this.redraw === 'now';
    const period = 2 ** this.index;
    return frame % period === period >> 1 || frame - this.#drawnIn > period;
  }

  markDrawn(frame: number, complete: boolean): void {
    this.#drawnIn = frame;
    this.redraw = complete ? 'no' : 'now';
  }

  /** Writes the column-major matrix from the world to this map's clip space. */
  toClip({ axisX, axisY, axisZ }: Frame, halfDepth: boolean, topFirst: boolean, matrix: Float64Array): void {
    const across = 2 / (this.#size * this.texel);
    for (let row = 0; row < 3; row++) {
      const axis = row === 0 ? axisX : row === 1 ? axisY : axisZ;
      const scale = row === 2 ? (halfDepth ? 1 : 2) / (DEPTH_TEXELS * this.texel) : row && topFirst ? -across : across;
      for (let column = 0; column < 3; column++) matrix[4 * column + row] = axis[column] * scale;
      matrix[12 + row] = (row === 2 && halfDepth ? 0.5 : 0) - this.centre[row] * scale;
    }
    matrix[15] = 1;
  }
}

/** In metres. From the first, each reaches the same factor further than the one before. */
export function reachOf(index: number, count: number, distance: number): number {
  const near = Math.min(NEAR_METRES, distance / count);
  return index >= count - 1 ? distance : near * (distance / near) ** (index / (count - 1));
}
