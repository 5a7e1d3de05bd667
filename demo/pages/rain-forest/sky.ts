/** The sun, the sky and the haze, which stay about a walker however far they go. */
import { daylight, dome, type Daylight } from '../../forest/daylight.ts';
import type { Stage, Vec3 } from '../../stage/index.ts';
import { mix } from '../../stage/maths.ts';

export interface Day {
  hour: number;
  cloud: number;
  mist: number;
}

const [SUNNY_HAZE, CLOUDY_HAZE]: Vec3[] = [
  [0.115, 0.175, 0.15],
  [0.19, 0.235, 0.22],
];
/** Per metre, with no mist and with the most. */
const [CLEAR_AIR, THICK_AIR] = [0.007, 0.024];
/** The engine's own shadow map, for the steps before `softSun`. It moves in strides, so that its texels stay put. */
const [SHADOW, STRIDE_METRES] = [{ size: 2048, radius: 45, depth: 110 }, 8];

export class Sky {
  light!: Daylight;
  readonly #stage: Stage;
  #dome: { position: { set(x: number, y: number, z: number): unknown } } | undefined;
  #shadowAt = '';

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  set(day: Day): void {
    const stage = this.#stage;
    this.light = daylight(day, mix(SUNNY_HAZE, CLOUDY_HAZE, day.cloud));
    stage.setSky({ radiance: this.light.skyRadiance });
    stage.setFog({ colour: this.light.haze, density: CLEAR_AIR + (THICK_AIR - CLEAR_AIR) * day.mist });
    if (this.#dome) stage.remove(this.#dome as never);
    // Thick mist hides the sky as it hides the treetops.
    const { haze, skyRadiance } = this.light;
    const seen = (direction: Vec3) => mix(skyRadiance(direction), haze, Math.min(day.mist ** 2 * 1.7, 0.9));
    this.#dome = stage.add(dome({ ...this.light, skyRadiance: seen }));
    this.#shadowAt = '';
  }

  follow(eye: Vec3, withShadowMap: boolean): void {
    const centre = eye.map((metres) => STRIDE_METRES * Math.round(metres / STRIDE_METRES)) as unknown as Vec3;
    if (this.#shadowAt === (this.#shadowAt = `${centre} ${withShadowMap}`)) return;
    this.#dome!.position.set(...centre);
    const { toSun: direction, sunIrradiance: irradiance } = this.light;
    this.#stage.setSun({ direction, irradiance, shadow: withShadowMap && { ...SHADOW, centre } });
  }
}
