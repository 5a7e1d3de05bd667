import { max, type Vec3 } from '../gpu.ts';
import type { Ambient, Sunlight, Surface, World } from '../stages.ts';

/** Share of the sun's light on level ground that a full cloud deck still sends down, as sky light. */
export const CLOUD_TRANSMITTANCE = 0.4;

export function cloudSunlight(sun: Sunlight, world: World): Sunlight {
  return { ...sun, visibility: sun.visibility * (1 - world.overcast) };
}

/** What cloud takes from the sun brightens the sky evenly, by this radiance. */
export function cloudGlow(world: World): Vec3 {
  return world.sunIrradiance.mul((max(world.toSun.y, 0) * world.overcast * CLOUD_TRANSMITTANCE) / Math.PI);
}

export function cloudAmbient(ambient: Ambient, surface: Surface, world: World): Ambient {
  const glow = cloudGlow(world);
  return {
    ...ambient,
    front: ambient.front.add(glow.mul(0.5 + 0.5 * surface.normal.y)),
    behind: ambient.behind.add(glow.mul(0.5 - 0.5 * surface.normal.y)),
  };
}
