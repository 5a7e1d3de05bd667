import { type Document, type mat4, type Material, MathUtils, type Node, Primitive } from '@gltf-transform/core';
import type { Texture, vec3, vec4 } from '@gltf-transform/core';
import type { DiffuseTransmission, InstancedMesh, PBRSpecularGlossiness } from '@gltf-transform/extensions';
import type { Transmission, Visibility } from '@gltf-transform/extensions';
import type { Geometry, Image, Look, MeshPart } from '../../core/part.ts';
import { pickTexels, textureReader } from '../image/decode.ts';
import { readFloats, readUvs, type Slot, slotOf } from './sampling.ts';

/** A part, and where in the document it came from. A primitive without a material has glTF's default one. */
export interface ModelPart extends MeshPart {
  primitive: Primitive;
  material: Material | null;
  skinned: boolean;
}

const LOOK_SIDE = 256;

export const specGlossOf = (material: Material | null): PBRSpecularGlossiness | undefined =>
  material?.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness') ?? undefined;

/** The base colour, or the diffuse colour that stands for it in a spec-gloss material. */
export function colorOf(material: Material | null): { factor: vec4; slot?: Slot } {
  const specGloss = specGlossOf(material);
  return specGloss
    ? {
        factor: specGloss.getDiffuseFactor(),
        slot: slotOf(specGloss.getDiffuseTexture(), specGloss.getDiffuseTextureInfo()),
      }
    : {
        factor: material?.getBaseColorFactor() ?? [1, 1, 1, 1],
        slot: slotOf(material?.getBaseColorTexture(), material?.getBaseColorTextureInfo()),
      };
}

/** The nodes of a document's default scene that are drawn, each before its children. */
export function* visibleNodes(document: Document): Generator<Node> {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const waiting = (scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode())).toReversed();
  for (let node; (node = waiting.pop());) {
    if (node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() === false) continue;
    for (const child of node.listChildren().toReversed()) waiting.push(child);
    yield node;
  }
}

/** Describes the visible triangles of a document's default scene, with node and GPU instances applied. */
export async function documentParts(
  document: Document,
  readTexture: (texture: Texture) => Promise<Image> = textureReader(LOOK_SIDE),
): Promise<ModelPart[]> {
  const placed = new Map<Primitive, { node: Node; name: string; matrices: mat4[] }>();
  for (const node of visibleNodes(document)) {
    const mesh = node.getMesh();
    if (!mesh) continue;
    const matrices = placements(node);
    for (const primitive of mesh.listPrimitives()) {
      if (primitive.getMode() < Primitive.Mode.TRIANGLES || !primitive.getAttribute('POSITION')) continue;
      if (!placed.has(primitive))
        placed.set(primitive, { node, name: `${mesh.getName()} ${node.getName()}`, matrices: [] });
      for (const matrix of matrices) placed.get(primitive)!.matrices.push(matrix);
    }
  }

  const materials = [...new Set([...placed.keys()].map((primitive) => primitive.getMaterial()))];
  const looks = await Promise.all(materials.map((material) => lookOf(material, readTexture)));
  return [...placed].map(([primitive, { node, name, matrices }]) => ({
    name: name.trim(),
    geometry: geometryOf(primitive),
    look: looks[materials.indexOf(primitive.getMaterial())],
    transforms: Float32Array.from(matrices.flat()),
    primitive,
    material: primitive.getMaterial(),
    skinned: !!node.getSkin(),
  }));
}

function multiply(a: mat4, b: readonly number[]): mat4 {
  return b.map((_, i) => {
    const [row, column] = [i % 4, i - (i % 4)];
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  }) as mat4;
}

export function placements(node: Node): mat4[] {
  // A skinned mesh ignores its node. In the bind pose any one joint places all of it.
  const joint = node.getSkin()?.listJoints()[0];
  const world = (joint ?? node).getWorldMatrix();
  const inverseBind = node.getSkin()?.getInverseBindMatrices();
  if (inverseBind) return [multiply(world, inverseBind.getElement(0, []))];
  const instances = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  if (!instances) return [world];
  return Array.from({ length: instances.listAttributes()[0]?.getCount() ?? 0 }, (_, i) => {
    const read = <T extends number[]>(name: string, otherwise: T): T =>
      instances.getAttribute(name)?.getElement(i, otherwise) ?? otherwise;
    const [translation, rotation] = [read<vec3>('TRANSLATION', [0, 0, 0]), read<vec4>('ROTATION', [0, 0, 0, 1])];
    return multiply(world, MathUtils.compose(translation, rotation, read<vec3>('SCALE', [1, 1, 1]), [...world]));
  });
}

