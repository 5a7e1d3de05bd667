import type { Tier } from '../../light/tiers.ts';
import type { Point, Rgb } from '../../core/part.ts';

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
  /** From 0, still, to 1, a strong wind. Default 0.3. */
  wind?: number;
  /** Default `medium`. */
  quality?: Tier | 'auto';
  /** What `auto` holds. Default 16.7. */
  targetFrameMs?: number;
  /** False draws what the camera cannot see too, for mirrors and probes. Default true. */
  cull?: boolean;
}

export interface PlantForestOptions extends StandValues {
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
  signal?: AbortSignal;
  /** From 0 to 1, while levels are made. */
  onProgress?: (share: number) => void;
}

export const QUALITIES = ['low', 'medium', 'high', 'auto'] as const;
const MOST_KINDS = 256;
const MOST_POSITIONS = 2_000_000;
const MOST_PER_HECTARE = { trees: 10_000, cover: 500_000 };
/** About 200 MB of cells. */
const MOST_TREES_IN_VIEW = 2_000_000;
const DEFAULT_PER_HECTARE = { trees: 400, cover: 4000 };
export const DEFAULT_VIEW_METRES = 1000;

const within = (value: unknown, low: number, high: number): boolean =>
  typeof value === 'number' && value >= low && value <= high;
const isSpan = (span: unknown, low: number, high: number): boolean =>
  Array.isArray(span) && span.length === 2 && within(span[0], low, high) && within(span[1], span[0], high);
const isObject = (value: unknown): boolean => !!value && typeof value === 'object';

/** A value that is absent passes. */
function check(name: string, value: unknown, valid: boolean, wanted: string): void {
  if (value !== undefined && !valid)
    throw new RangeError(`plantForest: ${name} must be ${wanted}, not ${String(value)}.`);
}

function checkRange(name: string, value: unknown, low: number, high: number): void {
  check(name, value, within(value, low, high), `a number from ${low} to ${high}`);
}

export function checkSpot(name: string, spot: Spot | Point): Spot {
  const whole = (Array.isArray(spot) ? { x: spot[0], y: spot[1], z: spot[2] } : (spot ?? {})) as Spot;
  const { x, y = 0, z, yaw = 0, scale = 1 } = whole;
  if (!(
    within(x, -1e6, 1e6) &&
    within(y, -1e6, 1e6) &&
    within(z, -1e6, 1e6) &&
    Number.isFinite(yaw) &&
    within(scale, 1e-6, 1e6)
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
  check(list, kinds, Array.isArray(kinds) && kinds.length <= MOST_KINDS, `a list of at most ${MOST_KINDS} kinds`);
  kinds.forEach((kind, i) => {
    const name = `${list}[${i}]`;
    if (!isObject(kind?.model))
      throw new TypeError(`plantForest: ${name} must be { model }, with a mesh or a parent of meshes.`);
    const { levels, positions, density, scale, light } = kind;
    check(`${name}.levels`, levels, Array.isArray(levels) && levels.every(isObject), 'a list of models');
    if (positions !== undefined && !(Array.isArray(positions) && positions.length <= MOST_POSITIONS))
      throw new RangeError(`plantForest: ${name}.positions must be a list of at most ${MOST_POSITIONS}.`);
    positions?.forEach((spot, k) => checkSpot(`${name}.positions[${k}]`, spot));
    const mapped = typeof density === 'function' || (isObject(density) && isDensityMap(density!));
    check(`${name}.density`, density, mapped, 'a function, or { values, columns, min, max } with whole rows');
    check(`${name}.scale`, scale, isSpan(scale, 1e-6, 1e6), '[least, greatest], above 0');
    check(`${name}.light`, light, isSpan(light, 0, 1), '[least, greatest], from 0 to 1');
    checkRange(`${name}.perHectare`, kind.perHectare, 0, MOST_PER_HECTARE[list]);
    checkRange(`${name}.lean`, kind.lean, 0, 1);
    checkRange(`${name}.sink`, kind.sink, -100, 100);
    checkRange(`${name}.range`, kind.range, 1, 150);
    checkRange(`${name}.followSlope`, kind.followSlope, 0, 1);
  });
  const total = perHectareOf(list, kinds).reduce((sum, count) => sum + count, 0);
  checkRange(`the sum of perHectare over ${list}`, total, 0, MOST_PER_HECTARE[list]);
  return total;
}

export function checkValues({ wind, quality, targetFrameMs, cull }: StandValues): void {
  checkRange('wind', wind, 0, 1);
  check('quality', quality, QUALITIES.includes(quality!), '"low", "medium", "high" or "auto"');
  checkRange('targetFrameMs', targetFrameMs, 1, 1000);
  check('cull', cull, typeof cull === 'boolean', 'true or false');
}

export function checkOptions(options: PlantForestOptions): void {
  const { terrain, ground, seed, viewDistance = DEFAULT_VIEW_METRES } = options;
  checkValues(options);
  checkRange('viewDistance', viewDistance, 10, 4000);
  checkRange('shadowDistance', options.shadowDistance, 0, 500);
  check('seed', seed, Number.isInteger(seed) && within(seed, 0, 2 ** 32 - 1), 'a whole number from 0 to 2³² − 1');
  check(
    'terrain',
    terrain,
    isObject(terrain) || typeof terrain === 'function' || Number.isFinite(terrain),
    'a mesh, a function or a height',
  );
  check('ground', ground, isObject(ground?.material), '{ material }');
  checkRange('ground.tileMetres', ground?.tileMetres, 0.01, 10_000);
  checkKinds('cover', options.cover);
  const inView = Math.round((checkKinds('trees', options.trees) * Math.PI * viewDistance ** 2) / 10_000);
  if (inView > MOST_TREES_IN_VIEW)
    throw new RangeError(
      `plantForest: ${inView} trees would stand within viewDistance, and the limit is ${MOST_TREES_IN_VIEW}.`,
    );
  options.signal?.throwIfAborted();
}
