import {
  between,
  BOOLEAN,
  checked,
  checkValue,
  isObject,
  isWithin,
  oneOf,
  SHARE,
  wholeBetween,
  type Rule,
} from '../../core/options.ts';
import type { Point, Rgb } from '../../core/part.ts';
import { TIERS, type Tier } from '../../core/tier.ts';
import { checkedCall, type SceneOptions } from '../../scene/feature.ts';

/** Shares from 0 to 1, or from 0 to 255 in bytes, row by row from `min` to `max` in X and Z. Outside it nothing grows. */
export interface DensityMap {
  values: ArrayLike<number>;
  columns: number;
  min: readonly [number, number];
  max: readonly [number, number];
}

export interface Spot {
  x: number;
  z: number;
  /** Default: on the terrain. */
  y?: number;
  /** Radians about the upright. Default: random. */
  yaw?: number;
  /** Default: random, within the kind's `scale`. */
  scale?: number;
}

/** A mesh, a parent of meshes, or a list of these. Its origin is the plant's foot. */
export type Model = object;

export interface TreeOptions {
  model: Model;
  /** Your own coarser models, finest first, in place of the simplified ones. */
  levels?: readonly Model[];
  /** The `.levels` file that `oldgrowth pack --levels` wrote for this model, or its address. */
  baked?: string | URL | ArrayBuffer | Uint8Array;
  positions?: readonly (Spot | Point)[];
  /** Scattered plants, where `density` is 1. Without `positions`, the default shares 400 trees or 4,000 plants among the kinds. */
  perHectare?: number;
  /** From 0 to 1. */
  density?: DensityMap | ((x: number, z: number) => number);
  /** Least and greatest. Default 0.8 to 1.2. */
  scale?: readonly [number, number];
  /** The most that a scattered plant leans, in radians. Default 0.02 for trees and 0.1 for cover. */
  lean?: number;
  /** Metres by which its foot is put below the terrain. Default 0. */
  sink?: number;
}

export interface CoverOptions extends TreeOptions {
  /** The least and greatest share of open sky under which it grows. Default 0 to 1. */
  light?: readonly [number, number];
  /** Metres from the eye by which it has faded out. Default 25, and more for what is over 2.5 m. */
  range?: number;
  /** From 0, upright, to 1, square to the slope. Default 1. */
  followSlope?: number;
}

export interface GroundOptions {
  /** The engine's own. */
  material: object;
  /** Metres that one repeat of its textures covers. Default 2. */
  tileMetres?: number;
  /** Linear vertex colours. */
  color?: (x: number, z: number) => Rgb;
}

export interface StandValues {
  /** From 0, still, to 1, a strong wind. Default: the scene's wind, which is 0.3 unless `hangMoss` gives another. */
  wind?: number;
  /** Default: by the device. */
  quality?: Tier | 'auto';
  /** What `auto` holds. Default 16.7. */
  targetFrameMs?: number;
  /** False draws what the camera cannot see too, for mirrors and probes. Default true. */
  cull?: boolean;
}

export interface PlantForestOptions extends StandValues, SceneOptions {
  /** Default: the plants that the scene already repeats. */
  trees?: readonly TreeOptions[];
  cover?: readonly CoverOptions[];
  /** Ground meshes, a function that gives NaN where there is no ground, or a level height. Default 0. */
  terrain?: Model | ((x: number, z: number) => number) | number;
  /** Draws the terrain too, without end. */
  ground?: GroundOptions;
  /** Default 0. */
  seed?: number;
  /** Metres. Default 1000. */
  viewDistance?: number;
  /** Metres from the eye within which shadows are cast. Default: as far as the sun's maps reach, and at most 130. */
  shadowDistance?: number;
  /** From 0 to 1, while levels are made. */
  onProgress?: (share: number) => void;
}

const CALL = 'plantForest';
const MOST_KINDS = 256;
const MOST_POSITIONS = 2_000_000;
const MOST_PER_HECTARE = { trees: 10_000, cover: 500_000 };
/** About 200 MB of cells. */
const MOST_TREES_IN_VIEW = 2_000_000;
const DEFAULT_PER_HECTARE = { trees: 400, cover: 4000 };
export const DEFAULT_VIEW_METRES = 1000;

const spanWithin = (low: number, high: number, wanted: string): Rule => [
  `[least, greatest], ${wanted}`,
  (span: number[]) =>
    Array.isArray(span) && span.length === 2 && isWithin(span[0], low, high) && isWithin(span[1], span[0], high),
];

