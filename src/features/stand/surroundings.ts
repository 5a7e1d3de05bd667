/** The part of a forest that is kept grown about one viewer. */
import type { Point } from '../../core/part.ts';
import type { Sun } from '../../scene/host.ts';
import { CasterPicker } from './casters.ts';
import type { Layer } from './layer.ts';
import type { HeightAt } from './terrain.ts';
import type { Woods } from './woods.ts';

/** Cells this near are grown at once, whatever it costs. */
const AT_ONCE_METRES = { trees: 40, cover: 8 };
/** The ground's slope is taken over this far each way. */
const SLOPE_METRES = 12;

export class Surroundings {
  readonly eye: Point;
  readonly trees: Layer;
  readonly cover: Layer;
  readonly shadows: CasterPicker;
  /** The plane of the ground about the eye: its slope along X, its height, and its slope along Z. */
  readonly groundPlane: number[] = [0, 0, 0];
  /** The X and Z of the eye when the ground and the light field's trees were last made. */
  readonly sharedAt: [number, number] = [NaN, NaN];
  /** Below 1 among many heavy trees, where detail is given up. */
  crowding = 1;
  windMetres = 0;
  readonly dispose: () => void;

  constructor(woods: Woods, eye: Point, sun: Sun) {
    const window = woods.openWindow();
    this.eye = eye;
    this.trees = window.trees;
    this.cover = window.cover;
    this.shadows = new CasterPicker(eye, sun);
    this.dispose = window.close;
  }

  get isGrown(): boolean {
    return this.trees.grownMetres === Infinity && this.cover.grownMetres === Infinity;
  }

  /** NaN until anything has been shared. */
  get driftedMetres(): number {
    return Math.sqrt((this.eye[0] - this.sharedAt[0]) ** 2 + (this.eye[2] - this.sharedAt[1]) ** 2);
  }

  grow(coverDeadlineMs: number, treeDeadlineMs: number): void {
    const { eye } = this;
    this.cover.follow(eye[0], eye[2], AT_ONCE_METRES.cover, coverDeadlineMs);
    this.trees.follow(eye[0], eye[2], AT_ONCE_METRES.trees, treeDeadlineMs);
  }

  followGround(heightAt: HeightAt): void {
    const [x, y, z] = this.eye;
    const slope = (dx: number, dz: number): number =>
      (heightAt(x + dx, z + dz) - heightAt(x - dx, z - dz)) / (2 * SLOPE_METRES) || 0;
    const height = heightAt(x, z);
    this.groundPlane.splice(0, 3, slope(SLOPE_METRES, 0), Number.isFinite(height) ? height : y, slope(0, SLOPE_METRES));
  }
}
