import type { Scene, WebGPURenderer } from 'three/webgpu';
import type { Stage } from '../../demo/stage/index.ts';
import { plantStand, STAND_WIDTH, standMeshes, timeLight } from '../light-scene.ts';
import { compare, time, type BrowserBenchmark } from '../measure.ts';

const HEIGHT = 48;
const PROBE_SPACING = 4;

async function timeBaker(stage: Stage): Promise<number> {
  const [{ Color }, { LightProbeGrid }, { LightProbeGridVoxelBaker }] = await Promise.all([
    import('three/webgpu'),
    import('three/addons/lighting/LightProbeGrid.js'),
    import('three/addons/lighting/LightProbeGridVoxelBaker.js'),
  ]);
  const { scene, renderer } = stage as unknown as { scene: Scene; renderer: WebGPURenderer };
  // The baker takes its sky from the background.
  scene.background = new Color(0.25, 0.32, 0.45);
  const [across, up] = [STAND_WIDTH / PROBE_SPACING, HEIGHT / PROBE_SPACING];
  return time(async () => {
    const grid = new LightProbeGrid(STAND_WIDTH, HEIGHT, STAND_WIDTH, across, up, across);
    grid.position.y = HEIGHT / 2 - PROBE_SPACING;
    const baker = new LightProbeGridVoxelBaker(grid, { voxelSize: 1, layersPerFrame: up });
    baker.voxelizeScene(scene);
    baker.startBake(renderer, scene);
    while (baker.state === 'baking') baker.step(renderer);
    await stage.finish();
    baker.dispose();
    grid.dispose();
  });
}

/** From the call to the final light on a 120 m stand, reading the scene included on both sides. */
export default {
  async run({ createStage, software }) {
    const meshes = await standMeshes(STAND_WIDTH);
    const ours = async () => (await timeLight(await plantStand(createStage, meshes))).final;
    const baker = async () => timeBaker(await plantStand((options) => createStage(options, 'three-webgpu'), meshes));
    return compare({ ours, peers: { 'voxel-baker': baker }, rounds: software ? 3 : 5, warmUps: 1 });
  },
} satisfies BrowserBenchmark;