export function checkSpot(name: string, spot: Spot | Point): Spot {
  const whole = (Array.isArray(spot) ? { x: spot[0], y: spot[1], z: spot[2] } : (spot ?? {})) as Spot;
  const { x, y = 0, z, yaw = 0, scale = 1 } = whole;
  if (!(
    isWithin(x, -1e6, 1e6) &&
    isWithin(y, -1e6, 1e6) &&
    isWithin(z, -1e6, 1e6) &&
    Number.isFinite(yaw) &&
    isWithin(scale, 1e-6, 1e6)
  ))
    throw new RangeError(
      `plantForest: ${name} must be [x, y, z] or { x, z }, within 1000 km and with a scale above 0.`,
    );
  return whole;
}

function isDensityMap({ values, columns, min, max }: DensityMap): boolean {
  return (
    values?.length > 0 &&
    Number.isInteger(columns) &&
    columns > 0 &&
    values.length % columns === 0 &&
    max?.[0] > min?.[0] &&
    max[1] > min[1]
  );
}

export function perHectareOf(list: 'trees' | 'cover', kinds: readonly TreeOptions[]): number[] {
  const sharing = kinds.filter(({ positions, perHectare }) => !positions && perHectare === undefined).length;
  return kinds.map(({ positions, perHectare }) => perHectare ?? (positions ? 0 : DEFAULT_PER_HECTARE[list] / sharing));
}

function checkKinds(list: 'trees' | 'cover', kinds: readonly CoverOptions[] = []): number {
  const atMost = (count: number): Rule => [
    `a list of at most ${count}`,
    (value: unknown) => Array.isArray(value) && value.length <= count,
  ];
  checkValue(CALL, list, kinds, atMost(MOST_KINDS));
  const rules: { [Name in keyof CoverOptions]?: Rule } = {
    levels: ['a list of models', (levels: unknown) => Array.isArray(levels) && levels.every(isObject)],
    positions: atMost(MOST_POSITIONS),
    density: [
      'a function, or { values, columns, min, max } with whole rows',
      (density: DensityMap) => typeof density === 'function' || (isObject(density) && isDensityMap(density)),
    ],
    scale: spanWithin(1e-6, 1e6, 'above 0'),
    light: spanWithin(0, 1, 'from 0 to 1'),
    perHectare: between(0, MOST_PER_HECTARE[list]),
    lean: SHARE,
    sink: between(-100, 100),
    range: between(1, 150),
    followSlope: SHARE,
  };
  kinds.forEach((kind, i) => {
    const name = `${list}[${i}]`;
    if (!isObject(kind?.model))
      throw new TypeError(`${CALL}: ${name} must be { model }, with a mesh or a parent of meshes.`);
    checked(CALL, kind, rules, `${name}.`).positions?.forEach((spot, k) => checkSpot(`${name}.positions[${k}]`, spot));
  });
  const total = perHectareOf(list, kinds).reduce((sum, count) => sum + count, 0);
  checkValue(CALL, `the sum of perHectare over ${list}`, total, rules.perHectare!);
  return total;
}

export const checkedValues = (values: StandValues): StandValues =>
  checked(CALL, values, {
    wind: SHARE,
    quality: oneOf([...TIERS, 'auto']),
    targetFrameMs: between(1, 1000),
    cull: BOOLEAN,
  });

export function checkOptions(options: PlantForestOptions): void {
  const { ground, viewDistance = DEFAULT_VIEW_METRES } = options;
  checkedValues(options);
  checkedCall(CALL, options, {
    viewDistance: between(10, 4000),
    shadowDistance: between(0, 500),
    seed: wholeBetween(0, 2 ** 32 - 1),
    terrain: [
      'a mesh, a function or a height',
      (terrain) => isObject(terrain) || typeof terrain === 'function' || Number.isFinite(terrain),
    ],
    ground: ['{ material }', () => isObject(ground?.material)],
  });
  if (ground) checked(CALL, ground, { tileMetres: between(0.01, 10_000) }, 'ground.');
  checkKinds('cover', options.cover);
  const inView = Math.round((checkKinds('trees', options.trees) * Math.PI * viewDistance ** 2) / 10_000);
  if (inView > MOST_TREES_IN_VIEW)
    throw new RangeError(
      `plantForest: ${inView} trees would stand within viewDistance, and the limit is ${MOST_TREES_IN_VIEW}.`,
    );
}
