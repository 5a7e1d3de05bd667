import type { IOR, Specular } from '@gltf-transform/extensions';
import { inRange, VALUE_RANGES } from '../../pbr/ranges.ts';
import { iorToF0 } from '../../shading/brdf/convert.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { slotOf } from '../model/sampling.ts';
import { luminanceOf, type Samples, toLinear } from '../image/stats.ts';
import { figure, isGrown, type Problem, type Rule } from './rule.ts';

/** Cellulose and leaf wax both have an index near 1.5; this allows 1.65. */
const MOST_GROWN_F0 = 0.06;

export const specularTooHigh: Rule = {
  name: 'specular-too-high',
  async material({ material, role, look, albedo, read }) {
    const specular = material?.getExtension<Specular>('KHR_materials_specular');
    const ior = material?.getExtension<IOR>('KHR_materials_ior');
    if (!material || !(specular ?? ior) || look.unlit || !(isGrown(role) || role === 'ground')) return undefined;
    const tint = await read(slotOf(specular?.getSpecularColorTexture(), specular?.getSpecularColorTextureInfo()));
    const weight = await read(slotOf(specular?.getSpecularTexture(), specular?.getSpecularTextureInfo()));
    const color = (specular?.getSpecularColorFactor() ?? [1, 1, 1]).map((factor, c) =>
      tint ? toLinear(tint.channels[c]).map((value) => value * factor) : albedo.map(() => factor),
    );
    // An index of 0 is glTF's way to write infinity, and gives 1 here too.
    const base = iorToF0(ior?.getIOR() ?? 1.5);
    const f0 = luminanceOf(color).map(
      (value, i) =>
        Math.min(1, base * value) * (specular?.getSpecularFactor() ?? 1) * (weight?.channels[3].values[i] ?? 1),
    ).mean;
    if (f0 <= MOST_GROWN_F0) return undefined;
    return {
      severity: 'warning',
      value: f0,
      found: `Head-on reflectance (F0) is ${figure(f0)}, where a non-metal has 0.04.`,
      why: 'The sky lies over the colour like a grey varnish.',
      cure: 'Remove KHR_materials_specular and KHR_materials_ior, or bring them back to 1 and 1.5.',
      repair() {
        material.setExtension('KHR_materials_specular', null).setExtension('KHR_materials_ior', null);
        return `Lowered F0 from ${figure(f0)} to 0.04.`;
      },
    };
  },
};

function oddAlbedo(role: Role, albedo?: Samples): Problem | undefined {
  const { min, max } = VALUE_RANGES.dielectricAlbedo;
  if (!albedo || ['metal', 'sky', 'water', 'glass'].includes(role) || inRange(albedo.mean, { min, max }))
    return undefined;
  const dark = albedo.mean < min;
  return {
    severity: 'warning',
    value: albedo.mean,
    found: `Mean albedo is ${figure(albedo.mean)}, ${dark ? `darker than soot (${min})` : `brighter than snow (${max})`}.`,
    why: dark ? 'In shade it is black, whatever the light.' : 'It glows beside real materials, and burns out in sun.',
    cure: dark
      ? 'Take baked shadow out of the colour, and check its factor, vertex colours and sRGB encoding.'
      : 'Darken the colour; a white one often means that its texture was lost.',
  };
}

export const albedoOutOfRange: Rule = {
  name: 'albedo-out-of-range',
  // Flat black and white are ordinary on a made thing.
  material: ({ role, albedo, look, color }) =>
    look.unlit || (role === 'other' && !color) ? undefined : oddAlbedo(role, albedo),
  scan: ({ role, albedo }) => oddAlbedo(role, albedo),
};
