import type { BarkSpecies } from '../../../src/features/bark/public.ts';
import { forestMaterials } from '../../forest/materials.ts';
import { seeded } from '../../forest/random.ts';
import { broadleaf, fir, type TreeGeometry } from '../../forest/trees.ts';
import { carpet, fern } from '../../forest/undergrowth.ts';
import { log } from '../../forest/wood.ts';
import { geometryArrays } from '../../stage/geometry.ts';
import type { MeshDescription, Placement } from '../../stage/index.ts';

/** The two that the panel chooses, or a species. */
export type Bark = 'generated' | 'scanned' | BarkSpecies;

/** The pair stands on either side of the origin, at the sunny edge of the grove. The sun is towards −Z. */
export const PAIR = { apart: 1, radius: 0.4 };

const GROUND_METRES = 400;
const LITTER_METRES = 2.5;

/** A small stand, with the bark that each trunk is to wear. */
export async function growGrove(): Promise<(MeshDescription & { bark?: Bark })[]> {
  const materials = await forestMaterials();
  const random = seeded(4);
  const at = (x: number, z: number): Placement => ({ position: [x, 0, z], rotation: [0, random(0, 6.3), 0] });
  const scattered = (count: number, halfWidth: number, near: number, far: number): Placement[] =>
    Array.from({ length: count }, () => ({
      ...at(random(-halfWidth, halfWidth), random(near, far)),
      scale: random(0.7, 1.2),
    }));
  const tree = (
    bark: Bark,
    { wood, leaves }: TreeGeometry,
    foliage: 'needles' | 'oakLeaves' | 'ashLeaves',
    instances: Placement[],
  ) => [
    {
      name: `${bark} trunk`,
      bark,
      geometry: wood,
      material: bark === 'douglas-fir' ? materials.firBark : materials.oakBark,
      instances,
    },
    { name: `${bark} crown`, geometry: leaves, material: materials[foliage], instances },
  ];
  const ground = geometryArrays({ shape: 'ground', size: GROUND_METRES, segments: 20 });
  const hero = fir(11, 30, PAIR.radius, 0.6);

  return [
    {
      name: 'ground',
      geometry: { ...ground, uvs: ground.uvs!.map((uv) => (uv * GROUND_METRES) / LITTER_METRES) },
      material: materials.floor,
    },
    ...tree('generated', hero, 'needles', [at(PAIR.apart / 2, 0)]),
    ...tree('scanned', hero, 'needles', [at(-PAIR.apart / 2, 0)]),
    ...tree('bigleaf-maple', broadleaf(5, 15, 0.45, 0.3, 1.5), 'oakLeaves', [at(-5.5, 4), at(8.5, 7)]),
    ...tree('birch', broadleaf(14, 13, 0.17, 0.5, 1.1), 'ashLeaves', [at(-2.8, 2.5), at(4.4, 3), at(-9, 3)]),
    ...tree('douglas-fir', fir(23, 36, 0.6, 0.25), 'needles', [at(2.9, 5), ...scattered(44, 42, 10, 48)]),
    {
      name: 'log',
      bark: 'douglas-fir',
      geometry: log(5, 0.35),
      material: materials.deadWood,
      position: [-4, 0.25, -2],
      rotation: [0, 0.4, 0],
    },
    {
      name: 'fern',
      geometry: fern(1),
      material: materials.fern,
      instances: [...scattered(150, 16, 1, 16), ...scattered(50, 14, -10, -3)],
    },
    { name: 'sorrel', geometry: carpet(), material: materials.sorrel, instances: scattered(300, 12, -11, 6) },
  ];
}
