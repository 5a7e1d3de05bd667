/** Decides, from a survey, what lightForest does with each material. */
import { mean } from '../../core/maths.ts';
import type { Geometry } from '../../core/part.ts';
import { SOLID_CROWN, taggedLeaf, THIN_LEAF, type LeafOptics } from '../../scene/effects/leaf.ts';
import { repairsFor, type Role } from '../../scene/roles/classify.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { LightForestOptions } from './options.ts';

export interface MaterialPlan {
  role: Role;
  reason: string;
  leaf?: LeafOptics;
  /** Its own file says how it transmits. */
  tagged: boolean;
  thin: boolean;
  repairs: { metalness?: number; roughness?: number };
  /** Its vertex colours are already darker at the foot. */
  darkensRoot: boolean;
}

function darkensRoot({ positions, colors }: Geometry): boolean {
  if (!colors) return false;
  const step = 3 * Math.ceil(positions.length / 3000);
  const samples = [];
  for (let i = 0; i < positions.length; i += step)
    samples.push([positions[i + 1], colors[i] + colors[i + 1] + colors[i + 2]]);
  const shades = samples.sort((a, b) => a[0] - b[0]).map(([, shade]) => shade);
  return mean(shades.slice(0, Math.ceil(shades.length / 10))) < 0.8 * mean(shades);
}

export function planMaterial(surveyed: SurveyedMaterial, options: LightForestOptions): MaterialPlan {
  const { look, placements, role, reason, thin } = surveyed;
  const leafy = role === 'leaf' || role === 'plant';
  const tagged = leafy && !!look.diffuseTransmission;
  const optics = tagged ? taggedLeaf(surveyed) : thin ? THIN_LEAF : SOLID_CROWN;
  return {
    role,
    reason,
    tagged,
    thin,
    leaf: leafy ? { ...optics, withWood: +(role === 'plant') } : undefined,
    repairs: options.repair === false ? {} : repairsFor(role, look),
    darkensRoot: !!placements.length && darkensRoot(placements[0].geometry),
  };
}
