import type { Document, Material, Texture } from '@gltf-transform/core';
import type { Image, Look } from '../../core/part.ts';
import { type Classification, classifyMeasured, measurePart, type PartMeasure } from '../../scene/roles/classify.ts';
import { type Bounds, boundsOf } from './bounds.ts';
import { type Certainty, certaintyAmong } from './certainty.ts';
import type { Folder } from '../files/folder.ts';
import type { ImageHeader } from '../image/file.ts';
import { imageOf } from '../image/decode.ts';
import { gpuBytes, readHeader } from '../image/header.ts';
import { measureNormals, type NormalFacts } from '../image/normal-map.ts';
import { colorOf, documentParts, type ModelPart, specGlossOf } from './parts.ts';
import { readFloats, type Slot, slotOf, texelOffsets } from './sampling.ts';
import { channelsAt, luminanceOf, normalised, Samples, toLinear } from '../image/stats.ts';
import { interpolate, Mapping, perPart, scatterPoints, type SurfacePoint } from './surface-points.ts';

/** A texture, read where the surface uses it. */
export interface UsedMap extends Slot {
  header: ImageHeader;
  image: Image;
  mapping: Mapping;
  /** Into `image.data`, one for each point. */
  offsets: Uint32Array;
  channels: Samples[];
}

/** What one material draws. Every `Samples` is weighted by visible area, and includes the material's factors. */
export interface MaterialFacts extends Classification, Certainty {
  name: string;
  document: Document;
  /** All the model's materials, with this one. */
  all: readonly MaterialFacts[];
  /** Null where primitives have none, and so take glTF's default. */
  material: Material | null;
  look: Look;
  parts: ModelPart[];
  measures: PartMeasure[];
  points: SurfacePoint[];
  color?: UsedMap;
  /** The metallic-roughness map, or the specular-glossiness map. */
  finish?: UsedMap;
  occlusion?: UsedMap;
  normal?: UsedMap & NormalFacts;
  /** The colour map's alpha, weighted by all the area, seen or not. */
  alpha: Samples;
  /** Linear red, green and blue, and alpha. White where there are none. */
  vertexColors: Samples[];
  /** Linear red, green and blue of the factor and the map, without the vertex colours. */
  ownColor: Samples[];
  albedo: Samples;
  metalness: Samples;
  roughness: Samples;
  read(slot?: Slot): Promise<UsedMap | undefined>;
  /** The folder of a texture's file, where maps that the model leaves out may lie. A bare document has none. */
  folderOf?(texture: Texture): Folder;
}

export interface ModelFacts {
  document: Document;
  /** Of the file, if there is one. */
  name: string;
  parts: ModelPart[];
  materials: MaterialFacts[];
  bounds: Bounds;
  headers: Map<Texture, ImageHeader>;
  gpuBytes: number;
}

export type ReadTexture = (texture: Texture) => Promise<Image>;

/** Reads only the images' headers. */
export async function modelCost(document: Document): Promise<Pick<ModelFacts, 'headers' | 'gpuBytes'>> {
  const root = document.getRoot();
  const headers = new Map<Texture, ImageHeader>();
  // Of an image and its fallback in another format, an engine loads only the one that a material refers to.
  for (const texture of root.listTextures())
    if (texture.listParents().length > 1) headers.set(texture, await readHeader(imageOf(texture)));
  const textureBytes = [...headers.values()].reduce((sum, header) => sum + gpuBytes(header), 0);
  const geometryBytes = root.listAccessors().reduce((sum, accessor) => sum + accessor.getByteLength(), 0);
  return { headers, gpuBytes: textureBytes + geometryBytes };
}

