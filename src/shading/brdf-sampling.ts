/** Importance sampling of GGX, in a frame whose z is the normal. `random` is two numbers in [0, 1). */
import { schlickWeight } from './brdf-fresnel.ts';
import { maskingSmith, PI, visibilitySmith } from './brdf.ts';
import { cos, dot, max, normalize, reflect, sin, sqrt, vec2, vec3, type Vec2, type Vec3 } from './gpu.ts';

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
