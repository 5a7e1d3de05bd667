/** The scene's sky as the solver and the shaders need it. */
import type { SceneContext } from '../scene/context.ts';
import { luminanceOf } from '../scene/roles/colour.ts';
import { vec3 } from '../shading/gpu.ts';
import { lightFacing } from '../shading/light/field.ts';
import { CLOUD_TRANSMITTANCE } from '../shading/weather/cloud.ts';
import { EVEN_SKY, openSkyOf, PATCH_DIRECTIONS, UPPER_PATCHES } from './sky-weights.ts';

/** A darker lower half says too little of a material's own sky, and is made up to this share of the upper. */
const LEAST_BELOW = 0.25;

/** The shading struct `OpenSky`, and the sky's weights. */
export class SceneSky {
  /** With what cloud adds. */
  readonly zenith: [number, number, number] = [0, 0, 0];
  readonly below: [number, number, number] = [0, 0, 0];
  readonly padding: [number, number, number] = [0, 0, 0];
  leeway = 1;
  readonly weights: Float32Array = Float32Array.from(EVEN_SKY);
  readonly #measured = new Float32Array(EVEN_SKY.length);
  #version = 0;

  follow({ sky, sun, weather }: SceneContext): void {
    const { radiance, zenith, nadir } = sky;
    for (let i = 0; i < 3; i++) {
      const glow =
        (sun.irradiance[i] * Math.max(sun.direction[1], 0) * weather.overcast * CLOUD_TRANSMITTANCE) / Math.PI;
      const above = (this.zenith[i] = Math.max(zenith[i] + glow, 1e-9));
      this.padding[i] = Math.max(LEAST_BELOW * above - nadir[i], 0);
      this.below[i] = (nadir[i] + this.padding[i]) / above - 1;
    }
    if (sky.version === this.#version) return;
    this.#version = sky.version;
    const level = luminanceOf(zenith[0], zenith[1], zenith[2]);
    for (let patch = 0; patch < UPPER_PATCHES; patch++) {
      const weight = luminanceOf(radiance[patch * 3], radiance[patch * 3 + 1], radiance[patch * 3 + 2]) / level;
      // Rounded, so that a sky that only brightens keeps its very weights.
      this.weights[patch] = weight >= 0 && weight < Infinity ? Math.round(weight * 1024) / 1024 : 1;
    }
    if (!differs(this.weights, this.#measured)) return;
    this.#measured.set(this.weights);
    this.leeway = leewayOf(radiance, this);
  }
}

/** Under this mean difference in weight, two skies give the same shade. */
const SAME_SKY = 0.03;

export function differs(weights: ArrayLike<number>, others: ArrayLike<number>): boolean {
  let sum = 0;
  for (let patch = 0; patch < UPPER_PATCHES; patch++) sum += Math.abs(weights[patch] - others[patch]);
  return sum > SAME_SKY * UPPER_PATCHES;
}

/** The greatest ratio, in any direction and colour, between the sky's light and the few terms that a shader has for it. */
function leewayOf(radiance: Float32Array, { weights, below, padding }: SceneSky): number {
  const [side, x, z] = openSkyOf(weights);
  const lightOn = (normal: readonly number[], channel: number): number => {
    const cosines = PATCH_DIRECTIONS.map((to) =>
      Math.max(0, to[0] * normal[0] + to[1] * normal[1] + to[2] * normal[2]),
    );
    const total = cosines.reduce((sum, cosine) => sum + cosine);
    return cosines.reduce((sum, cosine, patch) => sum + cosine * radiance[patch * 3 + channel], 1e-9) / total;
  };
  let most = 1;
  for (let channel = 0; channel < 3; channel++) {
    const zenith = lightOn([0, 1, 0], channel);
    for (let patch = 0; patch < PATCH_DIRECTIONS.length; patch += 3) {
      const normal = PATCH_DIRECTIONS[patch];
      const lower = (1 - normal[1]) / 2;
      const model = lightFacing(1, vec3(side, x, z), 0, vec3(...normal)) + lower * (1 + below[channel]);
      const ratio = (lightOn(normal, channel) + padding[channel] * lower) / (model * zenith);
      most = Math.max(most, ratio, 1 / ratio);
    }
  }
  return Math.min(most, 1e3);
}
