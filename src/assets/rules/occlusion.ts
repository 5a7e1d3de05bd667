import { copyMapping } from '../fix/edit.ts';
import { specGlossOf } from '../model/parts.ts';
import { luminanceOf, type Samples, toLinear } from '../image/stats.ts';
import { figure, type Problem, type Rule } from './rule.ts';

export const occlusionUnbound: Rule = {
  name: 'occlusion-unbound',
  alsoRepairs: 'plain',
  material({ finish, occlusion, material, look }) {
    if (!finish || occlusion || look.unlit || specGlossOf(material)) return undefined;
    const [red, green, blue] = finish.channels;
    // Occlusion is mostly bright, and is not a second copy of another channel.
    const isOcclusion = red.mean > 0.4 && red.mean < 0.98 && red.varies && !red.equals(green) && !red.equals(blue);
    if (!isOcclusion || green.mean < 0.02) return undefined;
    return {
      severity: 'warning',
      value: red.mean,
      found: `The metallic-roughness map holds occlusion in red (mean ${figure(red.mean)}, deviation ${figure(red.deviation)}), which is not bound.`,
      why: 'The sky lights every crack, so the surface looks flat in shade.',
      cure: 'Use the same texture as the occlusionTexture; it costs no memory.',
      repair() {
        material!.setOcclusionTexture(material!.getMetallicRoughnessTexture());
        copyMapping(finish.info, material!.getOcclusionTextureInfo()!);
        return 'Bound the red channel as occlusion.';
      },
    };
  },
};

/** Cracks are dark in any photograph, so some correlation is natural. A map that was multiplied in gives more. */
const BAKED_IN = 0.9;
const WHY_TWICE = 'The two multiply, so hollows go black, even in sun.';

function bakedIn(occlusion: Samples, albedo: Samples): Problem | undefined {
  const correlation = occlusion.correlation(albedo);
  if (occlusion.deviation < 0.05 || albedo.deviation < 0.1 * albedo.mean || correlation < BAKED_IN) return undefined;
  return {
    severity: 'warning',
    value: correlation,
    found: `The occlusion map is repeated in the colour map (correlation ${figure(correlation)}).`,
    why: WHY_TWICE,
    cure: 'Keep the occlusion map, and export the colour without it.',
  };
}

export const occlusionDuplicated: Rule = {
  name: 'occlusion-duplicated',
  material({ occlusion, color, vertexColors: [red, green, blue], material }) {
    if (!occlusion || !material!.getOcclusionStrength()) return undefined;
    const [map] = occlusion.channels;
    const greyVertices = red.equals(green) && green.equals(blue) && red.deviation > 0.05 && red.mean < 0.9;
    const baked = color && bakedIn(map, luminanceOf(color.channels.map(toLinear)));
    if (baked || !greyVertices || !map.varies) return baked;
    // Vertices are too coarse to correlate well with a map, but grey darkening has no other purpose.
    return {
      severity: 'warning',
      value: red.mean,
      found: `Grey vertex colours (mean ${figure(red.mean)}) darken a material that has an occlusion map too (mean ${figure(map.mean)}).`,
      why: WHY_TWICE,
      cure: 'Keep the occlusion map, and remove the vertex colours.',
    };
  },
  scan: ({ occlusion, albedo }) => occlusion && albedo && bakedIn(occlusion, albedo),
};
