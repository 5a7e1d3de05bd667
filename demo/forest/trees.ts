import { Tree } from '@dgreenheck/ez-tree';
import { merge } from '../stage/geometry.ts';
import type { Geometry } from '../stage/index.ts';
import { trunk, tube, type Ring } from './wood.ts';

export interface TreeGeometry {
  wood: Geometry;
  leaves: Geometry;
}

type Sections = Parameters<Tree['generateLeaves']>[0];

/** ez-tree works best in units of about this many metres. */
const UNIT = 0.5;

/** Keeps ez-tree's skeleton, so that it can be skinned with roots and with bark of an even size. */
class Skeleton extends Tree {
  limbs: Ring[][] = [];

  override generateChildBranches(count: number, level: number, sections: Sections): void {
    this.#keep(sections);
    super.generateChildBranches(count, level, sections);
  }

  override generateLeaves(sections: Sections): void {
    this.#keep(sections);
    super.generateLeaves(sections);
  }

  #keep(sections: Sections): void {
    this.limbs.push(
      sections.map(({ origin: { x, y, z }, radius }) => ({
        centre: [x * UNIT, y * UNIT, z * UNIT],
        radius: radius * UNIT,
      })),
    );
  }
}

function grow(options: { seed: number; [option: string]: unknown }): TreeGeometry {
  const tree = new Skeleton();
  tree.options.copy(options as never);
  tree.generate();
  const [stem, ...limbs] = tree.limbs;
  const { attributes, index } = tree.leavesMesh.geometry;
  return {
    wood: merge([trunk(stem, options.seed), ...limbs.map((rings) => tube(rings, rings[0].radius > 0.09 ? 7 : 3))]),
    leaves: {
      positions: Array.from(attributes.position.array, (value) => value * UNIT),
      // ez-tree's V runs up the picture.
      uvs: Array.from(attributes.uv.array, (value, i) => (i % 2 ? 1 - value : value)),
      indices: index!.array,
    },
  };
}

/** Height and radius in metres; `bare` is the share of the trunk below the crown. */
export function fir(seed: number, height: number, radius: number, bare: number): TreeGeometry {
  return grow({
    seed,
    type: 'evergreen',
    branch: {
      levels: 1,
      angle: { 1: 104 },
      children: { 0: 52 },
      force: { strength: 0.002 },
      gnarliness: { 0: 0.012, 1: 0.04 },
      length: { 0: height / UNIT, 1: (1.8 + 0.11 * height) / (1 - bare) / UNIT },
      radius: { 0: radius / UNIT, 1: 0.17 },
      sections: { 0: 9, 1: 2 },
      start: { 1: bare },
    },
    leaves: {
      billboard: 'single',
      angle: 38,
      count: 7,
      start: 0.1,
      size: (0.9 + 0.04 * height) / UNIT,
      sizeVariance: 0.25,
    },
  });
}

/** A broadleaf with a clear bole and a spreading crown; a low one with a short bole is a shrub. */
export function broadleaf(seed: number, height: number, radius: number, bole: number, cardSize: number): TreeGeometry {
  const units = height / UNIT;
  return grow({
    seed,
    type: 'deciduous',
    branch: {
      levels: 2,
      angle: { 1: 58, 2: 55 },
      children: { 0: 6, 1: 4 },
      force: { strength: 0.01 * radius },
      gnarliness: { 0: 0.12 * Math.sqrt(radius), 1: 0.35 * Math.sqrt(radius), 2: 0.2 * Math.sqrt(radius) },
      length: { 0: 0.55 * units, 1: 0.3 * units, 2: 0.17 * units },
      radius: { 0: radius / UNIT, 1: 0.55, 2: 0.55 },
      sections: { 0: 5, 1: 4, 2: 2 },
      start: { 1: bole, 2: 0.3 },
      taper: { 0: 0.5, 1: 0.7, 2: 0.8 },
    },
    leaves: {
      billboard: 'single',
      angle: 55,
      count: height > 4 ? 9 : 2,
      start: 0.1,
      size: cardSize / UNIT,
      sizeVariance: 0.3,
    },
  });
}
