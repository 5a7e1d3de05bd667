import type { Look } from '../../core/part.ts';
import type { Role } from './role.ts';

/** For each role that is never metal: the least roughness that it has when dry, and a typical one. */
const ROUGHNESS: Partial<Record<Role, [least: number, typical: number]>> = {
  bark: [0.45, 0.85],
  plant: [0.4, 0.75],
  leaf: [0.33, 0.55], // waxy leaves scan at about 0.35
  wood: [0.1, 0.5], // varnish is smooth, but no mirror
  ground: [0.3, 0.9],
};

/** JPEG noise leaves a black metalness map a little above 0. */
const METALNESS_NOISE = 0.05;

/** The values that a plant's material should have in place of metallic or mirror-smooth ones. Empty if it is sound. */
export function repairsFor(
  role: Role,
  look: Pick<Look, 'metalness' | 'roughness' | 'hasMetalParts'>,
): { metalness?: number; roughness?: number } {
  const range = ROUGHNESS[role];
  return {
    ...(range && look.metalness > METALNESS_NOISE && !look.hasMetalParts && { metalness: 0 }),
    ...(range && look.roughness < range[0] && { roughness: range[1] }),
  };
}

/** Slight evidence is enough only where nothing would be repaired on the strength of it. */
export const isSoundAs = (role: Role, m: { part: { look: Look } }): boolean =>
  !Object.keys(repairsFor(role, m.part.look)).length;
