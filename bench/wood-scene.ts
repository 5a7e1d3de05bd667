import { roomLight, TO_WINDOW } from '../demo/pages/workshop/room.ts';
import type { MaterialDescription, Stage, View } from '../demo/stage/index.ts';
import type { BrowserContext } from './measure.ts';

/** From 40 cm above a slab that fills the screen, drifting along it. */
export const viewAt = (step: number): View => ({
  eye: [0.01 * step, 0.42, 0.15],
  target: [0.01 * step, 0, 0],
  near: 0.01,
});

/** A lit stage with that slab. WoodNodeMaterial runs only on three's WebGPU back end. */
export async function slabStage(
  { createStage, software }: BrowserContext,
  material: MaterialDescription = {},
  target?: 'three-webgpu',
): Promise<{ stage: Stage; slab: { material: unknown } }> {
  const stage = await createStage(software ? { width: 640, height: 360 } : { width: 1920, height: 1080 }, target);
  stage.setSky({ radiance: roomLight });
  stage.setSun({ direction: TO_WINDOW, irradiance: 1.5 });
  stage.setToneMapping(true);
  stage.setCamera(viewAt(0));
  return { stage, slab: stage.add({ geometry: { shape: 'box', size: [2.4, 0.04, 0.6] }, material }) };
}

export async function woodNodeMaterial(): Promise<object> {
  const { WoodNodeMaterial } = await import('three/addons/materials/WoodNodeMaterial.js');
  // Raw has no clear coat, and is its cheapest finish.
  return WoodNodeMaterial.fromPreset('white_oak', 'raw');
}
