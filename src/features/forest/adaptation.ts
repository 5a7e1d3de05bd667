/** Works out the eye's curve, from the light of open ground and the shade that a viewer's meter finds. */
import { ease } from '../../light/grid.ts';
import type { SceneContext } from '../../scene/context.ts';
import { luminanceOf } from '../../scene/roles/colour.ts';
import { CLOUD_TRANSMITTANCE } from '../../shading/weather/cloud.ts';
import { OPEN_SKY, RING_SIZE } from './meter.ts';

/** The metered shade is drawn this many times as bright as a stock material's, and at least this share of open ground. */
const [OVER_STOCK, LEAST_OF_OPEN] = [2.3, 0.25];
/** It takes at most this share of the sky, so that under cloud a forest is dimmer than a field, and all of the sun. */
const MOST_OF_SKY = 0.45;
/** A low sun still lights what stands upright, so it counts as if it were this high. */
const LOWEST_SUN = 0.3;
/** The curve bends at this share of the metered shade. Higher keeps more contrast in shade, and blackens more. */
const KNEE = 0.28;
/** From deep shade, open ground is drawn at most this many times as bright as it is. */
const MOST_GLARE = 2;
/** The share of the lift that flecks take again, so that they still stand out from lifted shade. */
const FLECK_LIFT = 0.3;
/** Bright light keeps at least this share of its contrast. */
const LEAST_BASE = 0.4;
/** Games plant far more densely than trees grow. Under this share of open ground's light it is simply dark. */
const DIMMEST = 1e-3;
/** Where the viewer has under this share of the metered light, they are shut in, and the eye gives up. */
const ENCLOSED = 0.12;
/** Shade is not lifted past where crowns would draw as a surface of this albedo does on open ground. */
const MIDDLE_GREY = 0.18;
/** Under trees, the share of the light's colour cast that the eye discounts. */
const CAST_DISCOUNTED = 0.6;
/** A thin leaf draws the light of both its sides, which is about this many times that of one. */
const LEAF_SIDES = 1.6;
/** The eye meters the nearest rings. */
const METERED_RINGS = 4;

type Triple = [number, number, number];
const luminance = (rgb: Triple): number => luminanceOf(rgb[0], rgb[1], rgb[2]);

/** 0 in the open or near it, and 1 under trees. */
const shelter = (shareOfSky: number): number => ease((0.84 - shareOfSky) / 0.24);

/** The shading struct `Eye`, for the viewer that is being drawn. */
export class Adaptation {
  readonly neutral: Triple = [0, 0, 0];
  kept = 1;
  lift = 0;
  knee = 1;
  base = 1;
  sunLift = 0;
  sunKnee = 1;
  metresPerUnit = 1;
  /** The same curve, for one side's share of a thin leaf's light. */
  readonly onLeaves: { lift: number; knee: number } = Object.create(this);
  /** Stops. */
  shade = 0;
  crownAlbedo = 0;
  /** How far the viewer is under cover, from 0 to 1. */
  sheltered = 0;
  /** The luminance of open ground's light. */
  open = 1;
  /** Irradiance ÷ π from the sky on level ground, and from the sun facing it. */
  readonly sky: Triple = [0, 0, 0];
  readonly sun: Triple = [0, 0, 0];
  readonly #light: Triple = [0, 0, 0];
  readonly #context: SceneContext;
  readonly #enabled: boolean;

  constructor(context: SceneContext, enabled: boolean) {
    this.#context = context;
    this.#enabled = enabled;
  }

  /** One channel of the mean ambient light in a ring. */
  ambient(rings: Float32Array, ring: number, channel: number): number {
    const at = ring * RING_SIZE;
    return (rings[at] + rings[at + 1 + channel]) * this.sky[channel] + rings[at + 4 + channel] * this.sun[channel];
  }

  /** Allocates nothing. */
  adapt(rings: Float32Array): void {
    const { sky, sun, neutral } = this;
    const { zenith, nadir } = this.#context.sky;
    const { irradiance, direction } = this.#context.sun;
    const { overcast } = this.#context.weather;
    const height = Math.max(direction[1], 0);
    const light = this.#light.fill(0);
    let meanSky = 0;
    for (let i = 0; i < 3; i++) {
      sky[i] = zenith[i] + (irradiance[i] * height * overcast * CLOUD_TRANSMITTANCE) / Math.PI;
      sun[i] = (irradiance[i] * (1 - overcast)) / Math.PI;
      neutral[i] = sky[i] + sun[i] * height;
      for (let ring = 0; ring < METERED_RINGS; ring++) light[i] += this.ambient(rings, ring, i) / METERED_RINGS;
    }
    for (let ring = 0; ring < METERED_RINGS; ring++) meanSky += rings[ring * RING_SIZE] / METERED_RINGS;
    this.sheltered = shelter(rings[0] / rings[OPEN_SKY]);

    const open = (this.open = luminance(neutral) + 1e-12);
    const metered = Math.max(luminance(light), DIMMEST * open);
    const stock = 0.75 * luminance(sky) + 0.25 * luminance(nadir);
    const beam = luminance(sun) + 1e-12;
    const shade = luminance(sky);
    const adapted = Math.min(
      Math.max(OVER_STOCK * stock, LEAST_OF_OPEN * open),
      MOST_OF_SKY * shade + beam * (height && Math.max(height, LOWEST_SUN)),
      (open * MIDDLE_GREY) / this.crownAlbedo,
    );
    const stops = 2 ** this.shade;
    const wanted = (this.#enabled ? Math.max(adapted, metered) : metered) * stops;
    const here = this.ambient(rings, 0, 1);
    const adapting = Math.max(shelter(meanSky / rings[OPEN_SKY]), this.sheltered) * ease(here / (ENCLOSED * metered));
    const knee = (this.knee = KNEE * metered);
    // In the open there is no glare, so there the curve passes through open ground's own light.
    const glare = 1 + this.sheltered * (MOST_GLARE * Math.max(stops, 1) - 1);
    const lift = (this.lift = Math.min(
      (Math.max(wanted - metered, 0) * adapting * (metered + knee)) / metered,
      (glare - LEAST_BASE) * (open + knee),
    ));
    const sunLift = (lift * knee) / (metered + knee);
    const added = (lift * shade) / (shade + knee) + (sunLift * (open - shade)) / (open - shade + metered + knee);
    this.base = Math.min(glare - added / open, 1 + (FLECK_LIFT * lift) / open);
    this.onLeaves.lift = lift / LEAF_SIDES;
    this.onLeaves.knee = knee / LEAF_SIDES;
    this.sunLift = sunLift / beam;
    this.sunKnee = (metered + knee) / beam;
    this.kept = 1 - (this.#enabled ? CAST_DISCOUNTED * this.sheltered : 0);
    for (let i = 0; i < 3; i++) neutral[i] *= (1 - this.kept) / open;
  }
}
