import type { Model, Placement } from '../stage/index.ts';
import type { Spot } from './layout.ts';

type Bounds = Model<unknown>['bounds'];

/** Metres that a model is fitted into. A wider crown would swallow its neighbours. */
export const ROOM = { tree: { height: 17, width: 11 }, undergrowth: { height: 1.2, width: 2.6 } };
const WIDEST_TREE_RATIO = 2.2;
const NARROWEST_SCENE = 30;

function sizeOf({ min, max }: Bounds): { width: number; height: number } {
  return { width: Math.max(max[0] - min[0], max[2] - min[2]), height: max[1] - min[1] };
}

/** Judged by shape alone, since trees come in every unit. */
export function kindOf(bounds: Bounds): 'tree' | 'undergrowth' | 'scene' {
  const { width, height } = sizeOf(bounds);
  if (width < WIDEST_TREE_RATIO * height) return 'tree';
  return width < NARROWEST_SCENE ? 'undergrowth' : 'scene';
}

/** Stands a model of any size and origin on each spot. */
export function fitOn(spots: readonly Spot[], bounds: Bounds, room: { height: number; width: number }): Placement[] {
  const { min, max } = bounds;
  const { width, height } = sizeOf(bounds);
  const fit = Math.min(room.height / height, room.width / width);
  const [middleX, middleZ] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2];
  return spots.map(({ position: [x, y, z], rotation, scale: size }) => {
    const [scale, yaw] = [fit * size, rotation?.[1] ?? 0];
    const [sin, cos] = [scale * Math.sin(yaw), scale * Math.cos(yaw)];
    // A little deep, so that no trunk floats on a slope.
    const foot = y - scale * (min[1] + 0.02 * height);
    return {
      position: [x - cos * middleX - sin * middleZ, foot, z + sin * middleX - cos * middleZ],
      rotation: [0, yaw, 0],
      scale,
    };
  });
}

/** The bytes of a .glb, or of a .gltf that points at the other files given with it. */
export async function modelBytes(files: File[]): Promise<Uint8Array> {
  const main = files.find(({ name }) => /\.(glb|gltf)$/i.test(name));
  if (!main) throw new Error(`${files[0].name} is not a model. Drop a .glb, or a .gltf with its other files.`);
  if (/\.glb$/i.test(main.name)) return new Uint8Array(await main.arrayBuffer());
  const plain = (name: string) => name.normalize().toLowerCase();
  const gltf = JSON.parse(await main.text(), (key, value) => {
    if (key !== 'uri' || value.startsWith('data:')) return value;
    const name = decodeURIComponent(value).split(/[\\/]/).at(-1)!;
    const file = files.find((other) => plain(other.name) === plain(name));
    if (!file) throw new Error(`${main.name} needs ${name}. Drop them together.`);
    return URL.createObjectURL(file);
  });
  return new TextEncoder().encode(JSON.stringify(gltf));
}
