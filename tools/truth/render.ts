import type { Forest, Stand as Planted } from 'oldgrowth/babylon';
import type { Picture, Sky, Stage, Vec3 } from '../../demo/stage/index.ts';
import { resizePanorama, samplePanorama, type Panorama } from '../../src/pbr/panorama.ts';
import { vec3 } from '../../src/shading/gpu.ts';

export interface Stand {
  /** One of these two. */
  sky?: Panorama;
  skyRadiance?: Vec3;
  sunIrradiance: Vec3;
  toSun: Vec3;
  verticalFovDegrees: number;
  views: { eye: Vec3; target: Vec3 }[];
}

export interface Job {
  stand: Stand;
  model: Uint8Array;
  stock: boolean;
  softSun: boolean;
  planted: boolean;
}

export interface Frames {
  views: { overcast: number[]; sunny: number[] }[];
}

const [BLOCKS_WIDE, BLOCKS_HIGH] = [32, 18];
const SHADOW_TEXELS = 4096;
/** Metres around the views that the shadow map covers; little that is further off shows through a forest. */
const SHADOW_MARGIN = 60;
/** Metres towards the sun within which things cast shadows. */
const SHADOW_DEPTH = 200;

/** As many texels round the horizon as the stage's environment maps have, so that each takes a mean and not a point. */
const SKY_TEXELS = 64;

export function skyOf({ sky, skyRadiance }: Pick<Stand, 'sky' | 'skyRadiance'>): Sky {
  if (!sky) return { radiance: skyRadiance! };
  const small = resizePanorama(sky, SKY_TEXELS);
  return {
    radiance(direction) {
      const { x, y, z } = samplePanorama(small, vec3(...direction));
      return [x, y, z];
    },
  };
}

function blocksOf(picture: Picture): number[] {
  const side = picture.width / BLOCKS_WIDE;
  return Array.from({ length: BLOCKS_WIDE * BLOCKS_HIGH }, (_, i) =>
    picture.mean((i % BLOCKS_WIDE) * side, Math.floor(i / BLOCKS_WIDE) * side, side, side),
  ).flat();
}

function sphereAround(views: Stand['views']): { centre: Vec3; radius: number } {
  const points = views.flatMap(({ eye, target }) => [eye, target]);
  const [x, y, z] = [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const reach = Math.max(...points.map((point) => Math.hypot(point[0] - x, point[1] - y, point[2] - z)));
  return { centre: [x, y, z], radius: reach + SHADOW_MARGIN };
}

export async function renderStand(stage: Stage, { stand, model, stock, softSun, planted }: Job): Promise<Frames> {
  const fov = (stand.verticalFovDegrees * Math.PI) / 180;
  const shadow = { ...sphereAround(stand.views), depth: SHADOW_DEPTH, size: SHADOW_TEXELS, frozen: true };
  await stage.addGltf(model);
  stage.setSky(skyOf(stand));
  const sun = { direction: stand.toSun, irradiance: stand.sunIrradiance, shadow };
  stage.setSun(sun);
  stage.setCamera({ ...stand.views[0], fov });

  // The truth has no wind.
  const planting = { quality: 'medium', wind: 0, camera: stage.camera };
  const plants = planted ? await stage.call<Planted>('plantForest', planting) : undefined;
  if (softSun) await stage.call('softSun', { quality: 'medium' });
  const options = { adaptation: false, quality: 'medium' };
  const forest = stock ? undefined : await stage.call<Forest>('lightForest', options);

  async function drawViews(): Promise<number[][]> {
    const views = [];
    for (const view of stand.views) {
      stage.setCamera({ ...view, fov });
      await plants?.settled();
      // The casters follow the camera, so the map is drawn again.
      if (plants && stage.sun && !softSun) stage.setSun(sun);
      await forest?.settled();
      views.push(blocksOf(await stage.read()));
    }
    return views;
  }

  const sunny = await drawViews();
  stage.setSun(null);
  const overcast = await drawViews();
  return { views: sunny.map((blocks, i) => ({ overcast: overcast[i], sunny: blocks })) };
}
