/** How the sky's light is spread over its patches. */
import { patchDirection, SKY_PATCHES } from '../core/sky-patches.ts';

export const UPPER_PATCHES: number = SKY_PATCHES / 2;

/** Floats a cell in a level's `sky`: mean radiance; irradiance ÷ π facing up, down and sideways; its X and Z vector. */
export const SKY = 6;

/** Each patch's radiance over the upper sky's irradiance ÷ π on level ground. Below the horizon it is 1. */
export type SkyWeights = ArrayLike<number>;

export const EVEN_SKY: SkyWeights = /* @__PURE__ */ new Float32Array(SKY_PATCHES).fill(1);

export const PATCH_DIRECTIONS = /* @__PURE__ */ Array.from(EVEN_SKY, (_, patch) => patchDirection(patch));

/** What a clear view of each patch adds to a cell's `SKY` floats. */
export function momentsOf(weights: SkyWeights): Float32Array {
  const runs = PATCH_DIRECTIONS.map(([x, , z]) => Math.hypot(x, z));
  const totalRun = runs.reduce((sum, run) => sum + run);
  const share = 4 / SKY_PATCHES;
  return Float32Array.from(
    PATCH_DIRECTIONS.flatMap(([x, y, z], patch) =>
      [1 / 4, Math.max(y, 0), Math.max(-y, 0), runs[patch] / totalRun / share, x, z].map(
        (value) => value * share * weights[patch],
      ),
    ),
  );
}

/** The light over open ground: facing sideways, and its differences along X and Z. Facing up, it is 1. */
export function openSkyOf(weights: SkyWeights): number[] {
  const moments = momentsOf(weights).subarray(0, UPPER_PATCHES * SKY);
  return [3, 4, 5].map((channel) => moments.reduce((sum, value, i) => sum + (i % SKY === channel ? value : 0), 0));
}
