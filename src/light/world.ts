/** A scene checked, reduced and measured. */
import { checkPlants, listedBounds } from './listed.ts';
import type { FieldScene, Medium, Occluder } from './scene.ts';
import { Shape } from './shape.ts';

export interface Instance {
  shape: Shape;
  medium: Medium;
  matrix: Float32Array;
  /** World space: least XYZ, then greatest. */
  bounds: number[];
}

export interface World {
  scene: FieldScene;
  ground: Instance[];
  /** All else. */
  standing: Instance[];
  /** Of all that stands, or of the ground if nothing does. Undefined in an empty scene. */
  bounds?: number[];
}

const shapes = new WeakMap<object, WeakMap<object, Shape>>();

function shapeOf(occluder: Occluder): Shape {
  const byLook = shapes.get(occluder.geometry) ?? new WeakMap<object, Shape>();
  const shape = byLook.get(occluder.look) ?? new Shape(occluder);
  shapes.set(occluder.geometry, byLook.set(occluder.look, shape));
  return shape;
}

function transformBounds(box: number[], m: Float32Array): number[] {
  return [0, 1, 2, 0, 1, 2].map((axis, side) => {
    let sum = m[axis + 12];
    for (let i = 0; i < 3; i++) sum += m[axis + i * 4] * box[m[axis + i * 4] < 0 === side < 3 ? i + 3 : i];
    return sum;
  });
}

export const axisScales = (m: Float32Array): number[] => [0, 4, 8].map((i) => Math.hypot(m[i], m[i + 1], m[i + 2]));

export function readWorld(scene: FieldScene): World {
  checkPlants(scene);
  const world: World = { scene, ground: [], standing: [] };
  for (const occluder of scene.occluders ?? []) {
    const { name, medium, transforms } = occluder;
    if (!transforms.every(Number.isFinite)) {
      throw new Error(`oldgrowth: mesh "${name}" has a transform that is NaN or infinite. Repair or exclude it.`);
    }
    const shape = shapeOf(occluder);
    for (let at = 0; shape.area && at + 16 <= transforms.length; at += 16) {
      const matrix = transforms.subarray(at, at + 16);
      // With one zero scale a plane is still a plane; with two nothing is left.
      if (axisScales(matrix).filter(Boolean).length < 2) continue;
      const instance = { shape, medium, matrix, bounds: transformBounds(shape.bounds, matrix) };
      (medium === 'ground' ? world.ground : world.standing).push(instance);
    }
  }
  const boxes = [...world.standing.map(({ bounds }) => bounds), ...listedBounds(scene)];
  for (const box of boxes.length ? boxes : world.ground.map(({ bounds }) => bounds)) {
    world.bounds = box.map((value, i) => (i < 3 ? Math.min : Math.max)(value, world.bounds?.[i] ?? value));
  }
  return world;
}

export function overlaps(bounds: number[], centreX: number, centreZ: number, reach: number): boolean {
  return Math.max(bounds[0] - centreX, centreX - bounds[3], bounds[2] - centreZ, centreZ - bounds[5]) <= reach;
}
