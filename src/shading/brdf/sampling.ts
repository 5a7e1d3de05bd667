/** Directions for image-based lighting. Facets are in a frame whose z is the normal; `random` is in [0, 1). */
import { schlickWeight } from './fresnel.ts';
import { maskingSmith, PI, visibilitySmith } from './brdf.ts';
import {
  acos,
  atan2,
  clamp,
  cos,
  dot,
  max,
  normalize,
  reflect,
  sin,
  sqrt,
  vec2,
  vec3,
  type Vec2,
  type Vec3,
} from '../gpu.ts';

/** A facet normal, as likely as the area that it shows to `view`. Dupuy and Benyoub 2023. */
export function sampleVisibleGgx(view: Vec3, alpha: number, random: Vec2): Vec3 {
  const stretch = vec3(alpha, alpha, 1);
  const axis = normalize(view.mul(stretch));
  const height = (1 - random.y) * (1 + axis.z) - axis.z;
  const radius = sqrt(max(1 - height * height, 0));
  const turn = 2 * PI * random.x;
  return normalize(
    vec3(radius * cos(turn), radius * sin(turn), height)
      .add(axis)
      .mul(stretch),
  );
}

/** One estimate of the split-sum table's entry: its mean over `random` is F0's scale, and the bias. */
export function splitSumSample(cosView: number, alpha: number, random: Vec2): Vec2 {
  const view = vec3(sqrt(max(1 - cosView * cosView, 0)), 0, cosView);
  const facet = sampleVisibleGgx(view, alpha, random);
  const cosLight = max(reflect(view.mul(-1), facet).z, 0);
  const lit = 4 * cosView * cosLight * visibilitySmith(cosView, cosLight, alpha);
  const grazing = schlickWeight(dot(view, facet));
  return vec2(1 - grazing, grazing).mul(lit / max(maskingSmith(cosView, alpha), 1e-7));
}

/** Where a unit vector lies in an equirectangular sky whose first row is +Y and whose middle is +X. */
export function panoramaUv(direction: Vec3): Vec2 {
  return vec2(0.5 + atan2(direction.z, direction.x) / (2 * PI), acos(clamp(direction.y, -1, 1)) / PI);
}

export function panoramaDirection(uv: Vec2): Vec3 {
  const turn = 2 * PI * (uv.x - 0.5);
  const radius = sin(PI * uv.y);
  return vec3(radius * cos(turn), cos(PI * uv.y), radius * sin(turn));
}
