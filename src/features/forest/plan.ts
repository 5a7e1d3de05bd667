/** Decides, from a survey, what lightForest does with each material. */
import { mean } from '../../core/maths.ts';
import type { Geometry, Look, Rgb } from '../../core/part.ts';
import { SOLID_CROWN, taggedLeaf, THIN_LEAF, type LeafOptics } from '../../scene/effects/leaf.ts';
import type { Placement } from '../../scene/placements.ts';
import { isPlant, repairsFor, type Role } from '../../scene/roles/classify.ts';
import { luminanceOf } from '../../scene/roles/colour.ts';
import { Surface } from '../../scene/roles/surface.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { LightForestOptions } from './options.ts';

export interface MaterialPlan {
  role: Role;
  reason: string;
  leaf?: LeafOptics;
  /** Its own file says how it transmits. */
  tagged: boolean;
  thin: boolean;
  /** Its leaves are smaller than the field's cells, so their corners tell all that the field knows. */
  fine: boolean;
  repairs: { metalness?: number; roughness?: number };
  /** Multiplies its base colour. */
  deepening?: Rgb;
  /** It is a stylised plant, which never takes more ambient light than in stock. */
  heldToStock: boolean;
  /** Its vertex colours are already darker at the foot. */
  darkensRoot: boolean;
}

/** No leaf or bark is brighter than this in any channel. A stylised plant often is. */
const BRIGHTEST_PLANT = 0.45;

/**
 * A rough metal draws such a colour darker and purer, by its repeated bounces, and its maker chose it so. As a plain
 * dielectric it would burn out in the sun.
 */
const deepeningOf = ({ color, metalness }: Look, brightest: number): Rgb =>
  color.map((value) => ((BRIGHTEST_PLANT / brightest) * Math.sqrt(value / brightest)) ** metalness) as unknown as Rgb;

function darkensRoot({ positions, colors }: Geometry): boolean {
  if (!colors) return false;
  const step = 3 * Math.ceil(positions.length / 3000);
  const samples = [];
  for (let i = 0; i < positions.length; i += step)
    samples.push([positions[i + 1], colors[i] + colors[i + 1] + colors[i + 2]]);
  const shades = samples.sort((a, b) => a[0] - b[0]).map(([, shade]) => shade);
  return mean(shades.slice(0, Math.ceil(shades.length / 10))) < 0.8 * mean(shades);
}

/** How many triangles of a material are asked their colour and size, and in how many of its meshes. */
const TRIANGLES_ASKED = 32;
const PLACEMENTS_ASKED = 16;

/** The mean albedo of the scene's leaves, by their area. */
export function crownAlbedo(plans: ReadonlyMap<SurveyedMaterial, MaterialPlan>): number {
  let [albedo, area] = [0, 1e-9];
  for (const [{ look, placements }, { leaf, deepening }] of plans) {
    if (!leaf || !placements.length) continue;
    const [{ geometry, transforms }] = placements;
    const surface = new Surface(geometry, look);
    const copies = placements.reduce((sum, placement) => sum + placement.transforms.length, 0) * surface.count;
    for (let i = 0; i < TRIANGLES_ASKED; i++) {
      const weight = surface.select(Math.floor(((i * 0.618) % 1) * surface.count), transforms) * copies;
      if (!weight || !surface.isDrawn(0.3, 0.3)) continue;
      surface.readColour(0.3, 0.3);
      albedo += weight * (deepening?.[1] ?? 1) * luminanceOf(surface.rgb[0], surface.rgb[1], surface.rgb[2]);
      area += weight;
    }
  }
  return albedo / area;
}

/** A material with no placements, as an impostor's, has vertices that say nothing of where it is drawn. */
function edgesAreUnder(length: number, { look, placements }: SurveyedMaterial): boolean {
  const isShort = ({ geometry, transforms }: Placement): boolean => {
    const surface = new Surface(geometry, look);
    const { corners: c } = surface;
    return Array.from({ length: TRIANGLES_ASKED }, (_, i) => (i * 0.618) % 1).every((share) => {
      const instance = 16 * Math.floor((share * transforms.length) / 16);
      surface.select(Math.floor(share * surface.count), transforms.subarray(instance));
      return [0, 3, 6].every(
        (a, i, ends) => !(Math.hypot(...[0, 1, 2].map((k) => c[a + k] - c[ends.at(i - 1)! + k])) > length),
      );
    });
  };
  const step = Math.ceil(placements.length / PLACEMENTS_ASKED);
  return !!step && placements.every((placement, i) => i % step || isShort(placement));
}

/** `cell` is the width of the field's finest cells, in the scene's units. */
export function planMaterial(surveyed: SurveyedMaterial, options: LightForestOptions, cell: number): MaterialPlan {
  const { look, placements, role, reason, thin } = surveyed;
  const leafy = role === 'leaf' || role === 'plant';
  const tagged = leafy && !!look.diffuseTransmission;
  const optics = tagged ? taggedLeaf(surveyed) : thin ? THIN_LEAF : SOLID_CROWN;
  const repairs = options.repair === false ? {} : repairsFor(role, look);
  const brightest = Math.max(...look.color);
  const isStylised = isPlant(role) && !look.image && !placements[0]?.geometry.colors && brightest > BRIGHTEST_PLANT;
  return {
    role,
    reason,
    tagged,
    thin,
    fine: leafy && thin && edgesAreUnder(cell, surveyed),
    leaf: leafy ? { ...optics, withWood: +(role === 'plant') } : undefined,
    repairs,
    deepening: isStylised && repairs.metalness === 0 ? deepeningOf(look, brightest) : undefined,
    heldToStock: isStylised && options.adaptation !== false,
    darkensRoot: !!placements.length && darkensRoot(placements[0].geometry),
  };
}
