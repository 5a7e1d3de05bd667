/** A scene checked, reduced and measured. */
import { remember } from '../core/remember.ts';
import { guessMetresPerUnit } from '../core/units.ts';
import { HEADROOM_METRES } from '../scene/roles/scale.ts';
import { bodyOf } from './billboards.ts';
import { checkPlants, listedBounds } from './listed.ts';
import { splitPlant } from './plants.ts';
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
  /** Every mesh as it was given, before plants were parted into timber and foliage. */
  given: Instance[];
  /** The height of the lowest room, in the scene's units. */
  headroom: number;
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

const halves = new WeakMap<Shape, Pick<Instance, 'shape' | 'medium'>[]>();

/** Its timber and its foliage, or nothing if it is not both. */
const halvesOf = (occluder: Occluder, whole: Shape): Pick<Instance, 'shape' | 'medium'>[] =>
  occluder.medium === 'foliage'
    ? remember(halves, whole, () =>
        (splitPlant(occluder) ?? []).map((half) => ({ shape: new Shape(half), medium: half.medium })),
      )
    : [];

/** The height of the tallest plant's box. It overstates a plant that was merged with others over a hillside. */
export const tallestPlantBox = ({ scene, given }: World): number =>
  given.reduce(
    (most, { medium, bounds }) =>
      medium === 'solid' || medium === 'ground' ? most : Math.max(most, bounds[4] - bounds[1]),
    (scene.trees ?? []).reduce((most, { height }) => Math.max(most, height), scene.canopy?.top ?? 0),
  );

function transformBounds(box: number[], m: Float32Array): number[] {
  return [0, 1, 2, 0, 1, 2].map((axis, side) => {
    let sum = m[axis + 12];
    for (let i = 0; i < 3; i++) sum += m[axis + i * 4] * box[m[axis + i * 4] < 0 === side < 3 ? i + 3 : i];
    return sum;
  });
}

export const enclose = (bounds: number[] | undefined, box: number[]): number[] =>
  box.map((value, i) => (i < 3 ? Math.min : Math.max)(value, bounds?.[i] ?? value));

export const axisScales = (m: Float32Array): number[] => [0, 4, 8].map((i) => Math.hypot(m[i], m[i + 1], m[i + 2]));

/** What stops light in an instance's place: a billboard's body, a plant's two halves, or else itself. */
function matterOf(instance: Instance, occluder: Occluder, metresPerUnit: number, hasTrunk: boolean): Instance[] {
  // A billboard pictures a whole tree. Cards on a trunk of their own are the crown itself.
  const body = hasTrunk ? undefined : bodyOf(occluder, instance.matrix, instance.bounds, metresPerUnit);
  const { matrix } = body ?? instance;
  const parts = body
    ? [{ shape: shapeOf({ ...occluder, geometry: body.geometry }), medium: instance.medium }]
    : halvesOf(occluder, instance.shape).filter(({ shape }) => shape.area);
  if (!parts.length) return [instance];
  return parts.map((part) => ({ ...part, matrix, bounds: transformBounds(part.shape.bounds, matrix) }));
}

/** Tells whether tall timber stands in the middle of a thing, to within a metre or so. */
function trunkFinder(instances: readonly Instance[], metresPerUnit: number): (crown: Instance) => boolean {
  const keyOf = ({ bounds }: Instance, corner: number): number => {
    const along = (axis: number, up: number): number =>
      Math.floor(((bounds[axis] + bounds[axis + 3]) / 2) * metresPerUnit) + up;
    return along(0, corner & 1) * 1e6 + along(2, corner >> 1);
  };
  const tops = new Map<number, number>();
  for (const instance of instances) {
    if (instance.medium !== 'timber') continue;
    for (const key of [0, 1, 2, 3].map((corner) => keyOf(instance, corner)))
      tops.set(key, Math.max(tops.get(key) ?? -Infinity, instance.bounds[4]));
  }
  return (crown) =>
    [0, 1, 2, 3].some((corner) => tops.get(keyOf(crown, corner))! > (3 * crown.bounds[1] + crown.bounds[4]) / 4);
}

export function readWorld(scene: FieldScene): World {
  checkPlants(scene);
  const world: World = { scene, ground: [], standing: [], given: [], headroom: 0 };
  const given = new Map<Instance, Occluder>();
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
      given.set({ shape, medium, matrix, bounds: transformBounds(shape.bounds, matrix) }, occluder);
    }
  }
  world.given = [...given.keys()];
  const metresPerUnit = scene.metresPerUnit ?? guessMetresPerUnit(tallestPlantBox(world));
  const hasTrunk = trunkFinder(world.given, metresPerUnit);
  for (const [instance, occluder] of given) {
    const matter = matterOf(instance, occluder, metresPerUnit, instance.medium === 'foliage' && hasTrunk(instance));
    (instance.medium === 'ground' ? world.ground : world.standing).push(...matter);
  }
  const boxes = [...world.standing.map(({ bounds }) => bounds), ...listedBounds(scene)];
  for (const box of boxes.length ? boxes : world.ground.map(({ bounds }) => bounds))
    world.bounds = enclose(world.bounds, box);
  world.headroom = HEADROOM_METRES / metresPerUnit;
  return world;
}

export function overlaps(bounds: number[], centreX: number, centreZ: number, reach: number): boolean {
  return Math.max(bounds[0] - centreX, centreX - bounds[3], bounds[2] - centreZ, centreZ - bounds[5]) <= reach;
}

/** Timber that is this many cells thick has an inside of its own. */
const THICK_TIMBER_CELLS = 2.5;

/** Whether it is a barrier between cells of this width. Anything else is a mist within them. */
export function isWall({ shape, medium, matrix, bounds }: Instance, cell: number): boolean {
  if (shape.leafy || medium === 'foliage') return false;
  const least = Math.min(...axisScales(matrix));
  // A rod's width is four times its volume over its area.
  if (medium === 'timber') return (4 * least * Math.abs(shape.volume)) / shape.area > THICK_TIMBER_CELLS * cell;
  return least > 0 && Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]) >= cell;
}
