/** The stand of `stand-frame`: ez-tree's own trees over ferns, on rolling ground, as plain data for any stage. */
import { Tree } from '@dgreenheck/ez-tree';
import { forestMaterials, photographUrl } from '../demo/forest/materials.ts';
import { photograph } from '../demo/forest/paint.ts';
import { fern } from '../demo/forest/undergrowth.ts';
import { surface, vertexOf } from '../demo/stage/geometry.ts';
import type { Geometry, MaterialDescription, MeshDescription, Stage, Vec3, View } from '../demo/stage/index.ts';
import { cellRandom, vec3 } from '../src/shading/gpu.ts';

export interface Place {
  position: Vec3;
  rotation: Vec3;
  scale: number;
}

export interface Species {
  parts: { name: string; geometry: Geometry; material: MaterialDescription }[];
  heightMetres: number;
  isCover: boolean;
}

export interface StandScene {
  ground: MeshDescription;
  species: (Species & { places: Place[] })[];
}

const SQUARE_METRES_A_TREE = 25;
const PLANTS_A_TREE = 10;
const TRAIL_METRES = 1.5;
export const SUN = { direction: [0.45, 0.75, 0.48], irradiance: 5 } as const;

const heightAt = (x: number, z: number): number => 4 * Math.sin(x / 53) * Math.cos(z / 67) + 7 * Math.sin(z / 140);

/** A walk of 40 m along the trail, looking about. */
export function viewAt(progress: number): View {
  const [z, turn] = [20 - 40 * progress, 0.9 * Math.sin(7 * progress)];
  const y = heightAt(0, z) + 1.7;
  return { eye: [0, y, z], target: [10 * Math.sin(turn), y + 1.5, z - 10 * Math.cos(turn)], far: 1000 };
}

export async function preset(
  name: string,
  leaf: string,
  heightMetres: number,
  bark: MaterialDescription,
): Promise<Species> {
  const tree = new Tree();
  tree.loadPreset(name);
  tree.leavesMesh.geometry.computeBoundingBox();
  const scale = heightMetres / tree.leavesMesh.geometry.boundingBox!.max.y;
  const read = ({ geometry: { attributes, index } }: Tree['leavesMesh']): Geometry => ({
    positions: Array.from(attributes.position.array, (value) => value * scale),
    normals: attributes.normal.array,
    // ez-tree's V runs up the picture.
    uvs: Array.from(attributes.uv.array, (value, i) => (i % 2 ? 1 - value : value)),
    indices: index!.array,
  });
  const map = photograph(await createImageBitmap(await (await fetch(photographUrl(leaf))).blob()), 512);
  const leaves = { name: `${name} leaves`, map, roughness: 0.7, alphaCutoff: 0.5, doubleSided: true };
  const parts = [
    { name: 'trunk', geometry: read(tree.branchesMesh), material: bark },
    { name: 'crown', geometry: read(tree.leavesMesh), material: leaves },
  ];
  return { parts, heightMetres, isCover: false };
}

/** One place in each square of a grid, clear of the trail. */
export function scatter(count: number, sideMetres: number, stream: number): Place[] {
  const columns = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, i) => {
    const [at, turn] = [0, 1].map((k) => cellRandom(vec3(i, stream, k)));
    const [across, z] = [(i % columns) + at.x, Math.floor(i / columns) + at.y].map(
      (cell) => (cell / columns - 0.5) * sideMetres,
    );
    const x = across + Math.sign(across) * TRAIL_METRES;
    return {
      position: [x, heightAt(x, z) - 0.05, z],
      rotation: [0, 2 * Math.PI * turn.x, 0],
      scale: 0.8 + 0.4 * turn.y,
    };
  });
}

/** Gives the scene for any number of trees, at 400 a hectare. */
export async function standScenes(): Promise<(trees: number) => StandScene> {
  const materials = await forestMaterials();
  const pine = await preset('Pine Large', 'pine_color.png', 32, materials.firBark);
  const ash = await preset('Ash Medium', 'ash_color.png', 18, materials.oakBark);
  const ferns = {
    parts: [{ name: 'fern', geometry: fern(1), material: materials.fern }],
    heightMetres: 1,
    isCover: true,
  };
  const spread = (share: number): number => 1000 * (0.15 * (2 * share - 1) + 0.85 * (2 * share - 1) ** 3);
  const grid = surface(96, 96, (u, v) => [spread(u), heightAt(spread(u), spread(v)), spread(v)]);
  const points = Array.from({ length: grid.positions.length / 3 }, (_, i) => vertexOf(grid.positions, i));
  const geometry = { ...grid, uvs: points.flatMap(([x, , z]) => [x / 2.6, z / 2.6]) };
  return (count) => {
    const side = Math.sqrt(count * SQUARE_METRES_A_TREE);
    const trees = scatter(count, side, 0);
    const isAsh = (i: number): boolean => cellRandom(vec3(i, 2, 0)).x < 0.2;
    return {
      ground: { name: 'ground', geometry, material: materials.floor, castShadow: false },
      species: [
        { ...pine, places: trees.filter((_, i) => !isAsh(i)) },
        { ...ash, places: trees.filter((_, i) => isAsh(i)) },
        { ...ferns, places: scatter(PLANTS_A_TREE * count, side, 1) },
      ],
    };
  };
}

/** The same sky, and a sun whose one map covers 60 m about the walk. */
export function light(stage: Stage, shadowTexels: number): void {
  stage.setSky({ kind: 'hemispheric', radiance: [0.7, 0.85, 1.1] });
  stage.setSun({ ...SUN, shadow: { size: shadowTexels, radius: 60, centre: [0, 10, 0] } });
  stage.setCamera(viewAt(0));
}
