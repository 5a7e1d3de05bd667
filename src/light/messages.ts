/** What passes between `LiveField` and its worker. */
import type { Geometry, Look, Point } from '../core/part.ts';
import type { Atlas } from './atlas.ts';
import type { FieldScene, Occluder } from './scene.ts';
import type { Tier } from '../core/tier.ts';

/** A scene whose geometries and looks were sent earlier, and are named by number. */
export interface SentScene extends Omit<FieldScene, 'occluders'> {
  occluders: (Omit<Occluder, 'geometry' | 'look'> & { geometry: number; look: number })[];
}

export interface Job {
  tier?: Tier;
  /** Absent when it has not changed. */
  scene?: SentScene;
  towardsSun: Point | null;
  focus?: Point;
  /** Also send the coarse light, as soon as there is any. */
  early: boolean;
  /** Stands in for solving while the scene and the sun stay as they were baked. */
  baked?: Uint8Array;
}

export type Request = { id: number; value: Geometry | Look } | Job;

export interface Reply {
  /** The job is over at 1. */
  progress: number;
  /** Absent when the light has not changed. */
  atlas?: Atlas;
  metresPerUnit?: number;
  /** How far the focus may move before it is worth another job. */
  slack?: number;
  error?: string;
}
