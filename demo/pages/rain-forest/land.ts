/** The lie of the land, as functions without end. */
import { fractalNoise, noise, smoothstep } from '../../forest/random.ts';
import type { Vec3 } from '../../stage/index.ts';
import { mix, scale } from '../../stage/maths.ts';

/** Tints of the floor's texture. Moss takes to what is dark, and so keeps off the trail. */
const DUFF: Vec3 = [0.62, 0.5, 0.34];
const GREEN: Vec3 = [0.36, 0.5, 0.2];
const TRAIL: Vec3 = [1.2, 1.15, 1];

/** The trail runs along Z. */
export const trailX = (z: number): number => 2.2 * Math.sin(z / 7.5) + 9 * Math.sin(z / 61);
export const fromTrail = (x: number, z: number): number => Math.abs(x - trailX(z));

/** 0 on the trail, and 1 from `metres` off it. */
export const offTrail = (metres: number) => (x: number, z: number) => smoothstep(0.7 * metres, metres, fromTrail(x, z));

/** 1 where the conifers part and maples grow. One such glade lies just down the trail from the start. */
export function glade(x: number, z: number): number {
  const first = smoothstep(1.15, 0.85, Math.hypot((x + 10) / 19, (z + 21) / 22));
  return Math.max(first, smoothstep(0.45, 0.6, noise(x / 45, z / 45)) * smoothstep(50, 80, Math.hypot(x, z)));
}

export function groundHeight(x: number, z: number): number {
  const away = fromTrail(x, z);
  const valley = 1.6 * Math.sin(z / 23) + 9 * smoothstep(6, 110, away);
  const knolls = (3 * noise(x / 37 + 5.3, z / 37) + 0.7 * noise(x / 9, z / 9 + 9)) * smoothstep(1, 18, away);
  // Old root plates and rotted logs leave the floor full of pits and mounds.
  return valley + knolls + (0.3 + 0.36 * noise(x / 2.1, z / 2.1)) * smoothstep(0.6, 2.4, away);
}

export const STUMP = { x: 5.2, z: 9.6 };

export const fernBrake = (x: number, z: number): number =>
  smoothstep(1.5, 1.8, Math.hypot(x - STUMP.x, z - STUMP.z)) *
  offTrail(1.6)(x, z) *
  smoothstep(-0.9, -0.1, noise(x / 4, z / 4 + 7));

export function floorTint(x: number, z: number): Vec3 {
  const open = mix(DUFF, GREEN, smoothstep(-0.6, 0.3, fractalNoise(x / 4, z / 4)));
  // Ground cover blocks no sky, so its shade is painted here.
  const floor = scale(open, 1 - 0.35 * fernBrake(x, z));
  return mix(floor, TRAIL, smoothstep(1.35, 0.5, fromTrail(x, z)));
}

export const above = (x: number, z: number, metres: number): Vec3 => [x, groundHeight(x, z) + metres, z];
