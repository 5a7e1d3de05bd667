/**
 * Tells instances that a game has culled from those that it has felled. Both leave their buffer. But culling follows a
 * move of the camera, and takes only what is out of sight or farthest off.
 */
import { concat, isSameList } from '../../core/lists.ts';
import type { Work } from '../../core/slices.ts';
import type { View } from '../host.ts';
import { eachInstance, instancesWhere, NO_INSTANCES, spotOf, spotsOf } from './spots.ts';

/** By chance, one felled tree in three looks culled. So many in a row, by chance, happen once in 6,000 times. */
const CONVINCING_COUNT = 8;
/** Games cull with margins and by cells, so a few of their choices do not fit the picture. */
const LEAST_FITTING_SHARE = 0.9;
/** What is culled lies further out of sight than this share of what is kept, or further off than the second. */
const [OUTSIDE_RANK, FAR_RANK] = [0.75, 0.9];
/** The ranks of fewer kept instances say nothing. More than the second would only take longer. */
const [LEAST_SAMPLES, MOST_SAMPLES] = [4, 256];

export interface Surroundings {
  viewers: readonly View[];
  /** The spots at which any mesh draws an instance. */
  occupied(): Work<ReadonlySet<number>>;
}

/** To the nearest eye of a pose, which holds each viewer's eye and then its forward. */
function distanceOf(pose: readonly number[], m: Float32Array, at: number): number {
  let least = Infinity;
  for (let i = 0; i < pose.length; i += 6)
    least = Math.min(least, Math.hypot(m[at + 12] - pose[i], m[at + 14] - pose[i + 2]));
  return least;
}

/** The sine of the angle by which an instance's origin lies outside every viewer's picture. Negative inside one. */
function outsideness(viewers: readonly View[], m: Float32Array, at: number): number {
  let least = Infinity;
  for (const { eye, toClip } of viewers) {
    let most = -Infinity;
    for (let side = 0; side < 4; side++) {
      const plane = (i: number): number => toClip[4 * i + 3] + (side & 1 ? -1 : 1) * toClip[4 * i + (side >> 1)];
      const inward = plane(0) * m[at + 12] + plane(1) * m[at + 13] + plane(2) * m[at + 14] + plane(3);
      most = Math.max(most, -inward / Math.hypot(plane(0), plane(1), plane(2)));
    }
    least = Math.min(least, most / Math.hypot(m[at + 12] - eye[0], m[at + 13] - eye[1], m[at + 14] - eye[2]));
  }
  return least;
}

function ranked(transforms: Float32Array, measure: (at: number) => number, rank: number): number {
  const count = transforms.length / 16;
  const samples = Math.min(count, MOST_SAMPLES);
  const values = Float64Array.from({ length: samples }, (_, i) => measure(16 * Math.floor((i * count) / samples)));
  return values.sort()[Math.min(Math.floor(rank * samples), samples - 1)];
}

export const poseOf = (viewers: readonly View[]): number[] =>
  viewers.flatMap(({ camera, eye, forward }) => (camera ? [...eye, ...forward] : []));

/** The instances that one mesh is not drawing, although they still stand. */
export class CullingMemory {
  #pose: number[];
  #absent = NO_INSTANCES;
  /** Departures in a row that looked like culling. */
  #evidence = 0;
  #farthestDrawn = 0;

  /** `pose` is the viewers' when the mesh was first read. */
  constructor(pose: number[]) {
    this.#pose = pose;
  }

  get remembersAny(): boolean {
    return this.#absent.length > 0;
  }

  /** All that stands, now that the mesh draws `drawn` in place of `before`. */
  *standing(before: Float32Array, drawn: Float32Array, around: Surroundings): Work<Float32Array> {
    const { viewers } = around;
    const pose = poseOf(viewers);
    const viewChanged = !isSameList(pose, this.#pose);
    yield* eachInstance(this.#pose.length ? before : NO_INSTANCES, (at) => {
      this.#farthestDrawn = Math.max(this.#farthestDrawn, distanceOf(this.#pose, before, at));
    });
    this.#pose = pose;
    const present = yield* spotsOf(drawn);
    const gone = yield* instancesWhere(before, (at) => !present.has(spotOf(before, at)));
    const missing = concat([this.#absent, gone]);
    if (!missing.length) return drawn;

    const occupied = yield* around.occupied();
    const far = ranked(drawn, (at) => distanceOf(pose, drawn, at), FAR_RANK) ?? Infinity;
    const left = yield* instancesWhere(gone, (at) => !occupied.has(spotOf(gone, at)));
    if (left.length && this.#evidence < CONVINCING_COUNT) yield* this.#weigh(left, drawn, far, viewChanged, viewers);

    this.#absent = yield* instancesWhere(missing, (at) => {
      if (present.has(spotOf(missing, at)) || occupied.has(spotOf(missing, at))) return false;
      // A mesh that changes under a still camera is not being culled. What is missing from plain sight is gone.
      if (!this.#evidence || (at >= this.#absent.length && !viewChanged)) return false;
      // Nothing is kept beyond the game's own reach, so that a place has the same light on every visit.
      const distance = distanceOf(pose, missing, at);
      return distance <= this.#farthestDrawn && (distance >= far || outsideness(viewers, missing, at) > 0);
    });
    return this.#evidence < CONVINCING_COUNT || !this.#absent.length ? drawn : concat([drawn, this.#absent]);
  }

  *#weigh(left: Float32Array, drawn: Float32Array, far: number, viewChanged: boolean, viewers: readonly View[]): Work {
    if (!viewChanged || drawn.length < 16 * LEAST_SAMPLES) return void (this.#evidence = 0);
    const outside = ranked(drawn, (at) => outsideness(viewers, drawn, at), OUTSIDE_RANK);
    const fitting = yield* instancesWhere(
      left,
      (at) => distanceOf(this.#pose, left, at) >= far || outsideness(viewers, left, at) > Math.max(outside, 0),
    );
    this.#evidence = fitting.length < LEAST_FITTING_SHARE * left.length ? 0 : this.#evidence + fitting.length / 16;
  }
}
