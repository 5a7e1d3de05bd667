import type { ScanManifest, ScanTier } from '../../textures/manifest.ts';

const [FLOAT, ARRAY_BUFFER, TRIANGLE_STRIP] = [5126, 34_962, 5];
const [BASISU, TRANSMISSION] = ['KHR_texture_basisu', 'KHR_materials_diffuse_transmission'];

/** A .gltf of one upright card whose material binds a tier's maps, so that any engine's loader can make the material. */
export function cardGltf(manifest: ScanManifest, tier: ScanTier, hasAmount: boolean): string {
  const { name, kind, alphaCutoff, sizeMetres: [width, height] = [1, tier.height / tier.width] } = manifest;
  const maps = [tier.color, tier.surface, tier.translucency, tier.normal].filter((uri) => uri !== undefined);
  const [color, surface, translucency, normal] = maps.map((_, index) => ({ index }));
  const [left, right, top] = [-width / 2, width / 2, height].map(Math.fround);
  // Each corner's position, normal and coordinates.
  const corners = Float32Array.from(
    [0, 1].flatMap((u) => [0, 1].flatMap((v) => [u ? right : left, v ? 0 : top, 0, 0, 0, 1, u, v])),
  );
  const accessor = (type: string, byteOffset: number): object => ({
    bufferView: 0,
    byteOffset,
    componentType: FLOAT,
    count: 4,
    type,
  });
  const material = {
    name,
    pbrMetallicRoughness: { baseColorTexture: color, metallicRoughnessTexture: surface, metallicFactor: 0 },
    normalTexture: normal,
    occlusionTexture: surface,
    ...(alphaCutoff && { alphaMode: 'MASK', alphaCutoff }),
    doubleSided: true,
    extensions: {
      [TRANSMISSION]: {
        diffuseTransmissionFactor: manifest.translucencyFactor,
        diffuseTransmissionColorTexture: translucency,
        diffuseTransmissionTexture: hasAmount ? translucency : undefined,
      },
    },
    extras: kind === 'leaf' ? { oldgrowth: { role: kind } } : undefined,
  };
  const { byteLength } = corners;
  const json = {
    asset: { version: '2.0', generator: 'oldgrowth', copyright: manifest.credit ?? manifest.licence },
    extensionsUsed: [BASISU, TRANSMISSION],
    extensionsRequired: [BASISU],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name, mesh: 0 }],
    meshes: [
      { primitives: [{ mode: TRIANGLE_STRIP, attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, material: 0 }] },
    ],
    materials: [material],
    textures: maps.map((_, source) => ({ extensions: { [BASISU]: { source } } })),
    images: maps.map((uri) => ({ uri, mimeType: 'image/ktx2' })),
    accessors: [
      { ...accessor('VEC3', 0), min: [left, 0, 0], max: [right, top, 0] },
      accessor('VEC3', 12),
      accessor('VEC2', 24),
    ],
    bufferViews: [{ buffer: 0, byteLength, byteStride: byteLength / 4, target: ARRAY_BUFFER }],
    buffers: [
      { byteLength, uri: `data:application/octet-stream;base64,${Buffer.from(corners.buffer).toString('base64')}` },
    ],
  };
  return `${JSON.stringify(json, null, 2)}\n`;
}