export async function measureModel(
  { document, name = '', folderOf }: Pick<MaterialFacts, 'document' | 'folderOf'> & { name?: string },
  readTexture: ReadTexture,
): Promise<ModelFacts> {
  const cost = await modelCost(document);
  // These are needed last, and decode on other threads meanwhile. A failure is reported where they are used.
  const later = document
    .getRoot()
    .listMaterials()
    .flatMap((material) => [material.getNormalTexture(), material.getOcclusionTexture()]);
  const reading = documentParts(document, readTexture);
  for (const texture of later) if (texture) readTexture(texture).catch(() => {});
  const parts = await reading;
  const measures = parts.map(measurePart);
  const materials: MaterialFacts[] = [];
  for (const [look, classification] of classifyMeasured(measures)) {
    const own = measures.filter(({ part }) => part.look === look);
    const facts = await measureMaterial(own, cost.headers, readTexture);
    const index = document.getRoot().listMaterials().indexOf(facts.material!);
    const label = look.name || (facts.material ? `material ${index}` : 'default material');
    const place = { name: label, document, folderOf, isCertain: false, isSettled: false, all: materials };
    if (facts.points.length) materials.push({ ...facts, ...classification, ...place });
  }
  const certaintyOf = certaintyAmong(materials, name);
  for (const material of materials) Object.assign(material, certaintyOf(material));
  return { document, name, parts, materials, bounds: boundsOf(parts), ...cost };
}

async function measureMaterial(
  measures: PartMeasure[],
  headers: ModelFacts['headers'],
  readTexture: ReadTexture,
): Promise<Omit<MaterialFacts, keyof Classification | 'name' | 'document' | keyof Certainty | 'all'>> {
  const parts = measures.map(({ part }) => part as ModelPart);
  const [{ look, material }] = parts;
  const points = scatterPoints(parts);
  const areas = normalised(Float32Array.from(points, ({ area }) => area));
  let weights = areas;

  const read = async (slot?: Slot): Promise<UsedMap | undefined> => {
    if (!slot) return undefined;
    const image = await readTexture(slot.texture);
    const mapping = new Mapping(slot.info);
    const offsets = texelOffsets(image, mapping.coordinates(points), slot.info);
    const channels = channelsAt(image, offsets, weights);
    return { ...slot, header: headers.get(slot.texture)!, image, mapping, offsets, channels };
  };

  let color = await read(colorOf(material).slot);
  const alpha = color?.channels[3] ?? new Samples(areas, () => 1);
  if (color && look.alphaMode !== 'opaque' && alpha.mean > 0.002) {
    weights = normalised(areas.map((area, i) => area * alpha.values[i] ** 2));
    color = { ...color, channels: channelsAt(color.image, color.offsets, weights) };
  }
  const specGloss = specGlossOf(material);
  const [finish, occlusion, normal] = await Promise.all(
    [
      specGloss
        ? slotOf(specGloss.getSpecularGlossinessTexture(), specGloss.getSpecularGlossinessTextureInfo())
        : slotOf(material?.getMetallicRoughnessTexture(), material?.getMetallicRoughnessTextureInfo()),
      slotOf(material?.getOcclusionTexture(), material?.getOcclusionTextureInfo()),
      slotOf(material?.getNormalTexture(), material?.getNormalTextureInfo()),
    ].map(read),
  );

  const colorsOf = perPart(({ primitive }) => {
    const colors = primitive.getAttribute('COLOR_0');
    return colors && readFloats(colors, 4);
  });
  const vertexColors = [0, 1, 2, 3].map(
    (c) => new Samples(weights, (i) => (colorsOf(points[i]) ? interpolate(points[i], colorsOf(points[i])!, 4, c) : 1)),
  );
  const one = new Samples(weights, () => 1);
  const ownColor = look.color.map((factor, c) =>
    (color ? toLinear(color.channels[c]) : one).map((value) => value * factor),
  );
  const linear = ownColor.map((channel, c) => channel.map((value, i) => value * vertexColors[c].values[i]));
  const [, green, blue, gloss] = finish?.channels ?? [one, one, one, one];
  return {
    material,
    look,
    parts,
    measures,
    points,
    color,
    finish,
    occlusion,
    normal: normal && { ...normal, ...(await measureNormals({ ...normal, file: imageOf(normal.texture), weights })) },
    alpha,
    vertexColors,
    ownColor,
    albedo: luminanceOf(linear),
    metalness: blue.map((value) => (specGloss ? 0 : value * (material?.getMetallicFactor() ?? 1))),
    roughness: specGloss
      ? gloss.map((value) => 1 - value * specGloss.getGlossinessFactor())
      : green.map((value) => value * (material?.getRoughnessFactor() ?? 1)),
    read,
  };
}
