/** Small plants that the stand tests share, in Node and in the page. */
import { merge, surface } from '../../demo/stage/geometry.ts';
import type { Bitmap, Geometry, MaterialDescription, Stage } from '../../demo/stage/index.ts';
import { cellRandom, vec3 } from '../../src/shading/gpu.ts';
import type { Habit } from '../../src/features/stand/scatter.ts';
import type { PlantPart } from '../../src/features/stand/shape.ts';
import type { Look } from '../../src/core/part.ts';

/** A green diamond on a clear square, which it fills a third of. */
export const LEAF: Bitmap = {
  width: 64,
  height: 64,
  data: Array.from({ length: 64 * 64 }, (_, i) => {
    const inside = Math.abs((i % 64) - 31.5) + Math.abs((i >> 6) - 31.5) < 26;
    return [90, 150, 50, inside ? 255 : 0];
  }).flat(),
};

/** A tapering tube from the origin. */
export const trunk = (height = 20, radius = 0.4): Geometry =>
  surface(16, 12, (u, v) => {
    const out = radius * (0.5 + 0.5 * v);
    return [out * Math.sin(2 * Math.PI * u), height * (1 - v), out * Math.cos(2 * Math.PI * u)];
  });

/** Square cards at random angles, in a ball. */
export function crown(count = 400, middle = 15, radius = 5, side = 1.4): Geometry {
  const direction = (a: number, b: number) => {
    const [y, level] = [2 * a - 1, 2 * Math.sqrt(a - a * a)];
    return vec3(level * Math.cos(2 * Math.PI * b), y, level * Math.sin(2 * Math.PI * b));
  };
  return merge(
    Array.from({ length: count }, (_, i) => {
      const [place, turn] = [0, 1].map((stream) => cellRandom(vec3(i, stream, 5)));
      const centre = direction(place.x, place.y).mul(radius * Math.cbrt(place.z));
      const normal = direction(turn.x, turn.y);
      const level = Math.hypot(normal.x, normal.z);
      const across = vec3(normal.z, 0, -normal.x).div(level);
      const along = vec3(normal.y * across.z, level, -normal.y * across.x);
      return surface(1, 1, (u, v) => {
        const { x, y, z } = centre.add(across.mul(side * (u - 0.5))).add(along.mul(side * (v - 0.5)));
        return [x, y + middle, z];
      });
    }),
  );
}

export const BARK: MaterialDescription = { name: 'bark', colour: [0.2, 0.13, 0.08], specular: 0 };
export const LEAVES: MaterialDescription = {
  name: 'leaves',
  map: LEAF,
  alphaCutoff: 0.5,
  doubleSided: true,
  specular: 0,
};

/** The model of a tree, 20 m tall. */
export const addTree = (stage: Stage, cards = 400): object[] => [
  stage.add({ name: 'trunk', geometry: trunk(), material: BARK }),
  stage.add({ name: 'crown', geometry: crown(cards, 15, 5, 28 / Math.sqrt(cards)), material: LEAVES }),
];

const PLAIN: Look = {
  name: '',
  textureNames: [],
  color: [1, 1, 1],
  opacity: 1,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  doubleSided: false,
  metalness: 0,
  roughness: 1,
  refractive: false,
  unlit: false,
};

export function partOf({ positions, indices, uvs }: Geometry, leafy: boolean): PlantPart {
  const image = { ...LEAF, data: Uint8Array.from(LEAF.data) };
  return {
    geometry: {
      positions: Float32Array.from(positions),
      indices: Uint32Array.from(indices),
      uvs: uvs && Float32Array.from(uvs),
    },
    look: leafy ? { ...PLAIN, alphaMode: 'mask', image } : PLAIN,
    leafy,
  };
}

export const treeParts = (cards = 400): PlantPart[] => [
  partOf(trunk(), false),
  partOf(crown(cards, 15, 5, 28 / Math.sqrt(cards)), true),
];

export const habit = (own: Partial<Habit> = {}): Habit => ({
  extent: { bottom: 0, top: 20, radius: 5, size: 20 },
  trunk: { radius: 0.4, coreRadius: 0.25, coreHeight: 12 },
  perHectare: 400,
  scale: [0.8, 1.2],
  lean: 0.02,
  sink: 0,
  followSlope: 0,
  light: [0, 1],
  ...own,
});
