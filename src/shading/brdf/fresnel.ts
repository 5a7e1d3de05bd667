/** The share of unpolarised light that a smooth interface reflects. `cosine` is against the facet's own normal. */
import { max, mix, saturate, sqrt, vec3, type Vec3 } from '../gpu.ts';

/** (1 − cos)⁵: how far reflectance has risen from its head-on value towards 1. Schlick 1994. */
export function schlickWeight(cosine: number): number {
  const rest = saturate(1 - cosine);
  const squared = rest * rest;
  return squared * squared * rest;
}

export function fresnelSchlick(f0: Vec3, cosine: number): Vec3 {
  return mix(f0, vec3(1), schlickWeight(cosine));
}

/** Schlick's curve averaged over a hemisphere, weighted by the cosine. */
export function fresnelSchlickMean(f0: Vec3): Vec3 {
  return mix(f0, vec3(1), 1 / 21);
}

/** Exact. `ior` is that of the far side over that of the near side; under 1 it gives total internal reflection. */
export function fresnelDielectric(cosine: number, ior: number): number {
  // ior · cos of the refracted ray, which is zero where there is none.
  const refracted = sqrt(max(ior * ior - 1 + cosine * cosine, 0));
  const across = (cosine - refracted) / max(cosine + refracted, 1e-7);
  const along = (ior * ior * cosine - refracted) / max(ior * ior * cosine + refracted, 1e-7);
  return (across * across + along * along) / 2;
}

/** Exact, for the complex index `ior` + i · `extinction` of each colour. */
export function fresnelConductor(cosine: number, ior: Vec3, extinction: Vec3): Vec3 {
  const cos2 = cosine * cosine;
  const sin2 = 1 - cos2;
  // The complex root of index² − sin²: its squared modulus, and twice its real part times the cosine.
  const real = ior.mul(ior).sub(extinction.mul(extinction)).sub(sin2);
  const imaginary = ior.mul(extinction).mul(2);
  const modulus = sqrt(real.mul(real).add(imaginary.mul(imaginary)));
  const twiceReal = sqrt(max(modulus.add(real).mul(2), vec3(0))).mul(cosine);
  const sum = modulus.add(cos2);
  const across = sum.sub(twiceReal).div(max(sum.add(twiceReal), vec3(1e-7)));
  const tilted = modulus.mul(cos2).add(sin2 * sin2);
  const along = across.mul(tilted.sub(twiceReal.mul(sin2))).div(max(tilted.add(twiceReal.mul(sin2)), vec3(1e-7)));
  return across.add(along).div(2);
}
