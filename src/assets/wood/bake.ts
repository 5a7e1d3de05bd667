/** Replaces a glTF document's materials by ordinary maps of solid wood. Node only. */
import { Logger, PropertyType, type Document, type Material, type TextureInfo } from '@gltf-transform/core';
import { prune } from '@gltf-transform/functions';
import sharp from 'sharp';
import { InputError } from '../files/input.ts';
import { readUvs } from '../model/sampling.ts';
import { remember } from '../../core/remember.ts';
import type { Vec4 } from '../../shading/gpu.ts';
import type { WoodRecipe } from '../../features/wood/options.ts';
import { timberOf } from '../../features/wood/timber.ts';
import { keepUvs, surfaceArea, unwrap } from './atlas.ts';
import { membersOf, type Member } from './members.ts';
import { paintMaps, tangentsOf } from './paint.ts';

export interface BakeOptions {
  /** Texels a side. Default: enough for `FINE_TEXEL`, up to 2048. */
  size?: number;
  /** Names of the materials to replace. Default: all. */
  materials?: readonly string[];
}

export interface BakeSummary {
  size: number;
  unwrapped: boolean;
  /** Roughly, in metres. */
  texelSize: number;
}

/** About a large pore's width. */
const FINE_TEXEL = 0.0003;
/** The share of an atlas that charts usually fill. */
const FILL = 0.6;

function writeGeometry(document: Document, { primitive, corners, uvs }: Member, tangents: Vec4[]): void {
  const accessor = (type: 'SCALAR' | 'VEC2' | 'VEC4', array: Float32Array | Uint16Array | Uint32Array) =>
    document
      .createAccessor()
      .setType(type)
      .setArray(array as Float32Array<ArrayBuffer>);
  // The occlusion map belongs to the shape, and stays, on the second set of coordinates.
  const occlusion = primitive.getMaterial()?.getOcclusionTextureInfo();
  const occlusionUvs = occlusion && readUvs(primitive, occlusion);
  if (occlusionUvs) primitive.setAttribute('TEXCOORD_1', accessor('VEC2', occlusionUvs));
  for (const target of primitive.listTargets()) target.setAttribute('TANGENT', null);
  primitive
    .setIndices(accessor('SCALAR', tangents.length < 65535 ? Uint16Array.from(corners) : corners))
    .setAttribute('TEXCOORD_0', accessor('VEC2', uvs!))
    .setAttribute('TANGENT', accessor('VEC4', Float32Array.from(tangents.flatMap(({ x, y, z, w }) => [x, y, z, w]))))
    .setAttribute('COLOR_0', null)
    .setExtension('KHR_materials_variants', null);
}

export async function bakeWood(
  document: Document,
  recipe: WoodRecipe,
  options: BakeOptions = {},
): Promise<BakeSummary> {
  const root = document.getRoot();
  const before = new Set(root.listNodes().map((node) => node.getMesh()));
  const members = membersOf(document, recipe, options.materials);
  const side = Math.sqrt(surfaceArea(members) / FILL);
  if (!(side > 0)) throw new InputError('The model has no surface: all its triangles are empty.');
  const size = options.size ?? 2 ** Math.min(Math.max(Math.ceil(Math.log2(side / FINE_TEXEL)), 8), 11);
  const unwrapped = !keepUvs(members);
  if (unwrapped) await unwrap(members, size);

  const tangents = members.map(tangentsOf);
  const maps = paintMaps(members, tangents, timberOf(recipe), size);
  const [color, normal, roughness] = await Promise.all(
    Object.entries(maps).map(async ([name, texels]) => {
      const png = await sharp(texels, { raw: { width: size, height: size, channels: 3 } })
        .png()
        .toBuffer();
      return document.createTexture(`wood ${name}`).setMimeType('image/png').setImage(png);
    }),
  );

  const woodFor = (old: Material | null): Material => {
    const wood = document
      .createMaterial(old?.getName() || recipe.name)
      .setExtras(old?.getExtras() ?? {})
      .setDoubleSided(old?.getDoubleSided() ?? false)
      .setMetallicFactor(0)
      .setBaseColorTexture(color)
      .setNormalTexture(normal)
      .setMetallicRoughnessTexture(roughness)
      .setOcclusionTexture(old?.getOcclusionTexture() ?? null)
      .setOcclusionStrength(old?.getOcclusionStrength() ?? 1);
    (wood.getOcclusionTextureInfo() as TextureInfo | null)?.setTexCoord(1);
    return wood;
  };
  const woods = new Map<Material | null, Material>();
  for (const [i, member] of members.entries()) {
    writeGeometry(document, member, tangents[i]);
    member.primitive.setMaterial(remember(woods, member.primitive.getMaterial(), woodFor));
  }

  for (const node of root.listNodes()) before.delete(node.getMesh());
  for (const replaced of before) replaced?.dispose();
  const { ACCESSOR, MATERIAL, PRIMITIVE, PRIMITIVE_TARGET, TEXTURE } = PropertyType;
  const propertyTypes = [PRIMITIVE, PRIMITIVE_TARGET, MATERIAL, TEXTURE, ACCESSOR];
  await document
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .transform(prune({ propertyTypes, keepAttributes: true, keepSolidTextures: true }));
  return { size, unwrapped, texelSize: side / size };
}
