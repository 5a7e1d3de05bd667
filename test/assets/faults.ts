import {
  KHRMaterialsIOR,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsSpecular,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { BoxGeometry } from 'three';
import { addMesh, barkColor, grey, LEAF_GREEN, leafOn, normalsOf, relief, speckle } from './fixtures.ts';

const shade = (u, v) => 0.6 + 0.38 * relief(v, u);
const transform = (document, info, scale) =>
  info.setExtension(
    'KHR_texture_transform',
    document.createExtension(KHRTextureTransform).createTransform().setScale(scale),
  );
const finish =
  (texel) =>
  async ({ bark, texture }) =>
    bark.setMetallicRoughnessTexture(await texture(texel));
const normals =
  (texel) =>
  async ({ bark, texture }) =>
    bark.setNormalTexture(await texture(texel));
const leaves =
  (texel) =>
  async ({ leaf, texture }) =>
    leaf.setBaseColorTexture(await texture(texel));
const move =
  (change) =>
  ({ trunk, crown }) =>
    [trunk.node, crown.node].forEach(change);

/** `color(v, phase)` gives RGBA from the way up a card, and a number that differs from card to card. */
export function paintVertices({ primitive }, color) {
  const uvs = primitive.getAttribute('TEXCOORD_0');
  const values = Array.from({ length: uvs.getCount() }, (_, i) => color(uvs.getElement(i, [])[1], speckle(i >> 2, 3)));
  primitive.setAttribute('COLOR_0', uvs.clone().setType('VEC4').setArray(Float32Array.from(values.flat())));
}
export const windWeights = (v, phase) => [v, phase, 0, 1];
const vertices =
  (color) =>
  ({ crown }) =>
    paintVertices(crown, color);

/** Adds two more copies of each mesh, named as coarser levels. */
export function stackLevels({ document, trunk, crown }, apart = 0) {
  for (const [name, { node }] of Object.entries({ Trunk: trunk, Crown: crown })) {
    node.setName(`${name}_LOD0`);
    for (const level of [1, 2]) {
      const copy = document.createNode(`${name}_LOD${level}`).setMesh(node.getMesh());
      document
        .getRoot()
        .listScenes()[0]
        .addChild(copy.setTranslation([apart * (2 * level - 3), 0, 0]));
    }
  }
}

const specular =
  (change) =>
  ({ document, bark }) =>
    bark.setExtension(
      'KHR_materials_specular',
      change(document.createExtension(KHRMaterialsSpecular).createSpecular()),
    );

/** Each case: its name, the one thing done to a sound tree, the rules that it breaks, and those that `fix` leaves. */
export const FAULTS = [
  ['metallic leaves', ({ leaf }) => leaf.setMetallicFactor(0.3), ['metallic-dielectric'], []],
  ['a white blue channel', finish(() => [255, 220, 255]), ['metallic-dielectric'], []],
  [
    'half-metal stone',
    ({ document }) =>
      addMesh(document, new BoxGeometry(0.3, 0.3, 0.3), document.createMaterial('Stone').setMetallicFactor(0.5)),
    ['metalness-partial'],
    ['metalness-partial'],
  ],
  [
    'no finish at all',
    ({ bark }) => bark.setMetallicRoughnessTexture(null),
    ['metallic-dielectric', 'roughness-missing'],
    ['roughness-missing'],
  ],
  ['a low roughness factor', ({ bark }) => bark.setRoughnessFactor(0.2), ['roughness-low'], []],
  ['a dark roughness map', finish((u, v) => [255, 40 + 20 * relief(u, v), 0]), ['roughness-low'], []],
  [
    'a grey roughness map',
    finish((u, v) => grey(200 + 40 * relief(u, v))),
    ['roughness-wrong-channel', 'metallic-dielectric'],
    [],
  ],
  ['roughness in red', finish((u, v) => [200 + 40 * relief(u, v), 0, 0]), ['roughness-wrong-channel'], []],
  [
    'smoothness in alpha',
    finish((u, v) => [0, 0, 0, 60 + 40 * relief(u, v)]),
    ['roughness-wrong-channel'],
    ['roughness-wrong-channel'],
  ],
  [
    'a specular colour of 3',
    ({ document, bark }) =>
      bark.setExtension(
        'KHR_materials_specular',
        document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularColorFactor([3, 3, 3]),
      ),
    ['specular-too-high'],
    [],
  ],
  [
    'the index of diamond',
    ({ document, leaf }) =>
      leaf.setExtension('KHR_materials_ior', document.createExtension(KHRMaterialsIOR).createIOR().setIOR(2.4)),
    ['specular-too-high'],
    [],
  ],
  [
    'a factor that blackens',
    ({ bark }) => bark.setBaseColorFactor([0.05, 0.05, 0.05, 1]),
    ['albedo-out-of-range'],
    ['albedo-out-of-range'],
  ],
  [
    'a narrow band of the map',
    ({ document, bark }) => transform(document, bark.getBaseColorTextureInfo(), [4, 0.3]),
    ['uv-squeezed'],
    ['uv-squeezed'],
  ],
  [
    'a small corner of the map',
    ({ document, bark }) => transform(document, bark.getBaseColorTextureInfo(), [0.1, 0.1]),
    ['texel-density-low'],
    ['texel-density-low'],
  ],
  ['DirectX normals', normals(normalsOf(relief, -1)), ['normal-directx'], []],
  ['short normals', normals(normalsOf(relief, 1, 0.5)), ['normal-invalid'], []],
  ['a bump map for normals', normals((u, v) => grey(128 + 100 * relief(u, v))), ['normal-invalid'], ['normal-invalid']],
  [
    'two-channel normals',
    normals((u, v) => [...grey(normalsOf(relief)(u, v)[0]), normalsOf(relief)(u, v)[1]]),
    ['normal-invalid'],
    ['normal-invalid'],
  ],
  ['blended leaves', ({ leaf }) => leaf.setAlphaMode('BLEND'), ['foliage-blended'], []],
  [
    'leaves that fade',
    ({ leaf }) => leaf.setAlphaMode('BLEND').setAlpha(0.6),
    ['foliage-blended'],
    ['foliage-blended'],
  ],
  ['single-sided leaves', ({ leaf }) => leaf.setDoubleSided(false), ['foliage-single-sided'], []],
  ['a mask without alpha', leaves(() => LEAF_GREEN), ['alpha-lost'], ['alpha-lost']],
  ['alpha without a mask', ({ leaf }) => leaf.setAlphaMode('OPAQUE'), ['alpha-lost'], []],
  ['leaves on black', leaves(leafOn([0, 0, 0])), ['alpha-fringe'], []],
  ['leaves on white', leaves(leafOn([255, 255, 255])), ['alpha-fringe'], []],
  ['occlusion in red', finish((u, v) => [255 * shade(u, v), 220, 0]), ['occlusion-unbound'], []],
  [
    'occlusion in the colour too',
    async ({ bark, texture }) =>
      bark
        .setOcclusionTexture(await texture((u, v) => grey(255 * shade(u, v))))
        .setBaseColorTexture(
          await texture((u, v) => [150, 110, 80].map((value) => value * shade(u, v) * (0.95 + 0.1 * speckle(u, v)))),
        ),
    ['occlusion-duplicated'],
    ['occlusion-duplicated'],
  ],
  [
    'occlusion in the vertices too',
    async ({ document, bark, trunk, texture }) => {
      bark.setOcclusionTexture(await texture((u, v) => grey(255 * shade(u, v))));
      const positions = trunk.primitive.getAttribute('POSITION');
      const colors = positions.getArray().map((_, i, all) => 0.4 + all[i - (i % 3) + 1] / 5);
      trunk.primitive.setAttribute(
        'COLOR_0',
        document.createAccessor('', positions.getBuffer()).setType('VEC3').setArray(colors),
      );
    },
    ['occlusion-duplicated'],
    ['occlusion-duplicated'],
  ],
  [
    'unlit, and metallic beneath',
    ({ document, leaf }) =>
      leaf
        .setMetallicFactor(1)
        .setExtension('KHR_materials_unlit', document.createExtension(KHRMaterialsUnlit).createUnlit()),
    ['unlit', 'metallic-dielectric'],
    [],
  ],
  [
    'spec-gloss with a gloss map',
    async ({ document, bark, texture }) => {
      const old = document
        .createExtension(KHRMaterialsPBRSpecularGlossiness)
        .setRequired(true)
        .createPBRSpecularGlossiness();
      old
        .setDiffuseTexture(await texture(barkColor))
        .setSpecularGlossinessTexture(await texture((u, v) => [50, 50, 50, 50 + 30 * relief(u, v)]));
      bark.setExtension(old.extensionName, old);
    },
    ['spec-gloss'],
    [],
  ],
  [
    'centimetres',
    move((node) => node.setScale([100, 100, 100])),
    ['texel-density-low', 'scale-implausible'],
    ['texel-density-low', 'scale-implausible'],
  ],
  ['wind weights that stain', vertices(windWeights), ['wind-in-colors'], []],
  ['wind weights in red alone', vertices((v) => [v, 0, 0, 1]), ['wind-in-colors', 'albedo-out-of-range'], []],
  ['wind weights that erase', vertices((v) => [1, 1, 1, v]), ['wind-in-colors'], []],
  ['wind weights beside a real tint', vertices((v) => [0.8, 0.9, 0.6, v]), ['wind-in-colors'], ['wind-in-colors']],
  ['an autumn tint, which is no fault', vertices((_, phase) => [1, 1 - 0.4 * phase, 1 - 0.8 * phase, 1]), [], []],
  ['stacked levels', stackLevels, ['lods-stacked'], []],
  [
    'levels that start at a plain name',
    ({ document, trunk }) => {
      trunk.node.setName('Trunk');
      document.getRoot().listScenes()[0].addChild(document.createNode('Trunk_LOD1').setMesh(trunk.node.getMesh()));
    },
    ['lods-stacked'],
    [],
  ],
  [
    'a billboard in the finest level',
    ({ document, crown }) => {
      const group = document.createNode('Oak').addChild(crown.node.setName('Oak_LOD0'));
      document.getRoot().listScenes()[0].addChild(group);
      group.addChild(document.createNode('Oak_Billboard').setMesh(crown.node.getMesh()));
    },
    ['lods-stacked'],
    [],
  ],
  ['levels in a row, which is no fault', (tree) => stackLevels(tree, 5), [], []],
  ['dark bark', ({ bark }) => bark.setBaseColorFactor([0.45, 0.45, 0.45, 1]), ['albedo-too-dark'], ['albedo-too-dark']],
  [
    'dark leaves',
    ({ leaf }) => leaf.setBaseColorFactor([0.15, 0.15, 0.15, 1]),
    ['albedo-too-dark'],
    ['albedo-too-dark'],
  ],
  [
    'a black specular colour at full weight',
    specular((own) => own.setSpecularColorFactor([0, 0, 0])),
    ['grazing-too-high'],
    [],
  ],
  ['a specular weight above 1', specular((own) => own.setSpecularFactor(1.4)), ['grazing-too-high'], []],
  ['a low specular weight, which is no fault', specular((own) => own.setSpecularFactor(0.1)), [], []],
  [
    'the index of air',
    ({ document, leaf }) =>
      leaf.setExtension('KHR_materials_ior', document.createExtension(KHRMaterialsIOR).createIOR().setIOR(1)),
    ['grazing-too-high'],
    [],
  ],
  [
    'black steel',
    ({ document }) =>
      addMesh(
        document,
        new BoxGeometry(0.3, 0.3, 0.3),
        document.createMaterial('Steel').setBaseColorFactor([0.1, 0.1, 0.1, 1]).setRoughnessFactor(0.3),
      ),
    ['metal-too-dark'],
    ['metal-too-dark'],
  ],
  ['a toy', move((node) => node.setScale([0.1, 0.1, 0.1])), ['scale-implausible'], ['scale-implausible']],
  ['far from the origin', move((node) => node.setTranslation([30, 0, 0])), ['origin-offset'], ['origin-offset']],
  ['half buried', move((node) => node.setTranslation([0, -2.5, 0])), ['origin-offset'], ['origin-offset']],
];
