/**
 * A viewer's eye. Light x is drawn as x · (base + lift ÷ (x + knee)), which rises with x everywhere: steeply in deep
 * shade, and at the rate `base` in a fleck or a clearing. Light is irradiance ÷ π. The CPU works out every term.
 */
import { abs, dot, mix, vec3, type Vec3 } from '../gpu.ts';
import type { Sunlight, Surface, World } from '../stages.ts';

export const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
/** A highlight lies on top of the diffuse light, where the curve is this much flatter. Lifted in full, it looks milky. */
const SHEEN_LIFT = 0.4;

export interface Eye {
  /** The share of ambient light that keeps its own colour, and the rest in the colour of open ground's light. */
  kept: number;
  neutral: Vec3;
  lift: number;
  knee: number;
  base: number;
  /** The same curve from the metered shade upwards, for shares of the sun's beam. */
  sunLift: number;
  sunKnee: number;
  metresPerUnit: number;
}

/** What the luminance of ambient light is multiplied by. */
export function eyeGain(light: Vec3, eye: Eye): number {
  return eye.base + eye.lift / (dot(light, LUMINANCE) + eye.knee);
}

/** What a reflection is multiplied by, on a surface whose `eyeGain` is `gain`. */
export function sheenGain(gain: number, eye: Eye): number {
  return mix(eye.base, gain, SHEEN_LIFT);
}

/** Ambient light as it is drawn. */
export function adaptedLight(light: Vec3, eye: Eye): Vec3 {
  const gain = eyeGain(light, eye);
  return light.mul(gain * eye.kept).add(eye.neutral.mul(gain * dot(light, LUMINANCE)));
}

/** Without this, a faint fleck would be drawn darker than shade that has less light. */
export function adaptSunlight(sun: Sunlight, surface: Surface, world: World, eye: Eye): Sunlight {
  const beam = abs(dot(surface.normal, world.toSun)) * sun.shadow * sun.visibility;
  return { ...sun, visibility: sun.visibility * (eye.base + eye.sunLift / (beam + eye.sunKnee)) };
}
