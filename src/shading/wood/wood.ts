/** The cut surface of a log. Colour, roughness and relief all come from the same tissue. */
import { clamp, dot, exp2, fract, inverseSqrt, min, mix, saturate, smoothstep, vec2, vec3 } from '../gpu.ts';
import type { Texture2D, Vec3 } from '../gpu.ts';
import { grainAt } from './growth.ts';
import { withChecks, withCurl, withKnot, withSawMarks, withScratches, withWear } from './marks.ts';
import type { Timber, WoodCut, WoodPatch } from './timber.ts';
import { figureAt, tissueAt, type Figure, type Tissue } from './tissue.ts';

export const STEEPEST_WOOD_SLOPE = 0.6;

/** What each tissue adds to the finish's roughness. `end` is 1 on end grain. */
export function tissueRoughness(pore: number, late: number, ray: number, end: number): number {
  return 0.19 * pore + 0.13 * late - 0.075 * ray + 0.14 * end;
}

function colorOf(figure: Figure, tissue: Tissue, end: number, timber: Timber): Vec3 {
  const years = mix(timber.early, timber.late, min(tissue.late * tissue.vigour, 1.08));
  // Seen from the side a ray is end grain, and darker. Split along its length, it is a pale plate.
  const ray = timber.early.mul(mix(timber.rayTint, vec3(0.62, 0.56, 0.5), figure.flatSawn * figure.flatSawn));
  const pastHeart = figure.radius + 0.02 * figure.streak - figure.logRadius + timber.sapwood;
  const sap = saturate(pastHeart / (0.005 + figure.span.y) + 0.5);
  const pith = saturate((0.002 - figure.radius) / (0.001 + figure.span.y));

  const fibres = timber.fibres * (tissue.cells - 0.6 * figure.strand - 0.4 * figure.fibre) * (1 - 0.6 * tissue.ray);
  const shade = fibres - 0.2 * tissue.band + 0.3 * (figure.tone - 0.5) - end * timber.endDarkening - 1.5 * pith;
  const streak = figure.streak + 0.5 * figure.flute + 0.7 * (fract(13.3 * figure.tone) - 0.5);
  return mix(years, ray, tissue.ray)
    .mul(mix(vec3(1), timber.sapTint, sap))
    .mul(mix(vec3(1), timber.poreTint, tissue.pore))
    .mul(exp2(timber.streak.mul(streak * (1 - 0.6 * sap)).add(shade)))
    .mul(1 - end * (0.045 + 0.1 * tissue.pore));
}

export function cutWood(place: WoodPatch, timber: Timber, field: Texture2D): WoodCut {
  const z = place.position.z;
  const grain = grainAt(place.position, timber.knots);
  const figure = figureAt(place, grain, timber, field);
  const tissue = tissueAt(z, grain, figure, timber, field);
  const end = smoothstep(0.25, 0.9, figure.facing.z * figure.facing.z);

  const unevenness = 0.08 * (figure.strand + figure.flute + tissue.cells);
  const rougher = tissueRoughness(tissue.pore, tissue.late, tissue.ray, end) + unevenness;
  const dip = grain.outward.mul(grain.dip + 0.3 * figure.flute + 0.25 * tissue.cells);
  const drift = vec2(-grain.outward.y, grain.outward.x).mul(0.25 * figure.streak);
  let cut: WoodCut = {
    albedo: colorOf(figure, tissue, end, timber),
    roughness: timber.roughness + rougher * mix(0.25, 1, timber.openness),
    slope: vec3(tissue.slope, 0),
    lustre: timber.lustre * (1 - end) * (1 - tissue.pore),
    fibre: mix(vec3(dip.add(drift), 1), vec3(grain.outward, 0.3), 0.8 * tissue.ray),
  };
  cut = withCurl(cut, place.position, figure, timber);
  cut = withKnot(cut, grain, figure, timber, field);
  cut = withChecks(cut, z, grain, figure, timber, field);
  cut = withSawMarks(cut, place, figure, timber);
  cut = withScratches(cut, place, figure, timber, field);
  cut = withWear(cut, place, figure, timber);
  return { ...cut, albedo: clamp(cut.albedo, vec3(0.004), vec3(0.9)), roughness: min(cut.roughness, 1) };
}

/** Holds a height gradient back, so that no hard edge turns the normal inside out. */
export function clampSlope(slope: Vec3): Vec3 {
  return slope.mul(inverseSqrt(1 + dot(slope, slope) / (STEEPEST_WOOD_SLOPE * STEEPEST_WOOD_SLOPE)));
}
