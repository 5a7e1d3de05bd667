import type { Point } from '../core/part.ts';
import { Atlas, type AtlasUpdate } from './atlas.ts';
import { readBaked } from './baked.ts';
import { pause } from '../core/slices.ts';
import { LightField } from './field.ts';
import type { FieldScene } from './scene.ts';
import { EVEN_SKY, openSkyOf } from './sky-weights.ts';
import { Solver } from './solver.ts';
import type { Solved } from './lighting.ts';
import { qualityOf } from './tiers.ts';
import type { Tier } from '../core/tier.ts';
import { readWorld } from './world.ts';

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

export async function runSolver(
  solver: Solver,
  { towardsSun, focus, signal, onProgress }: SolveOptions,
): Promise<Solved[]> {
  signal?.throwIfAborted();
  for (const solved of solver.solve({ towardsSun: unitSun(towardsSun), weights: EVEN_SKY }, focus)) {
    onProgress?.(solved);
    await pause(0);
    signal?.throwIfAborted();
  }
  return solver.lighting.take();
}

function fieldOf(update: AtlasUpdate, metresPerUnit: number): LightField {
  const field = new LightField();
  field.metresPerUnit = metresPerUnit;
  field.store(update);
  return field;
}

/** Solves a scene once, on the calling thread, pausing between levels. */
export async function solveField(scene: FieldScene, options: SolveOptions = {}): Promise<LightField> {
  if (options.focus?.some((value) => !Number.isFinite(value))) throw new Error('oldgrowth: focus must be finite.');
  const solver = new Solver(readWorld(scene), qualityOf(options.tier));
  const { tallestWall, metresPerUnit } = solver.lighting.plan;
  const solved = await runSolver(solver, options);
  return fieldOf(new Atlas(false).update(solved, tallestWall, openSkyOf(EVEN_SKY))!, metresPerUnit);
}

/** Reads a baked field. With `scene`, it also checks that the file was made for that scene. */
export async function loadField(bytes: Uint8Array, scene?: FieldScene): Promise<LightField> {
  const { levels, metresPerUnit } = await readBaked(bytes, scene && readWorld(scene));
  return fieldOf(new Atlas(false).whole(levels), metresPerUnit);
}
