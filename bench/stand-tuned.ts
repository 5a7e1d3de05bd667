/**
 * What a careful user builds on the engine's own instancing: each plant is culled by the frustum, sorted front to
 * back and given a level by its distance, and shadows come from the coarsest level. It borrows our simplified trunks
 * and thinned crowns, which are better than a simplifier alone can make.
 */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { InstancedMesh } from 'three';
import { geometryArrays } from '../demo/stage/geometry.ts';
import type { Geometry, Stage, View } from '../demo/stage/index.ts';
import { add, cross, dot, normalise, placementMatrix, scale } from '../demo/stage/maths.ts';
import { makeLevels } from '../src/features/stand/levels.ts';
import { blend, derivePart, extentOf, type PlantPart } from '../src/features/stand/shape.ts';
import type { Look } from '../src/core/part.ts';
import { SUN, type Place, type Species, type StandScene } from './stand-scene.ts';

const CELL_METRES = 24;
const COVER_METRES = 25;
/** In heights of the plant, at a detail of 1. */
const LEVEL_HEIGHTS = [0.5, 1, 2];
const FOV = (50 * Math.PI) / 180;

function partOf({ geometry, material }: Species['parts'][number]): PlantPart {
  const { positions, indices, uvs, normals } = geometryArrays(geometry);
  const { map, alphaCutoff } = material;
  const image = map && { width: map.width, height: map.height, data: Uint8Array.from(map.data) };
  const look = { image, opacity: 1, alphaCutoff, alphaMode: alphaCutoff ? 'mask' : 'opaque' } as Look;
  return { geometry: { positions, uvs, indices: Uint32Array.from(indices) }, normals, look, leafy: !!alphaCutoff };
}

async function levelsOf(parts: PlantPart[]): Promise<Geometry[][]> {
  return (await makeLevels(parts)).slice(0, LEVEL_HEIGHTS.length + 1).map((recipes) =>
    recipes.map((recipe, i) => ({
      ...derivePart(parts[i], recipe).geometry,
      normals: blend(recipe, parts[i].normals!, 3),
    })),
  );
}

/** Gives a mesh its own instance buffer. Returns the way to draw the first so many. */
function refillable(stage: Stage, mesh: object, matrices: Float32Array): (count: number) => void {
  if (stage.family === 'babylon') {
    const thin = Object.assign(mesh as Mesh, { alwaysSelectAsActiveMesh: true, doNotSyncBoundingInfo: true });
    thin.thinInstanceSetBuffer('matrix', matrices, 16, false);
    return (count) => {
      Object.assign(thin, { thinInstanceCount: Math.max(count, 1), isVisible: count > 0 });
      thin.thinInstanceBufferUpdated('matrix');
    };
  }
  const instanced = Object.assign(mesh as InstancedMesh, { frustumCulled: false });
  const Attribute = instanced.instanceMatrix.constructor as new (
    array: Float32Array,
    size: number,
  ) => InstancedMesh['instanceMatrix'];
  instanced.instanceMatrix = new Attribute(matrices, 16);
  return (count) => {
    Object.assign(instanced, { count, visible: count > 0 });
    instanced.instanceMatrix.addUpdateRange(0, 16 * Math.max(count, 1));
    instanced.instanceMatrix.needsUpdate = true;
  };
}

function hideFromCamera(stage: Stage, mesh: object): void {
  if (stage.family === 'babylon') return void ((mesh as Mesh).layerMask = 0);
  const caster = mesh as InstancedMesh;
  const { count } = caster;
  caster.onBeforeRender = (_, scene) => void (caster.count = scene.overrideMaterial ? count : 0);
  caster.onAfterRender = () => void (caster.count = count);
}

function nativeMatrix(stage: Stage, { position, rotation, scale: size }: Place): number[] {
  return placementMatrix({
    position: stage.toNative(position),
    rotation: [0, rotation[1] * stage.toNative([1, 0, 0])[0], 0],
    scale: size,
  });
}

