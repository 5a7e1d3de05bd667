/** Runs the moss's and the limbs' long work on large scenes, in a page, and times each step. */
import { Tree } from '@dgreenheck/ez-tree';
import { geometryArrays, merge, surface } from '../../demo/stage/geometry.ts';
import { placementMatrix } from '../../demo/stage/maths.ts';
import { drawingMossCards } from '../../src/features/moss/card-atlas.ts';
import { choosingCards } from '../../src/features/moss/cards.ts';
import { DEFAULT_AMOUNTS } from '../../src/features/moss/options.ts';
import { RootMap } from '../../src/features/moss/root-map.ts';
import { findingTrees } from '../../src/features/moss/trees.ts';
import { findingLimbs } from '../../src/scene/limbs/limbs.ts';

export function mergedOaks(count) {
  const oak = new Tree();
  oak.loadPreset('Oak Large');
  const { attributes, index } = oak.branchesMesh.geometry;
  const oakAt = (_, i) => {
    const place = [12 * (i % 8), 0, 12 * Math.floor(i / 8)];
    return { positions: attributes.position.array.map((value, at) => value / 4 + place[at % 3]), indices: index.array };
  };
  const { positions, indices } = merge(Array.from({ length: count }, oakAt));
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

const bodyOf = (geometry, places) => ({
  name: '',
  geometry,
  transforms: Float32Array.from(places.flatMap(placementMatrix)),
});

/** Hands each piece of work to `run`, which gives back its result. */
export async function doHeavyWork(oakCount, run) {
  const oaks = mergedOaks(oakCount);
  const scan = geometryArrays(
    surface(200, 250, (u, v) => [0.4 * Math.cos(u * 2 * Math.PI), 6 - 6 * v, -0.4 * Math.sin(u * 2 * Math.PI)]),
  );
  const places = Array.from({ length: 10_000 }, (_, i) => ({
    position: [2.5 * (i % 100), 0, 2.5 * Math.floor(i / 100)],
  }));
  const [merged, instanced] = [bodyOf(oaks, [{}]), bodyOf(mergedOaks(1), places)];
  await run('limbs of merged oaks', findingLimbs(oaks));
  await run('limbs of one shell', findingLimbs(scan));
  const [oak] = await run('merged trees', findingTrees([merged], 1));
  const trees = await run('instanced trees', findingTrees([instanced], 1));
  const roots = new RootMap(0);
  roots.setTrees(trees);
  roots.aim([125, 0, 125], 1);
  await run('root map', roots.catchingUp());
  await run('cards', choosingCards(oak, DEFAULT_AMOUNTS, 0, 1));
  await run('card atlas', drawingMossCards(1024, 0));
}

/** Each step counts as the quicker of two runs, since other programs and the garbage collector interrupt any one. */
export async function measureSteps(oakCount) {
  const stepsMs = {};
  const run = (name, work) => {
    const times = (stepsMs[name] ??= []);
    for (let step = 0; ; step++) {
      const start = performance.now();
      const { done, value } = work.next();
      times[step] = Math.min(times[step] ?? Infinity, performance.now() - start);
      if (done) return value;
    }
  };
  await doHeavyWork(oakCount, run);
  await doHeavyWork(oakCount, run);
  return Object.fromEntries(
    Object.entries<number[]>(stepsMs).map(([name, times]) => [
      name,
      { longestMs: times.reduce((a, b) => Math.max(a, b)) },
    ]),
  );
}
