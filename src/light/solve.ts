import type { Point } from '../tree/part.ts';
import { packAtlas } from './atlas.ts';
import { LightField } from './field.ts';
import type { FieldScene } from './scene.ts';
import { Solver } from './solver.ts';
import { FIELD_TIERS, type Tier } from './tiers.ts';

export interface SolveOptions {
  /** Default `medium`. */
  tier?: Tier;
  /** Without it there is no sun. */
  towardsSun?: Point | null;
  /** Where the light is finest. Default the middle of the stand. */
  focus?: Point;
  signal?: AbortSignal;
  /** From 0 to 1. */
  onProgress?: (share: number) => void;
}

export function unitSun(towardsSun?: Point | null): Point | null {
  if (!towardsSun) return null;
  const length = Math.hypot(...towardsSun);
  if (!(length > 0 && length < Infinity))
    throw new Error('oldgrowth: towardsSun must be a finite vector that is not zero.');
  return [towardsSun[0] / length, towardsSun[1] / length, towardsSun[2] / length];
}

/** Solves a scene once, on the calling thread, pausing between levels. In a running page use `LiveField`. */
export async function solveField(scene: FieldScene, options: SolveOptions = {}): Promise<LightField> {
  const { tier = 'medium', towardsSun, focus, signal, onProgress } = options;
  signal?.throwIfAborted();
  const solver = new Solver(scene, FIELD_TIERS[tier]);
  for (const solved of solver.solve(unitSun(towardsSun), focus)) {
    onProgress?.(solved / solver.cells.length);
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
  }
  const field = new LightField();
  field.metresPerUnit = solver.metresPerUnit;
  if (solver.levels.length) field.store(0, packAtlas(solver.levels.map(({ stored }) => stored)));
  return field;
}
