/** Marches the light field coarsely, ahead of one viewer. The eye and the fog are both worked out from what it finds. */
import type { LightField } from '../../light/field.ts';
import { clamp } from '../../light/grid.ts';
import type { View } from '../../scene/host.ts';

/** How far from the eye each ring of readings lies. */
export const RING_METRES = [0, 3, 8, 16, 32, 64];
/** A ring holds what `LightField.meanLight` writes. */
export const RING_SIZE = 8;
/** After the rings comes the mean direct sky above all trees: a half, if the sky is even. */
export const OPEN_SKY = RING_METRES.length * RING_SIZE;
/** A ring is read ahead, and this far to each side for each step ahead. */
const SPREAD = 0.6;
const SETTLING_SECONDS = 0.5;
const METER_SECONDS = 0.2;
/** A longer step is a cut, which the eye does not have to follow. */
const CUT_METRES = 8;

export class Meter {
  /** As far as the eye has followed them. They start as light in the open. */
  readonly rings: Float32Array = new Float32Array(OPEN_SKY + 1).fill(1);
  readonly #field: () => LightField;
  readonly #view: View;
  readonly #found = this.rings.slice();
  readonly #reading = new Float32Array(RING_SIZE);
  readonly #lastEye = new Float64Array(3).fill(NaN);
  /** Stands for the view and the light of the last march. */
  #marched = NaN;
  #sinceMetered = 0;

  constructor(field: () => LightField, view: View) {
    this.#field = field;
    this.#view = view;
  }

  /** Adapts at once. */
  snap(): void {
    this.#marched = NaN;
    this.#march();
    this.rings.set(this.#found);
  }

  advance(seconds: number): void {
    const { rings } = this;
    const { eye } = this.#view;
    const last = this.#lastEye;
    const step = Math.abs(eye[0] - last[0]) + Math.abs(eye[1] - last[1]) + Math.abs(eye[2] - last[2]);
    last.set(eye);
    if (!(step * this.#field().metresPerUnit < CUT_METRES)) this.snap();
    else if ((this.#sinceMetered += seconds) > METER_SECONDS) this.#march();
    const share = 1 - Math.exp(-seconds / SETTLING_SECONDS);
    for (let i = 0; i < rings.length; i++) rings[i] += (this.#found[i] - rings[i]) * share;
  }

  dispose(): void {}

  #march(): void {
    const { eye, forward } = this.#view;
    const field = this.#field();
    const found = this.#found;
    const reading = this.#reading;
    this.#sinceMetered = 0;
    field.meanLight(eye[0], eye[1], eye[2], reading);
    // New light anywhere in sight changes that at the eye too, however little.
    let state = eye[0] + 2 * eye[1] + 3 * eye[2] + 5 * forward[0] + 7 * forward[2];
    for (let i = 0; i < RING_SIZE; i++) state += reading[i];
    if (state === this.#marched) return;
    this.#marched = state;
    found.fill(0).set(reading);
    field.meanLight(eye[0], eye[1] + 1e3 / field.metresPerUnit, eye[2], reading);
    found[OPEN_SKY] = clamp(reading[0], 0.25, 0.5);
    for (let ring = 1; ring < RING_METRES.length; ring++) {
      // Level, since a ray that looks down would end in the ground.
      const x = (forward[0] * RING_METRES[ring]) / field.metresPerUnit;
      const z = (forward[2] * RING_METRES[ring]) / field.metresPerUnit;
      for (let side = -SPREAD; side < 1; side += SPREAD) {
        field.meanLight(eye[0] + x + side * z, eye[1], eye[2] + z - side * x, reading);
        for (let i = 0; i < RING_SIZE; i++) found[ring * RING_SIZE + i] += reading[i] / 3;
      }
    }
  }
}
