import { surface, vertexOf } from '../stage/geometry.ts';
import type { MaterialDescription, MeshDescription, Stage, Vec3 } from '../stage/index.ts';
import { add, dot, mix, normalise, scale } from '../stage/maths.ts';
import { fractalNoise, smoothstep } from './random.ts';

export interface Daylight {
  toSun: Vec3;
  sunIrradiance: Vec3;
  haze: Vec3;
  skyRadiance(direction: Vec3): Vec3;
}

/** A summer's day at 48° north, where south is −Z. */
const [LATITUDE, DECLINATION] = [0.84, 0.3];
/** Optical depth of a clear atmosphere straight up, for red, green and blue. */
const AIR: Vec3 = [0.1, 0.17, 0.32];
const SUN_ABOVE_AIR = 8.5;
const [ZENITH, HORIZON, CLOUD]: Vec3[] = [
  [0.32, 0.5, 0.9],
  [0.85, 0.95, 1.05],
  [1.15, 1.2, 1.25],
];
const HAZE: Vec3 = [0.19, 0.245, 0.17];
const HAZE_DENSITY = 0.0078;
const DOME_RADIUS = 600;
const DOME_MATERIAL: MaterialDescription = { name: 'sky', kind: 'unlit', doubleSided: true };

/** The range of a time-of-day slider. */
export const HOURS = {
  min: 5,
  max: 19,
  step: 0.25,
  value: 10.5,
  format: (hour: number) => `${Math.floor(hour)}:${String(Math.round((hour % 1) * 60)).padStart(2, '0')}`,
};

/** `hour` is solar time; `cloud` runs from 0 to 1. */
export function daylight({ hour, cloud }: { hour: number; cloud: number }, hazeColour: Vec3 = HAZE): Daylight {
  const angle = ((hour - 12) * Math.PI) / 12;
  const [sinL, cosL, sinD, cosD] = [
    Math.sin(LATITUDE),
    Math.cos(LATITUDE),
    Math.sin(DECLINATION),
    Math.cos(DECLINATION),
  ];
  const toSun: Vec3 = [
    cosD * Math.sin(angle),
    sinL * sinD + cosL * cosD * Math.cos(angle),
    cosL * sinD - sinL * cosD * Math.cos(angle),
  ];
  const sunlight = vertexOf(
    AIR.map((depth) => Math.exp(-depth / (Math.max(toSun[1], 0) + 0.06))),
    0,
  );
  const day = 0.25 + 0.75 * smoothstep(-0.05, 0.5, toSun[1]);
  const haze = add(scale(hazeColour, 0.8 * day), scale(sunlight, 0.06 * (1 - cloud)));
  return {
    toSun,
    sunIrradiance: scale(sunlight, SUN_ABOVE_AIR * smoothstep(1, 0.1, cloud)),
    haze,
    skyRadiance(direction) {
      const height = Math.max(direction[1], 0);
      const glow = scale(sunlight, 1.6 * Math.exp(14 * (dot(direction, toSun) - 1)));
      const clear = add(scale(mix(HORIZON, ZENITH, Math.sqrt(height)), day), glow);
      const sky = mix(clear, scale(CLOUD, day * (0.7 + 0.5 * height)), cloud);
      return mix(haze, sky, smoothstep(0, 0.3, direction[1]));
    },
  };
}

export function dome(light: Daylight): MeshDescription {
  const sphere = surface(96, 40, (u, v) => {
    const [azimuth, elevation] = [2 * Math.PI * u, Math.PI * (0.5 - 0.6 * v)];
    return [Math.cos(elevation) * Math.sin(azimuth), Math.sin(elevation), Math.cos(elevation) * Math.cos(azimuth)];
  });
  const colours = Array.from({ length: sphere.positions.length / 3 }, (_, i) => {
    const direction = normalise(vertexOf(sphere.positions, i));
    const [x, y, z] = direction;
    const sky = light.skyRadiance(direction);
    const wisp =
      smoothstep(0.05, 0.7, fractalNoise((2.5 * x) / (y + 0.5), (4 * z) / (y + 0.5))) * smoothstep(0.1, 0.3, y);
    return mix(sky, [1.3 * sky[2], 1.3 * sky[2], 1.3 * sky[2]], wisp);
  }).flat();
  const geometry = { ...sphere, colours };
  return {
    name: 'sky',
    geometry,
    material: DOME_MATERIAL,
    scale: DOME_RADIUS,
    castShadow: false,
    receiveShadow: false,
  };
}

/** Returns a function that sets a stage's sun, sky, haze and sky dome, and draws its shadow map afresh. */
export function lighter(
  stage: Stage,
  shadow?: { size: number; radius: number; frozen: boolean },
): (light: Daylight) => void {
  let shown: ReturnType<Stage['add']> | undefined;
  return (light) => {
    stage.setSun({
      direction: light.toSun,
      irradiance: light.sunIrradiance,
      shadow: shadow && { ...shadow, centre: [0, 6, -6] },
    });
    stage.setSky({ radiance: light.skyRadiance });
    stage.setFog({ colour: light.haze, density: HAZE_DENSITY });
    if (shown) stage.remove(shown as never);
    shown = stage.add(dome(light));
  };
}
