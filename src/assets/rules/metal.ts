import { inRange, VALUE_RANGES } from '../../pbr/ranges.ts';
import { repairsFor, type Role } from '../../scene/roles/classify.ts';
import { ownMaterial } from '../fix/edit.ts';
import type { Samples } from '../image/stats.ts';
import { figure, percent, type Problem, type Rule } from './rule.ts';

const partialShare = (metalness: Samples): number =>
  metalness.share((value) => inRange(value, VALUE_RANGES.partialMetalness));

/** Hoops, nails or an axe: a map that is metal in some places and not at all in the rest. */
const hasMetalParts = (metalness: Samples): boolean =>
  metalness.share((value) => value < 0.1) > 0.2 &&
  metalness.share((value) => value > 0.7) > partialShare(metalness) / 2;

function wronglyMetallic(role: Role, metalness?: Samples): Problem | undefined {
  if (!metalness) return undefined;
  const look = { metalness: metalness.mean, roughness: 1, hasMetalParts: hasMetalParts(metalness) };
  if (repairsFor(role, look).metalness === undefined) return undefined;
  return {
    severity: 'error',
    value: metalness.mean,
    found: `Metallic is ${figure(metalness.mean)} on ${role === 'plant' ? 'a plant' : role}.`,
    why: 'A metal has no diffuse colour, so it goes dark in shade and mirrors the sky.',
    cure: 'Set metallic to 0.',
  };
}

export const metallicDielectric: Rule = {
  name: 'metallic-dielectric',
  material(facts) {
    const problem = wronglyMetallic(facts.role, facts.metalness);
    const repair = (): string => {
      ownMaterial(facts).setMetallicFactor(0);
      return `Set metallic from ${figure(facts.metalness.mean)} to 0.`;
    };
    return problem && { ...problem, repair };
  },
  scan: ({ role, metalness }) => wronglyMetallic(role, metalness),
};

function partlyMetallic({ role, metalness }: { role: Role; metalness?: Samples }): Problem | undefined {
  if (!metalness || partialShare(metalness) < 0.6 || wronglyMetallic(role, metalness)) return undefined;
  return {
    severity: 'warning',
    value: metalness.mean,
    found: `Metallic is ${figure(metalness.mean)}, and between the two kinds on ${percent(partialShare(metalness))} of the surface.`,
    why: 'No real material is half metal; it looks like dark plastic.',
    cure: 'Set it to 1 for bare metal and to 0 for anything else.',
  };
}

export const metalnessPartial: Rule = { name: 'metalness-partial', material: partlyMetallic, scan: partlyMetallic };

export const metalnessUnused: Rule = {
  name: 'metalness-unused',
  scan({ metalness, sources }) {
    if (!metalness || sources.metalness!.kind !== 'metalness') return undefined;
    if (metalness.share((value) => value > 0.25) > 0.001 || metalness.mean > 0.05) return undefined;
    return {
      severity: 'info',
      value: metalness.mean,
      found: `The metalness map "${sources.metalness!.file.name}" is black.`,
      why: 'It takes memory and changes nothing.',
      cure: 'Drop it, as "pack" does, and set metallic to 0.',
    };
  },
};

function darkMetal(facts: { role: Role; metalness?: Samples; albedo?: Samples }): Problem | undefined {
  const { role, metalness, albedo } = facts;
  if (!metalness || !albedo || wronglyMetallic(role, metalness)) return undefined;
  const isMetal = (i: number): boolean => metalness.values[i] > VALUE_RANGES.partialMetalness.max;
  // Nails and hoops are small, and often black with rust or tar.
  const share = metalness.share((_, i) => isMetal(i));
  const reflectance = albedo.map((value, i) => (isMetal(i) ? value : 0)).mean / share;
  const { min } = VALUE_RANGES.metalF0;
  if (share < 0.5 || reflectance >= min) return undefined;
  return {
    severity: 'warning',
    value: reflectance,
    found: `The metal reflects ${figure(reflectance)} of the light, and no bare metal reflects under ${min} (sRGB 180).`,
    why: 'A metal has no diffuse colour, so a dark one is black in shade.',
    cure: 'If it is paint, rust or no metal at all, set metallic to 0. If it is bare metal, lighten its colour.',
  };
}

export const metalTooDark: Rule = {
  name: 'metal-too-dark',
  material: (facts) => (facts.look.unlit ? undefined : darkMetal(facts)),
  scan: darkMetal,
};
