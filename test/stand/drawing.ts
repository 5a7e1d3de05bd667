/** What the stand tests do in the page. */
import type { Forest, Stand } from 'oldgrowth/babylon';
import type { Picture, Stage } from '../../demo/stage/index.ts';
import { addTree, BARK, crown, LEAVES, trunk } from './plants.ts';

const plant = (stage: Stage, options: object): Promise<Stand> =>
  stage.call('plantForest', { camera: stage.camera, ...options });

/** Mean colour of what is drawn, and its share of the picture. */
function summary(picture: Picture): number[] {
  const [r, g, b, coverage] = picture.mean(0, 0, picture.width, picture.height);
  return [r / coverage, g / coverage, b / coverage, coverage];
}

/** One tree, as its own meshes and as an impostor, from the same place under three suns. */
export async function meshAndImpostor(stage: Stage) {
  const model = addTree(stage, 900);
  stage.setSky({ kind: 'hemispheric', radiance: 0.3 });
  stage.setCamera({ eye: [0, 4, 130], target: [0, 11, 0], fov: 0.19 });
  const suns = [
    { direction: [0.2, 1, 0.3], irradiance: 5 },
    { direction: [1, 0.15, 0.2], irradiance: [5, 2, 0.7] },
    { direction: [0.2, 0.3, -1], irradiance: 5 },
  ] as const;
  stage.setSun(suns[0]);
  const forest = await stage.call<Forest>('lightForest', { quality: 'low', adaptation: false, camera: stage.camera });
  async function underEachSun() {
    const summaries = [];
    for (const sun of suns) {
      stage.setSun(sun);
      await forest.settled();
      summaries.push(summary(await stage.read()));
    }
    return summaries;
  }
  const meshes = await underEachSun();
  const stand = await plant(stage, {
    trees: [{ model, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }] }],
    terrain: 0,
    quality: 'low',
    wind: 0,
  });
  const impostor = await underEachSun();
  return { meshes, impostor, stats: stand.stats };
}

/** From straight above, where a bright pole's top is, and where its shadow's is, at two moments of a strong wind. */
export async function swayAndShadow(stage: Stage, soft: boolean) {
  stage.resize(128, 128);
  stage.add({
    geometry: { shape: 'ground', size: 200 },
    material: { colour: [0, 0.5, 0], specular: 0 },
    castShadow: false,
  });
  const model = stage.add({ name: 'trunk', geometry: trunk(40, 0.5), material: { ...BARK, colour: [1, 0, 0] } });
  stage.setSky({ kind: 'hemispheric', radiance: 0.1 });
  // The shadow lies along −Z, so a sway along X moves it as far.
  stage.setSun({
    direction: [0, 4, 1],
    irradiance: 3,
    shadow: { radius: 12, depth: 60, size: 256, centre: [0, 0, -5] },
  });
  const stand = await plant(stage, {
    trees: [{ model, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }] }],
    terrain: 0,
    wind: 1,
  });
  const sun = soft
    ? await stage.call<{ settled(): Promise<void> }>('softSun', {
        mapSize: 256,
        angle: 0,
        distance: 40,
        camera: stage.camera,
      })
    : undefined;

  /** Metres along X of the middle of what passes a test, in the picture's middle row, which is 6 m wide. */
  async function middleOf(
    eye: [number, number, number],
    target: [number, number, number],
    passes: (pixel: number[]) => boolean,
  ) {
    stage.setCamera({ eye, target, fov: 2 * Math.atan(3 / 10) });
    await stand.settled();
    await sun?.settled();
    const picture = await stage.read();
    const columns = Array.from({ length: picture.width }, (_, x) => x).filter((x) =>
      passes(picture.at(x, picture.height / 2)),
    );
    return (6 * (columns.reduce((sum, x) => sum + x + 0.5, 0) / columns.length)) / picture.width - 3;
  }
  const now = performance.now.bind(performance);
  const readings = [];
  for (const seconds of [2, 5]) {
    // The clock still runs, but so slowly that the wind stands still.
    const start = now();
    performance.now = () => 1000 * seconds + (now() - start) / 1000;
    readings.push({
      top: await middleOf([0, 34, 10], [0, 34, 0], ([r, g]) => r > g),
      shadow: await middleOf([0, 10, -8.5], [0, 0, -8.5], ([, g]) => g < 0.42),
    });
  }
  performance.now = now;
  return readings;
}

