/** One small scene with every capability on it. */
import { addTree, crown, LEAVES } from '../stand/plants.ts';

export const SKY = { radiance: [0.5, 0.6, 0.8] };
const VIEW = { eye: [3, 2.2, 7], target: [0.5, 1.8, 0], fov: 0.9 };

export async function addEverything(stage) {
  const { barkMaterial, woodMaterial } = await stage.oldgrowth;
  const low = { quality: 'low', camera: stage.camera };
  stage.add({ name: 'ground', geometry: { shape: 'ground', size: 200 }, material: { colour: [0.2, 0.16, 0.1] } });
  const model = addTree(stage, 150);
  model[0].material = await barkMaterial({ species: 'pine', quality: 'low', scene: stage.scene });
  const plank = stage.add({ geometry: { shape: 'box', size: [2.4, 0.5, 0.8] }, position: [2, 0.25, 2.5] });
  plank.material = woodMaterial({ scene: stage.scene });
  const fern = stage.add({ name: 'fern', geometry: crown(12, 0.5, 0.4, 0.7), material: LEAVES });
  stage.setSky(SKY);
  stage.setSun({ direction: [0.8, 0.7, 0.5], irradiance: 4 });
  stage.setCamera(VIEW);

  const at = (x, z) => ({ x, z, yaw: 0, scale: 1 });
  const trees = [{ model, positions: [at(0, 0), at(-5, -9), at(14, 12), at(-30, -70)] }];
  const cover = [{ model: fern, positions: [at(-1, 2), at(2.5, -1)], followSlope: 0 }];
  const handles = [
    await stage.call('plantForest', { ...low, trees, cover, wind: 0 }),
    await stage.call('growMoss', { ...low, species: 'cushion' }),
    await stage.call('hangMoss', { ...low, wind: 0 }),
    await stage.call('softSun', { ...low, mode: 'maps', mapSize: 256 }),
    await stage.call('lightForest', low),
  ];
  const settled = async () => {
    await stage.draw();
    for (const handle of handles) await handle.settled();
  };
  await settled();
  return { settled, forest: handles.at(-1) };
}

/** Mean colour and coverage in 8 × 8 blocks. */
export async function blocksOf(stage) {
  const picture = await stage.read();
  const side = picture.width / 8;
  return Array.from({ length: 64 }, (_, i) => picture.mean((i % 8) * side, (i >> 3) * side, side, side));
}

/** The mean of |log₂| of the ratio of each channel, over blocks that are half covered in the first. */
export function stopsBetween(first, second) {
  const errors = first.flatMap((block, i) =>
    block[3] < 0.5 ? [] : [0, 1, 2].map((channel) => Math.abs(Math.log2(second[i][channel] / block[channel]))),
  );
  return errors.reduce((sum, error) => sum + error) / errors.length;
}