function geometryOf(primitive: Primitive): Geometry {
  const positions = readFloats(primitive.getAttribute('POSITION')!, 3);
  const colors = primitive.getAttribute('COLOR_0');
  return {
    positions,
    indices: triangleIndices(primitive, positions.length / 3),
    uvs: readUvs(primitive, colorOf(primitive.getMaterial()).slot?.info),
    colors: colors ? readFloats(colors, 3) : undefined,
  };
}

function triangleIndices(primitive: Primitive, vertexCount: number): Geometry['indices'] {
  const stored = primitive.getIndices()?.getArray();
  if (primitive.getMode() === Primitive.Mode.TRIANGLES)
    return !stored ? undefined : stored instanceof Uint16Array ? stored : new Uint32Array(stored);
  const fan = primitive.getMode() === Primitive.Mode.TRIANGLE_FAN;
  return Uint32Array.from({ length: 3 * Math.max(0, (stored?.length ?? vertexCount) - 2) }, (_, i) => {
    const t = Math.floor(i / 3);
    const at = (fan ? [t + 1, t + 2, 0] : [t, t + 1 + (t % 2), t + 2 - (t % 2)])[i % 3];
    return stored ? stored[at] : at;
  });
}

async function lookOf(material: Material | null, readTexture: (texture: Texture) => Promise<Image>): Promise<Look> {
  const read = async (texture?: Texture | null): Promise<Image | undefined> =>
    texture ? pickTexels(await readTexture(texture), LOOK_SIDE) : undefined;
  const { factor, slot } = colorOf(material);
  const specGloss = specGlossOf(material);
  const through = material?.getExtension<DiffuseTransmission>('KHR_materials_diffuse_transmission');
  const [image, finish, throughImage] = await Promise.all([
    read(slot?.texture),
    read(specGloss ? specGloss.getSpecularGlossinessTexture() : material?.getMetallicRoughnessTexture()),
    read(through?.getDiffuseTransmissionColorTexture()),
  ]);
  const mean = (channel: number): number => {
    if (!finish) return 1;
    let sum = 0;
    let count = 0;
    // Every seventh texel: no power of two falls in step with it.
    for (let i = channel; i < finish.data.length; i += 28, count++) sum += finish.data[i];
    return sum / 255 / count;
  };
  const textures = [slot?.texture, material?.getNormalTexture()].filter((texture) => !!texture);
  return {
    name: material?.getName() ?? '',
    declaredRole: (material?.getExtras().oldgrowth as { role?: unknown } | undefined)?.role,
    textureNames: textures.map((texture) => `${texture.getName()} ${texture.getURI().split(/[/\\]/).pop()}`.trim()),
    color: [factor[0], factor[1], factor[2]],
    opacity: factor[3],
    image,
    alphaMode: (material?.getAlphaMode().toLowerCase() ?? 'opaque') as Look['alphaMode'],
    alphaCutoff: material?.getAlphaCutoff() ?? 0.5,
    doubleSided: material?.getDoubleSided() ?? false,
    metalness: specGloss ? 0 : (material?.getMetallicFactor() ?? 1) * mean(2),
    roughness: specGloss
      ? 1 - specGloss.getGlossinessFactor() * mean(3)
      : (material?.getRoughnessFactor() ?? 1) * mean(1),
    diffuseTransmission: through
      ? {
          factor: through.getDiffuseTransmissionFactor(),
          color: through.getDiffuseTransmissionColorFactor(),
          image: throughImage,
        }
      : undefined,
    refractive: !!material?.getExtension<Transmission>('KHR_materials_transmission')?.getTransmissionFactor(),
    unlit: !!material?.getExtension('KHR_materials_unlit'),
  };
}

/** Whether some slot reads a texture as sRGB colour. */
export const isColorTexture = (texture: Texture): boolean =>
  texture
    .getGraph()
    .listParentEdges(texture)
    .some((edge) => edge.getAttributes().isColor || /color|emissive|diffuseTexture/i.test(edge.getName()));
