/**
 * Microfacet reflection and diffuse lobes. Cosines are against the surface normal unless named otherwise, and
 * directions point away from the surface. A lobe is a BRDF: multiply it by `cosLight` and the light's irradiance.
 */
import { fresnelSchlick, schlickWeight } from './fresnel.ts';
import { dot, inverseSqrt, max, mix, saturate, sqrt, type Vec3 } from '../gpu.ts';

export const PI = 3.141592653589793;
/** Below this a highlight is narrower than the sun, and its peak passes what a half float holds. */
export const MIN_ROUGHNESS = 0.05;
/** Keeps a quotient finite where a direction lies in the surface. */
const TINY = 1e-7;

/** The width of the slope distribution, from the perceptual roughness that maps and glTF hold. */
export function roughnessToAlpha(roughness: number): number {
  const held = max(roughness, MIN_ROUGHNESS);
  return held * held;
}

/** The unit vector halfway between two directions; zero where they are opposite. */
export function halfVector(view: Vec3, toLight: Vec3): Vec3 {
  const sum = view.add(toLight);
  return sum.mul(inverseSqrt(max(dot(sum, sum), TINY)));
}

/** D: facet area a steradian, whose projection sums to 1. Trowbridge and Reitz 1975; Walter et al. 2007. */
export function distributionGgx(cosHalf: number, alpha: number): number {
  // The sine is kept apart, since 1 + cos²(α² − 1) cancels to nothing at the peak of a smooth surface.
  const spread = (1 - cosHalf) * (1 + cosHalf) + cosHalf * cosHalf * alpha * alpha;
  const ratio = alpha / max(spread, TINY * TINY);
  return cosHalf > 0 ? (ratio * ratio) / PI : 0;
}

/** cos · (1 + 2Λ), from which each exact Smith term follows. */
function smithRoot(cosine: number, alpha: number): number {
  return sqrt(mix(cosine * cosine, 1, alpha * alpha));
}

/** G1: the share of facets that one direction sees. Smith 1967. */
export function maskingSmith(cosine: number, alpha: number): number {
  return (2 * cosine) / max(cosine + smithRoot(cosine, alpha), TINY);
}

/** G, as if being seen and being lit were independent. Too dark at grazing angles on rough surfaces. */
export function geometrySmithSeparable(cosView: number, cosLight: number, alpha: number): number {
  return maskingSmith(cosView, alpha) * maskingSmith(cosLight, alpha);
}

/** The height-correlated G ÷ (4 · cosView · cosLight). Heitz 2014. */
export function visibilitySmith(cosView: number, cosLight: number, alpha: number): number {
  return 0.5 / max(cosLight * smithRoot(cosView, alpha) + cosView * smithRoot(cosLight, alpha), TINY);
}

/** G, where a high facet is likelier to be both seen and lit: 1 ÷ (1 + Λview + Λlight). */
export function geometrySmithCorrelated(cosView: number, cosLight: number, alpha: number): number {
  return 4 * cosView * cosLight * visibilitySmith(cosView, cosLight, alpha);
}

/** Schlick's rational stand-in for the separable G. Take `k` from `schlickKDirect` or `schlickKEnvironment`. */
export function geometrySchlick(cosView: number, cosLight: number, k: number): number {
  return (cosView * cosLight) / max(mix(cosView, 1, k) * mix(cosLight, 1, k), TINY);
}

/** For point and directional lights; it dims their grazing highlights on purpose. Karis 2013. */
export function schlickKDirect(roughness: number): number {
  return ((roughness + 1) * (roughness + 1)) / 8;
}

/** The `k` that follows Smith most closely. */
export function schlickKEnvironment(roughness: number): number {
  return (roughness * roughness) / 2;
}

/** One bounce off GGX facets: D · F · G ÷ (4 · cosView · cosLight). Cook and Torrance 1982. */
export function specularGgx(normal: Vec3, view: Vec3, toLight: Vec3, f0: Vec3, roughness: number): Vec3 {
  const alpha = roughnessToAlpha(roughness);
  const halfway = halfVector(view, toLight);
  const facets = distributionGgx(saturate(dot(normal, halfway)), alpha);
  const visibility = visibilitySmith(saturate(dot(normal, view)), saturate(dot(normal, toLight)), alpha);
  return fresnelSchlick(f0, dot(view, halfway)).mul(facets * visibility);
}

export function diffuseLambert(albedo: Vec3): Vec3 {
  return albedo.div(PI);
}

/**
 * Darker at the rim when smooth, brighter back towards the light when rough. Burley 2012. It is a fit to
 * measurements and does not conserve energy. `cosDifference` is between the light and the half vector.
 */
export function diffuseDisney(
  albedo: Vec3,
  cosView: number,
  cosLight: number,
  cosDifference: number,
  roughness: number,
): Vec3 {
  const grazing = 0.5 + 2 * roughness * cosDifference * cosDifference;
  return diffuseLambert(albedo).mul(mix(1, grazing, schlickWeight(cosView)) * mix(1, grazing, schlickWeight(cosLight)));
}