/** Whether a ball about a point is in the view. */
function frustumOf(
  { eye, target }: View,
  aspect: number,
): (x: number, y: number, z: number, radius: number) => boolean {
  const forward = normalise(add(target, scale(eye, -1)));
  const right = normalise(cross(forward, [0, 1, 0]));
  const planes = [-1, 1].flatMap((side) => [
    normalise(add(scale(right, side), scale(forward, aspect * Math.tan(FOV / 2)))),
    normalise(add(scale(cross(right, forward), side), scale(forward, Math.tan(FOV / 2)))),
  ]);
  return (x, y, z, radius) =>
    planes.every((n) => n[0] * (x - eye[0]) + n[1] * (y - eye[1]) + n[2] * (z - eye[2]) > -radius);
}

export interface Tuned {
  /** Multiplies the distances between levels. */
  detail: number;
  /** Of the last view. */
  triangles: number;
  setCamera(view: View): void;
}

export async function plantTuned(stage: Stage, { species }: StandScene): Promise<Tuned> {
  const toSun = normalise(SUN.direction);
  const kinds = [];
  for (const { parts, places, heightMetres, isCover } of species) {
    const plain = parts.map(partOf);
    const levels = await levelsOf(plain);
    const addLevel = (level: number, instances: Place[], castShadow: boolean): object[] =>
      parts.flatMap((part, i) =>
        levels[level][i].indices.length
          ? [stage.add({ ...part, geometry: levels[level][i], instances, castShadow })]
          : [],
      );
    const offAxis = ({ position }: Place): number => Math.sqrt(dot(position, position) - dot(position, toSun) ** 2);
    const casting = places.filter(
      (place) => offAxis(place) < (isCover ? 15 : 60) && Math.hypot(...place.position) < (isCover ? 25 : 110),
    );
    for (const mesh of addLevel(3, casting, true)) hideFromCamera(stage, mesh);

    const batches = levels.map((geometries, level) => {
      const matrices = new Float32Array(16 * Math.min(places.length, isCover ? 4096 : Infinity));
      const shows = addLevel(level, places.slice(0, 2), false).map((mesh) => refillable(stage, mesh, matrices));
      return {
        matrices,
        shows,
        count: 0,
        triangles: geometries.reduce((sum, { indices }) => sum + indices.length / 3, 0),
      };
    });
    const plants = places.map((place) => ({
      ...place,
      matrix: Float32Array.from(nativeMatrix(stage, place)),
      metres: 0,
    }));
    const cells = new Map<string, typeof plants>();
    for (const plant of plants) {
      const key = [0, 2].map((axis) => Math.floor(plant.position[axis] / CELL_METRES)).join();
      if (!cells.get(key)?.push(plant)) cells.set(key, [plant]);
    }
    const radius = Math.hypot(extentOf(plain).radius, heightMetres / 2);
    kinds.push({ batches, cells: [...cells.values()], radius, heightMetres, range: isCover ? COVER_METRES : Infinity });
  }

  const all = kinds;
  const tuned: Tuned = {
    detail: 1,
    triangles: 0,
    setCamera(view) {
      stage.setCamera(view);
      const sees = frustumOf(view, stage.canvas.width / stage.canvas.height);
      const away = ([x, , z]: Place['position']): number => Math.sqrt((x - view.eye[0]) ** 2 + (z - view.eye[2]) ** 2);
      tuned.triangles = 0;
      for (const { batches, cells, radius, heightMetres, range } of all) {
        const inView = ({ position: [x, y, z], scale: size }: Place, room: number): boolean =>
          sees(x, y + (size * heightMetres) / 2, z, size * radius + room);
        const shown = cells
          .filter(([first]) => away(first.position) < range + 2 * CELL_METRES && inView(first, 2 * CELL_METRES))
          .flatMap((cell) => cell.filter((plant) => (plant.metres = away(plant.position)) < range && inView(plant, 0)))
          .sort((a, b) => a.metres - b.metres);
        for (const batch of batches) batch.count = 0;
        const unit = tuned.detail * Math.max(heightMetres, 8);
        for (const { metres, matrix } of shown) {
          const batch = batches[LEVEL_HEIGHTS.findLastIndex((heights) => metres > heights * unit) + 1];
          batch.matrices.set(matrix, 16 * batch.count++);
        }
        for (const { shows, count, triangles } of batches) {
          for (const show of shows) show(count);
          tuned.triangles += count * triangles;
        }
      }
    },
  };
  return tuned;
}
