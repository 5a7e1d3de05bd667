/**
 * Chooses what casts shadows. It does not depend on where the camera looks, and changes only as the eye moves on, so
 * that shadow maps can be kept from frame to frame.
 */
import type { Sun } from '../../scene/host.ts';
import type { Point } from '../../core/part.ts';
import type { Batch } from './batch.ts';
import type { Layer } from './layer.ts';
import { KIND, RADIUS, REACH, reachOf, STRIDE, TOP, X, Y, Z } from './plants.ts';

/** The level that each group of casters is drawn at, and whether wind moves it. */
export const CASTER_GROUPS = [
  { level: 1, sways: true },
  { level: 2, sways: true },
  { level: 2, sways: false },
  { level: 3, sways: false },
  { level: 4, sways: false },
] as const;
const [NEAREST, SWAYING, OVERHEAD, FAR, FARTHEST, NONE] = [0, 1, 2, 3, 4, 5];

export interface Casting {
  /** For each of `CASTER_GROUPS`. */
  casters: readonly Batch[];
  range: number;
}

/** How finely one viewer wants its shadows. */
export interface Want {
  eye: Point;
  detail: number;
  /** Plants within this go to the groups that sway. */
  windMetres: number;
}

/** They are chosen again each time the eye has moved this far. */
export const CASTER_STEP_METRES = 3;
/** A plant of at most this size is small, and casts only this near. A larger one casts from farther in proportion. */
const [SMALL_METRES, SMALL_CASTS_METRES] = [2.5, 15];
const SMALL_REACH = /* @__PURE__ */ reachOf(SMALL_METRES);
/** For a tree of the reference size: how near it stands, and how near its shadow falls, to be drawn finely. */
const [NEAREST_METRES, OVERHEAD_METRES, FAR_METRES] = [26, 30, 70];
const LONGEST_SHADOW_METRES = 120;
const FARTHEST_METRES = 130;

export class CasterPicker {
  /** Metres from the eye within which they were last chosen. */
  radius = 0;
  readonly #eye: Point;
  readonly #sun: Sun;
  /** The eye, the sun, and the eye's place in the sun's box, as they were. */
  readonly #chosenFor = new Float64Array(10).fill(NaN);

  constructor(eye: Point, sun: Sun) {
    this.#eye = eye;
    this.#sun = sun;
  }

  get isStale(): boolean {
    const was = this.#chosenFor;
    const eye = this.#eye;
    const { direction, shadowDistance } = this.#sun;
    const moved = (eye[0] - was[0]) ** 2 + (eye[1] - was[1]) ** 2 + (eye[2] - was[2]) ** 2;
    const turned = direction[0] * was[3] + direction[1] * was[4] + direction[2] * was[5];
    const slid =
      Math.abs(this.#inBox(0, was[0], was[1], was[2]) - was[6]) +
      Math.abs(this.#inBox(1, was[0], was[1], was[2]) - was[7]);
    const perMetre = this.#boxPerMetre();
    const sameBox = slid <= 2 * CASTER_STEP_METRES * perMetre && Math.abs(perMetre - was[8]) <= 0.05 * perMetre;
    return !(moved < CASTER_STEP_METRES ** 2 && turned > 0.9995 && sameBox && shadowDistance === was[9]);
  }

  /** Call before `pick`. */
  begin(shadowMetres: number | undefined): void {
    const [eye, sun] = [this.#eye, this.#sun];
    this.#chosenFor.set([
      ...eye,
      ...sun.direction,
      this.#inBox(0, ...eye),
      this.#inBox(1, ...eye),
      this.#boxPerMetre(),
      sun.shadowDistance,
    ]);
    this.radius = shadowMetres ?? Math.min(sun.shadowDistance || Infinity, FARTHEST_METRES);
  }

  /** Adds a layer's casters. A plant that another viewer wants finer, or wants first, is left to that one. */
  pick(layer: Layer, kinds: readonly Casting[], wants: readonly Want[], own: number): void {
    if (!this.#sun.light || !this.radius) return;
    layer.forEachWithin(this.radius + LONGEST_SHADOW_METRES, ({ plants }) => {
      for (let at = 0; at < plants.length; at += STRIDE) {
        const { casters, range } = kinds[plants[at + KIND]];
        const group = this.#groupOf(plants, at, range, wants[own]);
        let isOurs = group !== NONE;
        for (let i = 0; isOurs && i < wants.length; i++)
          isOurs = i === own || this.#groupOf(plants, at, range, wants[i]) >= group + +(i < own);
        if (isOurs) casters[group].add(plants, at, 1);
      }
    });
  }

  #groupOf(plants: Float32Array, at: number, range: number, { eye, detail, windMetres }: Want): number {
    const x = plants[at + X] - eye[0];
    const z = plants[at + Z] - eye[2];
    const metres = Math.sqrt(x * x + z * z);
    const reach = plants[at + REACH];
    const times = Math.max((reach / SMALL_REACH) ** 2, 1);
    if (metres > Math.min(range, SMALL_CASTS_METRES * times * times)) return NONE;

    // From the eye to the nearest point of the shadow, on level ground.
    const { direction: sun } = this.#sun;
    const height = plants[at + TOP] - plants[at + Y];
    const longest = Math.min(height / Math.max(sun[1], 1e-3), LONGEST_SHADOW_METRES);
    const along = Math.min(Math.max((x * sun[0] + z * sun[2]) / (sun[0] ** 2 + sun[2] ** 2 + 1e-9), 0), longest);
    const gap = Math.sqrt((x - along * sun[0]) ** 2 + (z - along * sun[2]) ** 2) - plants[at + RADIUS];
    if (gap > this.radius) return NONE;
    const room = 1 + (height / 2 + plants[at + RADIUS] + 2 * CASTER_STEP_METRES) * this.#boxPerMetre();
    for (let axis = 0; axis < 2; axis++)
      if (Math.abs(this.#inBox(axis, plants[at + X], plants[at + Y] + height / 2, plants[at + Z])) > room) return NONE;

    if (metres < NEAREST_METRES * detail * reach + CASTER_STEP_METRES) return NEAREST;
    if (metres < windMetres + CASTER_STEP_METRES) return SWAYING;
    return gap < OVERHEAD_METRES * detail ? OVERHEAD : gap < FAR_METRES * detail ? FAR : FARTHEST;
  }

  /** 0 where cascades follow the camera, or the engine has no map. */
  #inBox(axis: number, x: number, y: number, z: number): number {
    const { shadowMatrix: m, shadowDistance } = this.#sun;
    return shadowDistance && m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis];
  }

  #boxPerMetre(): number {
    const { shadowMatrix: m, shadowDistance } = this.#sun;
    return shadowDistance && Math.sqrt(Math.max(m[0] ** 2 + m[4] ** 2 + m[8] ** 2, m[1] ** 2 + m[5] ** 2 + m[9] ** 2));
  }
}
