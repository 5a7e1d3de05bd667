/** Lists what darkens a point, by running the shader's own functions on the CPU. */
import type { Placement } from '../../scene/placements.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { LUMINANCE } from '../../shading/light/eye.ts';
import { fieldSun } from '../../shading/light/field.ts';
import { evenSky, forestTerms, mapCoverage } from '../../shading/light/forest.ts';
import { cross, dot, length, normalize, vec3, vec4, type Vec3 } from '../../shading/gpu.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Point } from '../../core/part.ts';
import { hasContact, type SharedInputs } from './effects.ts';
import type { MaterialPlan } from './plan.ts';

export interface Explanation {
  /** The material of the surface at the point, if there is one. */
  material?: string;
  /** Each multiplies the open sky's light. A value that only the GPU knows is `undefined`. */
  terms: { name: string; value: number | undefined }[];
  product: number;
  /** `transmittance` is the field's. It is what is drawn unless the shadow map covers the point. */
  sun: { transmittance: number; shadedBy: 'shadow map' | 'field' };
}

interface Hit {
  distance: number;
  normal: Vec3;
  placement: Placement;
  /** The triangle's vertices, each with its weight at the point. */
  corners: [vertex: number, weight: number][];
}

/** A surface further from the point than this is not the one meant. */
const REACH_METRES = 0.25;

function nearestHit(point: Vec3, placement: Placement, reach: number): Hit | undefined {
  const { geometry, transforms: m } = placement;
  const { positions, indices } = geometry;
  const { centre, radius } = boundsOf(geometry);
  let nearest: Hit | undefined;
  for (let at = 0; at < m.length; at += 16) {
    const [x, y, z, origin] = [0, 4, 8, 12].map((i) => vec3(m[at + i], m[at + i + 1], m[at + i + 2]));
    const place = (p: ArrayLike<number>, i: number): Vec3 =>
      x
        .mul(p[i])
        .add(y.mul(p[i + 1]))
        .add(z.mul(p[i + 2]))
        .add(origin)
        .sub(point);
    if (length(place(centre, 0)) > radius * Math.max(...[x, y, z].map(length)) + reach) continue;
    for (let i = 0; i < indices!.length; i += 3) {
      const vertices = [indices![i], indices![i + 1], indices![i + 2]];
      const [a, b, c] = vertices.map((vertex) => place(positions, vertex * 3));
      const normal = normalize(cross(b.sub(a), c.sub(a)));
      const areas = [cross(b, c), cross(c, a), cross(a, b)].map((area) => Math.max(dot(area, normal), 0));
      const [u, v, w] = areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
      const distance = length(a.mul(u).add(b.mul(v)).add(c.mul(w)));
      if (!(distance < (nearest?.distance ?? reach))) continue;
      nearest = { distance, normal, placement, corners: [u, v, w].map((weight, k) => [vertices[k], weight]) };
    }
  }
  return nearest;
}

function bakedTerms({ placement, corners }: Hit, { occlusionImage: image }: SurveyedMaterial): Explanation['terms'] {
  const { colors, uvs } = placement.geometry;
  const at = (values: Float32Array, size: number, channel: number): number =>
    corners.reduce((sum, [vertex, weight]) => sum + values[vertex * size + channel] * weight, 0);
  const terms = [];
  if (colors)
    terms.push({ name: 'vertex colour', value: Math.max(...[0, 1, 2].map((channel) => at(colors, 3, channel))) });
  if (image && uvs) {
    const [u, v] = [0, 1].map((axis) => Math.floor((((at(uvs, 2, axis) % 1) + 1) % 1) * image.width));
    terms.push({ name: 'occlusion map', value: image.data[(v * image.width + u) * 4] / 255 });
  }
  return terms;
}

export function explain(
  shared: SharedInputs,
  plans: ReadonlyMap<SurveyedMaterial, MaterialPlan>,
  screenOcclusion: boolean,
  point: Point,
  facing?: Point,
): Explanation {
  const { eye, context } = shared;
  const field = shared.field.shown;
  const position = vec3(...point);
  const eyePosition = vec3(...context.view.eye);
  const hits = [...plans.keys()].flatMap((surveyed) =>
    surveyed.placements.flatMap((placement) => {
      const hit = placement.visible && nearestHit(position, placement, REACH_METRES / eye.metresPerUnit);
      return hit ? { ...hit, surveyed } : [];
    }),
  );
  const hit = hits.sort((a, b) => a.distance - b.distance).at(0);
  const seen = hit?.normal.mul(dot(hit.normal, eyePosition.sub(position)) < 0 ? -1 : 1);
  const normal = facing ? normalize(vec3(...facing)) : (seen ?? vec3(0, 1, 0));

  const plan = hit && plans.get(hit.surveyed);
  const sample = field.fetch(position, plan?.leaf && plan.thin ? vec3(0) : normal);
  const contactOn = +hasContact(shared, plan);
  const sunIrradiance = vec3(...eye.sun).mul(Math.PI);
  const seenBy = { ...eye, neutral: vec3(...eye.neutral) };
  const { sky, scattered, contact, adaptation } = forestTerms(
    sample,
    normal,
    evenSky(vec3(...eye.sky)),
    sunIrradiance,
    seenBy,
    contactOn,
  );
  const terms: Explanation['terms'] = [
    { name: 'canopy', value: sky + dot(scattered, LUMINANCE) },
    { name: 'contact', value: contact },
    ...(hit ? bakedTerms(hit, hit.surveyed) : []),
    ...(screenOcclusion ? [{ name: 'screen-space occlusion', value: undefined }] : []),
    { name: 'adaptation', value: adaptation },
  ];

  const { shadowMatrix: m, shadowDistance } = context.sun;
  const [x, y, z, w] = [0, 4, 8, 12].map((i) => vec4(m[i], m[i + 1], m[i + 2], m[i + 3]));
  const mapped = shared.crownsCast && mapCoverage(position, { x, y, z, w }, eyePosition, shadowDistance) > 0.5;
  return {
    material: hit?.surveyed.look.name,
    terms,
    product: terms.reduce((product, { value = 1 }) => product * value, 1),
    sun: { transmittance: fieldSun(sample), shadedBy: mapped ? 'shadow map' : 'field' },
  };
}
