/**
 * What passes between `LiveField` and its two workers. One reads the meshes into grids. It hands each to the other, which
 * lights it while the next is being read, and which alone answers the page.
 */
import type { Geometry, Look, Point } from '../core/part.ts';
import type { Tier } from '../core/tier.ts';
import type { AtlasUpdate } from './atlas.ts';
import type { Baked } from './baked.ts';
import type { Daylight } from './level.ts';
import type { Plan } from './plan.ts';
import type { FieldScene, Occluder } from './scene.ts';
import type { GridUpdate } from './windows.ts';

/** A scene whose geometries and looks were sent earlier, and are named by number. */
export interface SentScene extends Omit<FieldScene, 'occluders'> {
  occluders: (Omit<Occluder, 'geometry' | 'look'> & { geometry: number; look: number })[];
}

export interface GridJob {
  tier?: Tier;
  /** Absent when it has not changed. */
  scene?: SentScene;
  focus?: Point;
  /** Stands in for solving while the scene stays as it was baked, and the sun in its place. */
  baked?: Uint8Array;
  sun: Point | null;
}

export interface LightJob extends Daylight {
  tier?: Tier;
  /** Also send the coarse light, as soon as there is any. */
  early: boolean;
}

export type Request = { link: MessagePort } | { id: number; value: Geometry | Look } | GridJob | LightJob;

/** From the one worker to the other. Each job's last has `end`. */
export type Handover = { plan: Plan } | GridUpdate | { baked: Baked } | { end: true; error?: string };

export interface Reply {
  /** The job is over at 1. */
  progress: number;
  /** Absent when the light has not changed. */
  update?: AtlasUpdate;
  metresPerUnit?: number;
  /** How far the focus may move before it is worth another job. */
  slack?: number;
  error?: string;
}
