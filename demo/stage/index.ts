import type { BabylonStage } from './babylon/stage.ts';
import type { ThreeStage } from './three/stage.ts';
import { TARGETS, type StageOptions, type Target } from './types.ts';

export * from './types.ts';
export { Picture } from './picture.ts';
export type { BabylonStage, ThreeStage };

/** Narrow it with `stage.family` to reach the engine's own types. */
export type Stage = BabylonStage | ThreeStage;

export function parseTarget(name: string): Target {
  const target = TARGETS.find((known) => known === name);
  if (!target) throw new Error(`Unknown engine "${name}". Choose from ${TARGETS.join(', ')}.`);
  return target;
}

/** Loads only the engine that the target needs. The scene starts empty and unlit, seen from 5 m along +Z. */
export async function createStage(target: Target, options: StageOptions = {}): Promise<Stage> {
  const { create } = await (parseTarget(target).startsWith('babylon')
    ? import('./babylon/stage.ts')
    : target === 'three-webgl'
      ? import('./three/webgl.ts')
      : import('./three/webgpu.ts'));
  const canvas = options.canvas ?? document.body.appendChild(document.createElement('canvas'));
  const stage = await create(target, canvas, options);
  stage.resize(options.width ?? 64, options.height ?? 64);
  stage.setCamera({ eye: [0, 0, 5], target: [0, 0, 0] });
  return stage;
}
