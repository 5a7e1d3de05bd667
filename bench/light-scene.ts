import type { Forest } from 'oldgrowth/babylon';
import { growForest } from '../demo/forest/forest.ts';
import type { MeshDescription, Stage } from '../demo/stage/index.ts';
import type { BrowserContext } from './measure.ts';

export const STAND_WIDTH = 120;

export async function standMeshes(width: number): Promise<MeshDescription[]> {
  const { ground, trees, undergrowth } = await growForest(width / 2);
  return [ground, ...trees, ...undergrowth.filter(({ name }) => name?.startsWith('shrub'))];
}

/** A new stage each time, so that neither side keeps anything from an earlier round. */
export async function plantStand(create: BrowserContext['createStage'], meshes: MeshDescription[]): Promise<Stage> {
  const stage = await create({ width: 64, height: 36 });
  for (const mesh of meshes) stage.add(mesh);
  stage.setSky({ radiance: [0.25, 0.32, 0.45] });
  stage.setSun({ direction: [-0.4, 0.8, 0.4], irradiance: 5 });
  stage.setCamera({ eye: [0, 2, 10], target: [0, 3, 0] });
  await stage.oldgrowth;
  await stage.draw();
  await stage.finish();
  return stage;
}

/** Milliseconds from the call. */
export async function timeLight(stage: Stage): Promise<{ first: number; final: number }> {
  const start = performance.now();
  let first = 0;
  const onProgress = (share: number): void => void (first ||= share && performance.now() - start);
  const forest = await stage.call<Forest>('lightForest', { quality: 'medium', onProgress });
  const final = performance.now() - start;
  forest.dispose();
  return { first, final };
}
