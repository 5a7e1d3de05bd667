import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { documentParts } from '../../src/assets/model/parts.ts';
import { readModel } from '../../src/assets/model/read.ts';
import { classifyParts } from '../../src/scene/roles/classify.ts';
import { auditPath } from './fixtures.ts';

// Other people's files, which are not part of the repository.
const SHARED = fileURLToPath(new URL('../../../shared/', import.meta.url));
const withFiles = test.skipIf(!existsSync(`${SHARED}assets`));

const BARREL = 'metallic-dielectric×2 metalness-partial scale-implausible';
const FLOWERS = 'foliage-blended foliage-single-sided metallic-dielectric origin-offset roughness-low';

withFiles.each([
  ['assets/models/kenney_tree_big', 'metallic-dielectric×2 scale-implausible'],
  ['assets/models/kenney_palm', 'metallic-dielectric×2 origin-offset'],
  ['assets/models/kenney_tree_thin', 'metallic-dielectric×2 scene-invalid'],
  ['assets/models/quaternius_flower_bushes', `alpha-fringe ${FLOWERS}`],
  ['assets/models/quaternius_barrel', BARREL],
  ['assets/models/sketchfab_birch_specgloss', 'alpha-fringe foliage-blended spec-gloss×2 texel-density-low'],
  ['assets/models/sketchfab_coconut_unlit', 'one-material unlit'],
  ['assets/models/sketchfab_twisting_tree', 'one-material origin-offset'],
  ['assets/models/sketchfab_stump', 'albedo-too-dark metallic-dielectric origin-offset'],
  ['assets/models/sketchfab_pine_dark_bark', 'albedo-too-dark alpha-fringe'],
  ['assets/models/sketchfab_small_bush', 'alpha-fringe foliage-blended'],
  ['assets/models/sketchfab_grass_patch', 'alpha-fringe scale-implausible'],
  ['assets/models/sketchfab_monstera', 'spec-gloss×2'],
  ['assets/models/polyhaven_fern_02', 'alpha-lost occlusion-unbound'],
  ['assets/models/polyhaven_tree_stump_01', 'occlusion-unbound'],
  ['assets/models/polyhaven_wooden_table_02', 'occlusion-unbound'],
  ['assets/models/variants/barrel_meshopt.glb', BARREL],
  ['assets/models/variants/flower_bushes_webp.glb', FLOWERS],
  ['assets/models/variants/tree_big_instanced.glb', 'metallic-dielectric×2 scale-implausible'],
  ['assets/scans/Bark014_1K-JPG', ''],
  ['assets/scans/bark_brown_02_renamed', 'height-missing normal-compressed normal-unlabelled'],
  ['assets/scans/Moss002_1K-JPG', 'normal-invalid'],
  ['assets/scans/LeafSet024_1K-JPG', 'opacity-separate'],
  ['assets/scans/Rock020_1K', 'height-missing normal-directx roughness-missing'],
  ['assets/scans/WoodFloor043_1K', 'metalness-unused normal-directx'],
  ['assets/scans/rosewood_veneer1_1k', 'height-missing normal-flat roughness-wrong-channel'],
  ['assets/hdri', 'sky-no-sun'],
  ['released/597252d/bark', 'ktx2-invalid'],
  ['stands/conifer-gap', ''],
])('%s has exactly its known faults', async (path, expected) => {
  const reports = await auditPath(SHARED + path);
  const found = reports.map(
    ({ error, findings }) =>
      error ??
      findings
        .map(({ rule }) => rule)
        .sort()
        .join(' ')
        .replace(/(\S+) \1/g, '$1×2'),
  );
  expect(found).toEqual([expected]);
});

withFiles.each([
  ['stands/broadleaf-slope/stand.glb', { bark: 'bark', 'leaf-oak': 'leaf', 'leaf-ash': 'leaf', ground: 'ground' }],
  ['assets/models/kenney_palm/model.gltf', { 'leaves.001': 'leaf', 'wood.011': 'bark' }],
  ['assets/models/sketchfab_birch_specgloss/scene.gltf', { Leaf: 'leaf', Bark: 'bark' }],
  ['assets/models/sketchfab_coconut_unlit/coconut_tree.glb', { coconut_tree_mat: 'plant' }],
  ['assets/models/polyhaven_tree_stump_01/tree_stump_01.glb', { tree_stump_01: 'bark' }],
  ['assets/models/polyhaven_wooden_table_02/wooden_table_02_1k.gltf', { wooden_table_02: 'wood' }],
])('%s is understood with every name removed', async (path, roles) => {
  const parts = await documentParts((await readModel(SHARED + path)).document);
  for (const part of parts)
    Object.assign(part, { name: '' }, { look: Object.assign(part.look, { name: '', textureNames: [] }) });
  const found = classifyParts(parts);
  expect(Object.fromEntries(parts.map(({ material, look }) => [material.getName(), found.get(look).role]))).toEqual(
    roles,
  );
});
