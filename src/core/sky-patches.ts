/** The whole sphere of directions in patches of equal area, from the zenith down: patch = ring × 8 + sector. */
import type { Point } from './part.ts';

export const SKY_RINGS = 8;
export const SKY_SECTORS = 8;
export const SKY_PATCHES: number = SKY_RINGS * SKY_SECTORS;

/** Odd rings are turned by half a sector. Each share runs from 0 to 1, and the direction is in the engine's world. */
export function patchDirection(patch: number, withinRing = 0.5, withinSector = 0.5): Point {
  const ring = Math.floor(patch / SKY_SECTORS);
  const rise = 1 - (2 * (ring + withinRing)) / SKY_RINGS;
  const angle = (2 * Math.PI * (patch + (ring & 1) / 2 + withinSector - 0.5)) / SKY_SECTORS;
  const run = Math.sqrt(1 - rise * rise);
  return [run * Math.cos(angle), rise, run * Math.sin(angle)];
}

/** The patch that holds a unit vector. */
export function patchAt(x: number, y: number, z: number): number {
  const ring = Math.max(Math.min(Math.floor(((1 - y) * SKY_RINGS) / 2), SKY_RINGS - 1), 0);
  const sector = Math.round((Math.atan2(z, x) / (2 * Math.PI) + 2) * SKY_SECTORS - (ring & 1) / 2);
  return ring * SKY_SECTORS + (sector % SKY_SECTORS);
}
