import type { Material, Texture } from '@gltf-transform/core';
import { KHRMaterialsDiffuseTransmission, type Transmission } from '@gltf-transform/extensions';
import { type Folder, folded, locate } from '../files/folder.ts';
import { copyMapping, setTextureImage } from '../fix/edit.ts';
import { imageOf, sampleOf } from '../image/decode.ts';
import { encodeImage } from '../image/encode.ts';
import type { ImageFile } from '../image/file.ts';
import { readHeader } from '../image/header.ts';
import type { MaterialFacts } from '../model/facts.ts';
import { slotOf, type Slot } from '../model/sampling.ts';
import { evenChannels, likeliestKind, pictureChannel, whyNot } from '../scan/likeness.ts';
import { isReadableName, type Reading, readName } from '../scan/names.ts';
import { transmissionFactor, transmissionImage, type TranslucencyMaps } from '../scan/translucency.ts';
import { isFoliage, type Rule } from './rule.ts';

const fileNameOf = (texture: Texture): string => (texture.getURI() || texture.getName()).split(/[/\\]/).pop()!;

const asTranslucency = (file: string): Reading | undefined =>
  readName(file).readings.find(
    ({ kinds, byLetter }) => !byLetter && kinds.some((kind) => kind.startsWith('translucen')),
  );

interface Found extends ImageFile {
  /** Takes it out of the slot that it was wrongly put in. */
  unbind?(): void;
  slot?: Slot;
}

/** glTF has no core slot for it, so converters leave it beside the colour map. */
async function filesBeside(texture: Texture, folder: Folder): Promise<Found[]> {
  const { words, readings } = readName(fileNameOf(texture));
  const stems = [words, ...readings.map(({ stem }) => stem)];
  const { files, folders } = await folder.list();
  const below = folders.filter((name) => folded(name) === 'textures');
  const ways = [...files];
  for (const step of below) for (const name of (await folder.enter(step).list()).files) ways.push(`${step}/${name}`);
  const own = ways.filter(
    (way) => isReadableName(way) && stems.includes(asTranslucency(way.split('/').pop()!)?.stem ?? '/'),
  );
  return Promise.all(
    own.map(async (way) => {
      const { folder: holder, name } = (await locate(folder, way))!;
      return { name, bytes: await holder.read(name) };
    }),
  );
}

/** Or they put it where it makes the leaf glow, or refract like glass. */
function misplaced(material: Material): Found[] {
  const glass = material.getExtension<Transmission>('KHR_materials_transmission');
  const places = [
    {
      slot: slotOf(material.getEmissiveTexture(), material.getEmissiveTextureInfo()),
      unbind: () => material.setEmissiveTexture(null).setEmissiveFactor([0, 0, 0]),
    },
    {
      slot: slotOf(glass?.getTransmissionTexture(), glass?.getTransmissionTextureInfo()),
      unbind: () => glass!.dispose(),
    },
  ];
  return places.flatMap(({ slot, unbind }) =>
    slot && asTranslucency(fileNameOf(slot.texture))
      ? { ...imageOf(slot.texture), name: fileNameOf(slot.texture), slot, unbind }
      : [],
  );
}

async function sortMaps(files: Found[]): Promise<Partial<TranslucencyMaps> & { used: Found[] }> {
  const maps: Partial<TranslucencyMaps> & { used: Found[] } = { used: [] };
  for (const file of files) {
    const image = await sampleOf({ ...file, bytes: file.bytes.subarray() });
    const [kind, channels] = [likeliestKind(asTranslucency(file.name)!.kinds, image), evenChannels(image)];
    if (whyNot(kind, channels) || (kind === 'translucency' ? maps.amount : maps.color)) continue;
    if (kind === 'translucency') maps.amount = { file, index: pictureChannel(channels, kind) };
    else maps.color = { ...file, holds: 'color' };
    maps.used.push(file);
  }
  return maps;
}

async function bind(
  { document, material, color }: MaterialFacts,
  maps: TranslucencyMaps,
  used: Found[],
): Promise<void> {
  const factor = await transmissionFactor(maps);
  const { bytes, format } = await encodeImage(await transmissionImage(maps, factor, await readHeader(used[0])));
  const texture = setTextureImage(document.createTexture(used[0].name.replace(/\.\w+$/, '')), bytes, format);
  const through = document.createExtension(KHRMaterialsDiffuseTransmission).createDiffuseTransmission();
  through.setDiffuseTransmissionFactor(factor).setDiffuseTransmissionColorTexture(texture);
  const { info } = used[0].slot ?? color!;
  copyMapping(info, through.getDiffuseTransmissionColorTextureInfo()!);
  if (maps.amount)
    copyMapping(info, through.setDiffuseTransmissionTexture(texture).getDiffuseTransmissionTextureInfo()!);
  material!.setExtension(through.extensionName, through);
  for (const file of used) file.unbind?.();
}

export const translucencyUnbound: Rule = {
  name: 'translucency-unbound',
  async material(facts) {
    const { role, look, color, material, folderOf } = facts;
    if (!isFoliage(role) || !color || look.diffuseTransmission) return undefined;
    const beside = folderOf ? await filesBeside(color.texture, folderOf(color.texture)) : [];
    const { used, ...maps } = await sortMaps([...misplaced(material!), ...beside]);
    if (!used.length) return undefined;
    const names = used.map(({ name }) => `"${name}"`).join(' and ');
    return {
      severity: 'warning',
      found: `The leaves' translucency, in ${names}, is ${used[0].slot ? 'bound as glow or as glass' : 'not part of the material'}.`,
      why: 'The light that comes through a leaf from behind is not the one that was scanned.',
      cure: 'Bind it with KHR_materials_diffuse_transmission.',
      async repair() {
        await bind(facts, { ...maps, color: maps.color ?? { ...imageOf(color.texture), holds: 'color' } }, used);
        return `Bound ${names} with KHR_materials_diffuse_transmission.`;
      },
    };
  },
};
