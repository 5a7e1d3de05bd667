import type { Geometry, MaterialDescription, MeshDescription } from '../stage/index.ts';
import { layOut, LOG_LENGTH, type Spot } from './layout.ts';
import { forestMaterials } from './materials.ts';
import { terrainGeometry } from './terrain.ts';
import { broadleaf, fir, type TreeGeometry } from './trees.ts';
import { carpet, fern, grass } from './undergrowth.ts';
import { log } from './wood.ts';

/** A generated forest, as meshes for any stage. */
export interface Forest {
  ground: MeshDescription;
  trees: MeshDescription[];
  /** Shrubs, ferns, grass and logs. */
  undergrowth: MeshDescription[];
  /** Where a visitor's own model is planted in their stead. */
  spots: { tree: Spot[]; undergrowth: Spot[] };
}

const share = (spots: Spot[], part: number, parts: number) => spots.filter((_, i) => i % parts === part);

function planted(
  name: string,
  geometry: Geometry,
  material: MaterialDescription,
  instances: Spot[],
): MeshDescription[] {
  return instances.length ? [{ name, geometry, material, instances }] : [];
}

/** `radius` is how far the trees reach from the origin, in metres. */
export async function growForest(radius = 80): Promise<Forest> {
  const materials = await forestMaterials();
  const spots = layOut(radius);
  const species =
    (bark: MaterialDescription, foliage: MaterialDescription) =>
    (name: string, { wood, leaves }: TreeGeometry, places: Spot[]) => [
      ...planted(`${name} trunk`, wood, bark, places),
      ...planted(`${name} crown`, leaves, foliage, places),
    ];
  const firs = species(materials.firBark, materials.needles);
  const oaks = species(materials.oakBark, materials.oakLeaves);
  const ashes = species(materials.oakBark, materials.ashLeaves);
  return {
    ground: { name: 'ground', geometry: terrainGeometry(Math.round(60 + radius)), material: materials.floor },
    trees: [
      ...firs('old fir', fir(11, 42, 0.72, 0.42), [...spots.giants, ...share(spots.firs, 0, 4)]),
      ...firs('fir', fir(23, 33, 0.42, 0.38), share(spots.firs, 1, 2)),
      ...firs('young fir', fir(37, 22, 0.24, 0.25), share(spots.firs, 2, 4)),
      ...oaks('oak', broadleaf(5, 21, 0.4, 0.45, 2.3), share(spots.oaks, 0, 2)),
      ...oaks('low oak', broadleaf(8, 16, 0.32, 0.4, 2), share(spots.oaks, 1, 2)),
      ...ashes('sapling', broadleaf(14, 7, 0.07, 0.5, 1.05), spots.saplings),
    ],
    undergrowth: [
      ...ashes('shrub', broadleaf(3, 1.7, 0.02, 0.1, 0.7), spots.shrubs),
      ...planted('fern', fern(1), materials.fern, spots.ferns),
      ...planted('sorrel', carpet(), materials.sorrel, spots.sorrel),
      ...planted('grass', grass(), materials.grass, spots.grass),
      ...planted('log', log(LOG_LENGTH, 0.42), materials.deadWood, spots.logs),
    ],
    spots: { tree: [...spots.giants, ...spots.firs, ...spots.oaks], undergrowth: share(spots.ferns, 0, 4) },
  };
}
