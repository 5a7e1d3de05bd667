import type { LightField } from '../../light/field.ts';
import type { View } from '../../scene/host.ts';
import type { Point } from '../../core/part.ts';

/** Below 1, so that a darker place still looks darker once the eye has settled. */
const COMPLETENESS = 0.85;
/** Games plant far more densely than trees grow. Under this share of the sky it is simply dark. */
const DIMMEST = 1e-4;
const SETTLING_SECONDS = 0.8;
const METER_SECONDS = 0.2;
/** A longer step is a cut, which the eye does not have to follow. */
const CUT_METRES = 8;
/** The eye meters what it looks at as well as where it is. */
const METERED_METRES = [0, 0, 4, 10, 20];

/** The gain for an eye in light that is this share of the open sky's. */
export const adaptedGain = (shareOfOpen: number): number =>
  Math.min(Math.max(shareOfOpen, DIMMEST), 1) ** -COMPLETENESS;

/** One viewer's eye. */
export class Adaptation {
  gain = 1;
  readonly #field: () => LightField;
  readonly #view: View;
  readonly #enabled: boolean;
  readonly #lastEye = new Float64Array(3).fill(NaN);
  #target = 1;
  #sinceMetered = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(field: () => LightField, view: View, enabled: boolean) {
    this.#field = field;
    this.#view = view;
    this.#enabled = enabled;
  }

  private get metresPerUnit(): number {
    return this.#field().metresPerUnit;
  }

  /** Adapts at once. */
  snap(): void {
    this.#meter();
    this.gain = this.#target;
  }

  advance(seconds: number): void {
    if (!this.#enabled) return;
    const { eye } = this.#view;
    const last = this.#lastEye;
    const step = Math.abs(eye[0] - last[0]) + Math.abs(eye[1] - last[1]) + Math.abs(eye[2] - last[2]);
    last.set(eye);
    if (!(step * this.metresPerUnit < CUT_METRES)) this.snap();
    this.gain *= (this.#target / this.gain) ** (1 - Math.exp(-seconds / SETTLING_SECONDS));
    this.#sinceMetered += seconds;
    if (this.#sinceMetered < METER_SECONDS) return;
    this.#sinceMetered = 0;
    // Between frames: the CPU's lookup allocates.
    this.#timer = setTimeout(this.#meter);
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  readonly #meter = (): void => {
    if (!this.#enabled) return;
    const { eye, forward } = this.#view;
    const logs = METERED_METRES.map((metres) => {
      const point = eye.map((at, axis) => at + (forward[axis] * metres) / this.metresPerUnit) as unknown as Point;
      const { sky, skyScatter } = this.#field().sample(point);
      return Math.log(Math.max(sky + skyScatter[1], DIMMEST));
    });
    this.#target = adaptedGain(Math.exp(logs.reduce((sum, value) => sum + value) / logs.length));
  };
}
