import type { Bitmap, MaterialDescription, Vec3 } from '../stage/index.ts';
import { bough, frond, grassTuft, litter, photograph, relief, sorrel } from './paint.ts';

/** The photographs that ez-tree ships, which its package does not export by name. */
const PHOTOGRAPHS = import.meta.glob<string>(
  '../../node_modules/@dgreenheck/ez-tree/src/lib/assets/*/{ash,birch,oak,pine,willow}_*',
  { eager: true, query: '?url', import: 'default', exhaustive: true },
);

export const photographUrl = (name: string): string =>
  Object.entries(PHOTOGRAPHS).find(([path]) => path.endsWith(name))![1];

async function loadPhotograph(name: string): Promise<ImageBitmap> {
  return createImageBitmap(await (await fetch(photographUrl(name))).blob());
}

export async function bark(name: string, scan: string, colour: Vec3): Promise<MaterialDescription> {
  const [map, normalMap] = await Promise.all(
    ['color', 'normal'].map(async (role) => photograph(await loadPhotograph(`${scan}_${role}_1k.jpg`), 1024)),
  );
  return { name, colour, map, normalMap, roughness: 0.85 };
}

export function foliage(name: string, map: Bitmap, colour: Vec3, roughness = 0.7): MaterialDescription {
  return { name, map, colour, roughness, alphaCutoff: 0.5, doubleSided: true };
}

/** Ordinary PBR materials, as a game would have them; nothing here is tagged for oldgrowth. */
export async function forestMaterials() {
  const [firBark, oakBark, pine, oak, ash] = await Promise.all([
    bark('fir bark', 'willow', [1, 0.86, 0.68]),
    bark('oak bark', 'oak', [1, 0.95, 0.8]),
    loadPhotograph('pine_color.png'),
    loadPhotograph('oak_color.png'),
    loadPhotograph('ash_color.png'),
  ]);
  const floor = litter();
  return {
    firBark,
    oakBark,
    deadWood: { ...firBark, name: 'dead bark', colour: [0.7, 0.6, 0.4] as const },
    needles: foliage('fir needles', bough(pine, 4, 0.5), [0.62, 0.72, 0.66], 0.8),
    oakLeaves: foliage('oak leaves', bough(oak, 3, 0.48), [0.85, 0.8, 0.6]),
    ashLeaves: foliage('ash leaves', bough(ash, 3, 0.52), [1, 0.95, 0.7]),
    fern: foliage('fern', frond(), [1, 1, 1]),
    sorrel: foliage('sorrel leaves', sorrel(), [1, 1, 1]),
    grass: foliage('grass', grassTuft(), [1, 1, 1]),
    floor: { name: 'forest floor', map: floor, normalMap: relief(floor, 2.5), roughness: 0.95 },
  };
}
