import type { Material } from '@gltf-transform/core';
import { KHRMaterialsSpecular } from '@gltf-transform/extensions';
import { specGlossToMetalRough } from '../../shading/brdf/convert.ts';
import { vec3, type Vec3 } from '../../shading/gpu.ts';
import { copyMapping, setTextureImage } from '../fix/edit.ts';
import { decodeLosslessly, decodeToFit, fromSrgb, imageOf, toSrgb } from '../image/decode.ts';
import { encodeImage } from '../image/encode.ts';
import { blankLike, type Texels, whiteOf } from '../image/file.ts';
import type { MaterialFacts, UsedMap } from '../model/facts.ts';
import { specGlossOf } from '../model/parts.ts';
import { isGrown, type Rule } from './rule.ts';

export const unlit: Rule = {
  name: 'unlit',
  material({ look, role, material, all }) {
    if (!look.unlit || role === 'sky') return undefined;
    const natural = isGrown(role) || role === 'ground';
    // Lit alone among things whose light is painted in, it would stand out.
    const isBaked = all.some((other) => other.look.unlit && !other.isCertain && other.role !== 'sky');
    const repair = (): string => {
      material!.setExtension('KHR_materials_unlit', null);
      return 'Removed KHR_materials_unlit.';
    };
    return {
      severity: natural ? 'error' : 'info',
      found: 'The material is unlit (KHR_materials_unlit).',
      why: 'It ignores sun, shade and sky, so it glows in a dark forest.',
      cure: 'Remove the extension, unless the light is painted in on purpose.',
      repair: natural && !isBaked && repair,
    };
  },
};

export const specGloss: Rule = {
  name: 'spec-gloss',
  alsoRepairs: 'all',
  material: (facts) =>
    specGlossOf(facts.material) && {
      severity: 'error',
      found: 'The material uses KHR_materials_pbrSpecularGlossiness.',
      why: 'The extension is retired: three ignores it, and draws untextured metal.',
      cure: 'Convert it to metallic-roughness.',
      repair: () => convert(facts, facts.material!),
    },
};

const PLAIN_F0 = 0.04;

/** Without this a matt wall would gain a shine, and a window would lose one. */
function keepReflectance({ document, finish }: MaterialFacts, material: Material, [r, g, b]: number[]): void {
  if (!finish && [r, g, b].every((value) => Math.abs(value - PLAIN_F0) < 0.01)) return;
  const specular = document.createExtension(KHRMaterialsSpecular).createSpecular();
  specular.setSpecularColorFactor([r / PLAIN_F0, g / PLAIN_F0, b / PLAIN_F0]);
  if (finish && r + g + b > 0)
    copyMapping(finish.info, specular.setSpecularColorTexture(finish.texture).getSpecularColorTextureInfo()!);
  material.setExtension(specular.extensionName, specular);
}

async function convert(facts: MaterialFacts, material: Material): Promise<string> {
  const { role, isCertain, color, finish, document } = facts;
  const old = specGlossOf(material)!;
  const [diffuseFactor, specularFactor] = [old.getDiffuseFactor(), old.getSpecularFactor()];
  // A bright specular colour means metal, except on a plant, where it is the exporter's default.
  const bright =
    finish?.channels[1].share((value) => value * specularFactor[1] > 0.5) ?? Number(specularFactor[1] > 0.2);
  const hasMetal =
    bright > 0.01 && role !== 'glass' && !(isCertain && isGrown(role) && (role !== 'wood' || bright >= 0.6));
  if (!hasMetal && !isCertain) keepReflectance(facts, material, specularFactor);

  const full = (map?: UsedMap): Promise<Texels> | undefined => map && decodeLosslessly(imageOf(map.texture));
  const finishTexels = await full(finish);
  const fits = !finish || (finish.header.width === color?.header.width && finish.header.height === color.header.height);
  const colorTexels =
    hasMetal && color ? await (fits ? full(color) : decodeToFit(imageOf(color.texture), finishTexels!)) : undefined;
  const stored = (image: Texels | undefined, at: number): number => (image ? image.data[at] / whiteOf(image) : 1);
  const colorAt = (factor: number[], image: Texels | undefined, at: number): Vec3 => {
    const [r, g, b] = [0, 1, 2].map((c) => factor[c] * fromSrgb(stored(image, at + c)));
    return vec3(r, g, b);
  };
  const glossAt = (at: number): number => old.getGlossinessFactor() * stored(finishTexels, at + 3);
  const convertAt = (at: number): ReturnType<typeof specGlossToMetalRough> =>
    specGlossToMetalRough({
      diffuse: colorAt(diffuseFactor, colorTexels, at),
      specular: colorAt(specularFactor, finishTexels, at),
      glossiness: glossAt(at),
    });

  material.setBaseColorFactor(diffuseFactor).setBaseColorTexture(color?.texture ?? null);
  material
    .setMetallicFactor(0)
    .setRoughnessFactor(1 - old.getGlossinessFactor())
    .setMetallicRoughnessTexture(null);
  if (color) copyMapping(color.info, material.getBaseColorTextureInfo()!);

  const size = finishTexels ?? colorTexels;
  if (size) {
    const [base, packed] = [colorTexels ?? size, size].map((like) => blankLike(like, size.width, size.height));
    const store = (image: Texels, at: number, values: number[]): void =>
      values.forEach((value, c) => (image.data[at + c] = whiteOf(image) * Math.min(1, value) + 0.5));
    for (let at = 0; at < size.data.length; at += 4) {
      const metal = hasMetal ? convertAt(at) : undefined;
      store(packed, at, [1, 1 - glossAt(at), metal?.metalness ?? 0, 1]);
      if (!metal) continue;
      const { x, y, z } = metal.baseColor;
      store(base, at, [toSrgb(x), toSrgb(y), toSrgb(z), stored(colorTexels, at + 3)]);
    }
    const [packedFrom, baseFrom] = [(finish ?? color)!, (color ?? finish)!];
    const add = async (image: Texels, from: UsedMap): Promise<UsedMap['texture']> => {
      const texture = document.createTexture(from.texture.getName()).setURI(from.texture.getURI());
      return setTextureImage(texture, (await encodeImage(image)).bytes, 'png');
    };
    material.setRoughnessFactor(1).setMetallicRoughnessTexture(await add(packed, packedFrom));
    copyMapping(packedFrom.info, material.getMetallicRoughnessTextureInfo()!);
    if (hasMetal) {
      material
        .setMetallicFactor(1)
        .setBaseColorFactor([1, 1, 1, diffuseFactor[3]])
        .setBaseColorTexture(await add(base, baseFrom));
      copyMapping(baseFrom.info, material.getBaseColorTextureInfo()!);
    }
  } else if (hasMetal) {
    const { baseColor, metalness } = convertAt(0);
    material.setMetallicFactor(metalness).setBaseColorFactor([baseColor.x, baseColor.y, baseColor.z, diffuseFactor[3]]);
  }
  old.dispose();
  return `Converted to metallic-roughness${hasMetal ? ', keeping its metal' : ''}.`;
}
