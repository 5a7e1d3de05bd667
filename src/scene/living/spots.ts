/** An instance is known by where it stands, since games move it between buffers, and up and down within one. */
import { triangleCount } from '../../core/bounds.ts';
import type { Geometry } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';

/** Spots are told apart to this share of a unit, which is far above a matrix product's rounding. */
const STEPS_A_UNIT = 32;
/** A billboard is one card, or up to four that cross. */
const MOST_BILLBOARD_TRIANGLES = 8;
/** What a billboard stands in for has at least this many times its triangles. */
const LEAST_DETAIL_RATIO = 4;
/** Hashing an instance takes a few dozen nanoseconds. */
const INSTANCES_A_STEP = 2048;

export const NO_INSTANCES: Float32Array = new Float32Array(0);

/** A hash of an instance's X and Z. The odd offset keeps round coordinates away from its steps. */
export function spotOf(m: Float32Array, at: number): number {
  const x = Math.imul(Math.floor(m[at + 12] * STEPS_A_UNIT + 0.377), 0x9e3779b1);
  return Math.imul(x ^ (x >>> 15) ^ Math.floor(m[at + 14] * STEPS_A_UNIT + 0.377), 0x85ebca6b) >> 2;
}

/** `visit` gets the place in `transforms` at which each matrix starts. */
export const eachInstance = (transforms: Float32Array, visit: (at: number) => unknown): Work =>
  eachIndex(transforms.length / 16, (index) => visit(16 * index), INSTANCES_A_STEP);

export function* spotsOf(transforms: Float32Array, spots = new Set<number>()): Work<Set<number>> {
  yield* eachInstance(transforms, (at) => spots.add(spotOf(transforms, at)));
  return spots;
}

/** The same array if all pass. */
export function* instancesWhere(transforms: Float32Array, passes: (at: number) => boolean): Work<Float32Array> {
  const starts: number[] = [];
  yield* eachInstance(transforms, (at) => passes(at) && starts.push(at));
  if (16 * starts.length === transforms.length) return transforms;
  const kept = new Float32Array(16 * starts.length);
  yield* eachInstance(kept, (at) => {
    for (let i = 0; i < 16; i++) kept[at + i] = transforms[starts[at / 16] + i];
  });
  return kept;
}

export const isBillboard = (geometry: Geometry): boolean => triangleCount(geometry) <= MOST_BILLBOARD_TRIANGLES;

/** It has detail enough for a billboard to be its stand-in. */
export const isDetailed = (geometry: Geometry): boolean =>
  triangleCount(geometry) >= LEAST_DETAIL_RATIO * MOST_BILLBOARD_TRIANGLES;
