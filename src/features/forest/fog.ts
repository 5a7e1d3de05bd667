/**
 * Lights the engine's own fog. Its colour is exchanged while a camera draws, so that it costs no pixel anything, and
 * whatever takes fog takes the same: unlit materials, particles and the user's shaders too.
 */
import type { Rgb } from '../../core/part.ts';
import { clamp } from '../../light/grid.ts';
import { luminanceOf } from '../../scene/roles/colour.ts';
import type { Adaptation } from './adaptation.ts';
import { RING_METRES, RING_SIZE } from './meter.ts';

/** A scene's fog, in the scene's units. */
export interface Fog {
  /** 1 for exponential fog and 2 for squared, which have a `density`; 0 for linear, which has a `start` and an `end`. */
  power: number;
  density: number;
  start: number;
  end: number;
  /** Linear. */
  readonly color: number[];
  readonly background: number[];
}

/** One engine's fog and flat background. Neither call allocates. */
export interface FogHost {
  /** False if the scene has no fog. A fog that has no formula leaves `fog` as it is. */
  read(fog: Fog): boolean;
  /** Multiplies their linear colours, until the drawing ends. */
  tint(fog: Rgb, background: Rgb): void;
  dispose(): void;
}

/** `beforeClear` is for an engine that clears the canvas before it tells of a camera. */
export type FogHostMaker = (beforeClear: () => void) => FogHost;

/** Under this difference in colour, as a share, a background is meant as the fog's far end. */
const SAME_COLOR = 0.25;
/** A fog that has no formula is taken to close at this many metres. */
const UNKNOWN_FOG_METRES = 60;

const opacityAt = ({ power, density, start, end }: Fog, distance: number): number =>
  power ? 1 - Math.exp(-((density * distance) ** power)) : clamp((distance - start) / (end - start), 0, 1) || 0;

export class Veil {
  readonly host: FogHost;
  readonly #fog: Fog = { power: 0, density: 0, start: 0, end: 0, color: [], background: [] };
  readonly #veil: [number, number, number] = [1, 1, 1];
  readonly #behind: [number, number, number] = [1, 1, 1];

  constructor(host: FogHost) {
    this.host = host;
  }

  /** Gives the next drawing the fog that this eye sees, through the light in these rings. */
  lay(eye: Adaptation, rings: Float32Array): void {
    const fog = this.#fog;
    const { sky, sun, open, kept, base, lift, knee, metresPerUnit, sheltered } = eye;
    const veil = this.#veil.fill(0);
    fog.power = fog.start = 0;
    fog.end = UNKNOWN_FOG_METRES / metresPerUnit;
    if (!this.host.read(fog)) return;

    // Each ring counts for the fog that it adds to the picture. The last stands for all that lies beyond, to twice as far.
    let hidden = 0;
    let weights = 0;
    for (let ring = 0; ring < RING_METRES.length; ring++) {
      const metres = (RING_METRES[ring] + (RING_METRES[ring + 1] ?? 3 * RING_METRES[ring])) / 2;
      const opacity = opacityAt(fog, metres / metresPerUnit);
      const weight = opacity - hidden + 1e-9;
      hidden = opacity;
      weights += weight;
      // Air takes a quarter of the beam, as a sphere does. In the open it also has half of the sky.
      for (let i = 0; i < 3; i++)
        veil[i] +=
          (weight * (4 * eye.ambient(rings, ring, i) + rings[ring * RING_SIZE + 7] * sun[i] + 1e-12)) /
          (2 * sky[i] + sun[i] + 1e-12);
    }
    // The user's colour is for open air, so it stands for the top of the eye's curve.
    const share = luminanceOf(veil[0], veil[1], veil[2]) / weights;
    const gain = (base + lift / (share * open + knee)) / (base + lift / (open + knee));
    let difference = 0;
    let brightness = 0;
    for (let i = 0; i < 3; i++) {
      veil[i] = Math.min(gain * (share + (veil[i] / weights - share) * kept), 1);
      difference += Math.abs(fog.color[i] - fog.background[i]);
      brightness += fog.color[i];
    }
    // A sky of another colour is dimmed only as far as the fog hides it.
    const covered = Math.max(hidden, clamp(2 - difference / (SAME_COLOR * brightness + 1e-9), 0, 1));
    for (let i = 0; i < 3; i++) {
      veil[i] = 1 + (veil[i] - 1) * sheltered;
      this.#behind[i] = 1 + (veil[i] - 1) * covered;
    }
    this.host.tint(veil, this.#behind);
  }
}