/** A scene that repeats a tree is taken over, walked through, felled in and given back. */
export async function takeOver(stage: Stage) {
  const instances = Array.from({ length: 49 }, (_, i) => ({
    position: [9 * (i % 7) - 26 + (i % 3), 0, 9 * Math.floor(i / 7) - 28] as const,
    rotation: [0, i, 0] as const,
  }));
  stage.add({ name: 'ground', geometry: { shape: 'ground', size: 300 }, material: { colour: 0.2, specular: 0 } });
  stage.add({ name: 'trunk', geometry: trunk(), material: BARK, instances });
  stage.add({ name: 'crown', geometry: crown(150, 15, 5, 2.2), material: LEAVES, instances });
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  const view = { eye: [4, 2, 5], target: [0, 5, -10] } as const;
  stage.setCamera(view);
  const forest = await stage.call<Forest>('lightForest', { quality: 'low', adaptation: false, camera: stage.camera });
  const roles = () => Object.fromEntries(forest.report().map(({ name, role }) => [name, role]));
  const sky = () => forest.explain(stage.toNative([4, 0, 5]), [0, 1, 0]).product;
  const before = { picture: await stage.read(), sky: sky() };

  const stand = await plant(stage, { wind: 0 });
  await forest.settled();
  const planted = {
    mean: summary(await stage.read()),
    sky: sky(),
    roles: roles(),
    trees: stand.treesNear(0, 0, 99).length,
  };
  stage.setCamera({ ...view, target: [4, 0, 5] });
  await stage.draw();
  await forest.settled();
  const lookingDown = { sky: sky(), drawn: stand.stats.trees };
  const [x, , z] = stage.toNative([4, 0, 5]);
  for (const tree of stand.treesNear(x, z, 14)) stand.fell(tree);
  await stand.settled();
  await forest.settled();
  const felledSky = sky();

  stand.dispose();
  stand.dispose();
  stage.setCamera(view);
  await forest.settled();
  const restored = (await stage.read()).maxDifference(before.picture);
  return {
    before: { mean: summary(before.picture), sky: before.sky },
    planted,
    lookingDown,
    felledSky,
    restored,
    rolesAfter: roles(),
  };
}

/** An endless forest, at the origin and 10 km out, and with its buffers outgrown. */
export async function endless(stage: Stage) {
  const floor = stage.add({ geometry: { shape: 'ground', size: 1 }, material: { colour: [0, 0, 0.5], specular: 0 } });
  const { material } = floor;
  stage.remove(floor as never);
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  const fern = stage.add({ name: 'fern', geometry: crown(6, 0.4, 0.3, 0.5), material: LEAVES });
  const stand = await plant(stage, {
    trees: [{ model: addTree(stage, 60) }],
    cover: [{ model: fern }],
    terrain: (x: number) => 5 + Math.sin(x / 30),
    ground: { material },
    viewDistance: 260,
    wind: 0,
    quality: 'low',
  });
  const seen = [];
  for (const [x, y] of [
    [0, 8],
    [10_000, 8],
    [10_000, 90],
  ]) {
    stage.setCamera({ eye: [x, y, x], target: [x, 5, x - 80] });
    await stand.settled();
    const picture = await stage.read();
    seen.push({ ...stand.stats, low: picture.mean(0, 48, 64, 16), middle: picture.mean(0, 20, 64, 12) });
  }
  return seen;
}
