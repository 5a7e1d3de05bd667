/** A tiny glade with every feature, each large enough in the picture to be judged. Loads in the page. */
import { tree } from '../moss/scenes.ts';
import { addTree, crown, LEAVES } from '../stand/plants.ts';

/** Resolves to what `lightForest` could not fit into some material. */
export async function addGlade(stage, quality) {
  const { barkMaterial, woodMaterial } = await stage.oldgrowth;
  const { scene, camera } = stage;
  stage.add({ name: 'ground', geometry: { shape: 'ground', size: 200 }, material: { colour: [0.2, 0.16, 0.1] } });
  const bark = await barkMaterial({ species: 'pine', quality, scene });
  const model = addTree(stage, 100);
  model[0].material = bark;
  stage.add({ name: 'trunk', geometry: tree([-0.6, 0, 2]) }).material = bark;
  const plank = stage.add({ geometry: { shape: 'box', size: [1.6, 0.5, 0.8] }, position: [1.2, 0.25, 2.6] });
  plank.material = woodMaterial({ scene });
  const fern = stage.add({ name: 'fern', geometry: crown(12, 0.5, 0.4, 0.7), material: LEAVES });
  stage.setSky({ kind: 'hemispheric', radiance: [0.5, 0.6, 0.8] });
  stage.setSun({ direction: [0.8, 0.7, 0.5], irradiance: 4 });
  stage.setCamera({ eye: [1, 1.6, 6], target: [0.2, 1.8, 0], fov: 1 });

  const at = (x, z) => ({ x, z, yaw: 0, scale: 1 });
  const trees = [{ model, positions: [at(2, -3), at(-5, -9), at(14, 12), at(-30, -90)] }];
  const cover = [{ model: fern, positions: [at(-1.6, 2), at(2.5, 0)], followSlope: 0 }];
  const handles = [
    await stage.call('plantForest', { quality: 'low', camera, trees, cover, wind: 0 }),
    await stage.call('growMoss', { quality, camera, age: 0.3, species: 'cushion' }),
    await stage.call('hangMoss', { quality: 'low', camera, wind: 0 }),
    await stage.call('softSun', { quality, camera, mode: 'maps', mapSize: 256, distance: 40 }),
    await stage.call('lightForest', { quality: 'low', camera, adaptation: false }),
  ];
  const forest = handles.at(-1);
  forest.weather.set({ wetness: 0.3 });
  await stage.draw();
  for (const handle of handles) await handle.settled();
  return forest.report().flatMap(({ dropped }) => dropped);
}
