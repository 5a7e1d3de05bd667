import { type IOR, KHRMaterialsSpecular, type Specular } from '@gltf-transform/extensions';
import { inRange, VALUE_RANGES } from '../../pbr/ranges.ts';
import { iorToF0 } from '../../shading/brdf/convert.ts';
import type { Role } from '../../scene/roles/classify.ts';
import type { MaterialFacts } from '../model/facts.ts';
import { slotOf } from '../model/sampling.ts';
import { luminanceOf, type Samples, toLinear } from '../image/stats.ts';
import { figure, isGrown, type Problem, type Rule } from './rule.ts';

/** Cellulose and leaf wax both have an index near 1.5; this allows 1.65. */
const MOST_GROWN_F0 = 0.06;

/** Head-on and grazing reflectance, where extensions set them on a plant or on ground. */
async function reflectanceOf(facts: MaterialFacts): Promise<{ f0: number; f90: number } | undefined> {
  const { material, role, look, albedo, read } = facts;
  const specular = material?.getExtension<Specular>('KHR_materials_specular');
  const ior = material?.getExtension<IOR>('KHR_materials_ior');
  if (!(specular ?? ior) || look.unlit || !(isGrown(role) || role === 'ground')) return undefined;
  const tint = await read(slotOf(specular?.getSpecularColorTexture(), specular?.getSpecularColorTextureInfo()));
  const weightMap = await read(slotOf(specular?.getSpecularTexture(), specular?.getSpecularTextureInfo()));
  const color = (specular?.getSpecularColorFactor() ?? [1, 1, 1]).map((factor, c) =>
    tint ? toLinear(tint.channels[c]).map((value) => value * factor) : albedo.map(() => factor),
  );
  // An index of 0 is glTF's way to write infinity, and gives 1 here too.
  const base = iorToF0(ior?.getIOR() ?? 1.5);
  const weight = albedo.map((_, i) => (specular?.getSpecularFactor() ?? 1) * (weightMap?.channels[3].values[i] ?? 1));
  return {
    f0: luminanceOf(color).map((value, i) => Math.min(1, base * value) * weight.values[i]).mean,
    f90: weight.mean,
  };
}

export const specularTooHigh: Rule = {
  name: 'specular-too-high',
  async material(facts) {
    const f0 = (await reflectanceOf(facts))?.f0 ?? 0;
    if (f0 <= MOST_GROWN_F0) return undefined;
    return {
      severity: 'warning',
      value: f0,
      found: `Head-on reflectance (F0) is ${figure(f0)}, where a non-metal has 0.04.`,
      why: 'The sky lies over the colour like a grey varnish.',
      cure: 'Remove KHR_materials_specular and KHR_materials_ior, or bring them back to 1 and 1.5.',
      repair() {
        facts.material!.setExtension('KHR_materials_specular', null).setExtension('KHR_materials_ior', null);
        return `Lowered F0 from ${figure(f0)} to 0.04.`;
      },
    };
  },
};

/** Nothing real reflects under 2% head on, so less than that stands for a shadowed surface, whose rim is as dull. */
const soundF90 = (f0: number): number => Math.min(1, f0 / VALUE_RANGES.dielectricF0.min);

export const grazingTooHigh: Rule = {
  name: 'grazing-too-high',
  async material(facts) {
    const { f0, f90 } = (await reflectanceOf(facts)) ?? { f0: 0, f90: 0 };
    const sound = soundF90(f0);
    // The margin keeps a rim that nobody could see from being a finding.
    if (f90 <= Math.min(1.01, sound + 0.25)) return undefined;
    return {
      severity: 'warning',
      value: f90,
      found: `Grazing reflectance (F90) is ${figure(f90)}, where a head-on reflectance of ${figure(f0)} goes with ${figure(sound)}.`,
      why: 'The surface is matt face on, but its edges mirror the sky as a pale rim.',
      cure: 'Dim the reflection with specularFactor, which is also F90, and not with its colour or the index.',
      repair() {
        const extension = facts.document.createExtension(KHRMaterialsSpecular);
        const specular = facts.material!.getExtension<Specular>(extension.extensionName) ?? extension.createSpecular();
        const scale = sound / f90;
        const [red, green, blue] = specular.getSpecularColorFactor().map((value) => (scale ? value / scale : value));
        specular.setSpecularFactor(Math.min(1, specular.getSpecularFactor() * scale));
        facts.material!.setExtension(extension.extensionName, specular.setSpecularColorFactor([red, green, blue]));
        return `Lowered F90 from ${figure(f90)} to ${figure(sound)}, and kept F0.`;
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

/**
 * The least albedo that shows in shade, and a typical one. Dry conifer bark, the darkest, starts at 0.06, and dark
 * needles at about 0.04.
 */
const SHADE_ALBEDO: Partial<Record<Role, [least: number, typical: number]>> = {
  bark: [0.05, 0.12],
  plant: [0.035, 0.1],
  leaf: [0.035, 0.1],
};

function lostInShade({ role, albedo }: { role: Role; albedo?: Samples }): Problem | undefined {
  const [least, typical] = SHADE_ALBEDO[role] ?? [0, 0];
  if (!albedo || albedo.mean >= least || oddAlbedo(role, albedo)) return undefined;
  return {
    severity: 'warning',
    value: albedo.mean,
    found: `Mean albedo is ${figure(albedo.mean)} on ${role === 'plant' ? 'a plant' : role}, under the ${least} that shows in shade.`,
    why: 'Under a canopy it draws black, and its relief is lost.',
    cure: `Take baked shadow out of the colour, or brighten it: ${figure(typical / albedo.mean)} times gives a typical ${typical}.`,
  };
}

export const albedoTooDark: Rule = {
  name: 'albedo-too-dark',
  material: (facts) => (facts.look.unlit ? undefined : lostInShade(facts)),
  scan: lostInShade,
};
