import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

const stops = (a, b) => Math.abs(Math.log2(a / b));

// An engine's scene is read by the same code on all its back ends.
describe.each(['babylon-webgl2', 'three-webgl'])('%s', (engine) => {
  const target = { target: engine, width: 8, height: 8 };

  test('a roof, a bridge and a tunnel in the terrain all hide the sky', async () => {
    const seen = await onStage(target, async (stage) => {
      const { addGround, lookAt } = await load('/test/forest/scenes.ts');
      const { OPTIONS } = await load('/test/living/support.ts');
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const ground = addGround(stage, {}, 120);
      const slab = (size, y) =>
        stage.add({ geometry: { shape: 'box', size }, position: [0, y, 0], material: { colour: 0.2 } });
      const shade = () => lookAt(stage, [0, 0, 0]);
      const open = await shade();
      let over = slab([30, 0.3, 30], 3);
      const forest = await stage.call('lightForest', { ...OPTIONS, camera: stage.camera });
      const share = async () => (await forest.settled(), (await shade()) / open);
      const roof = await share();
      stage.remove(over);
      over = slab([90, 0.5, 22], 4);
      const bridge = await share();
      stage.remove(over);
      stage.remove(ground);
      const sheet = (half, y) => [-half, y, -half, -half, y, half, half, y, half, half, y, -half];
      const indices = [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7];
      const geometry = { positions: [...sheet(60, 0), ...sheet(15, 3)], indices };
      stage.add({ name: 'terrain', geometry, material: { colour: 0.2, specular: 0 } });
      await shade();
      return { roof, bridge, tunnel: await share() };
    });
    for (const [name, share] of Object.entries(seen)) expect(share, name).toBeLessThan(0.2);
  });

  test('distance rings count each tree once after a walk, and a felled tree stays felled', async () => {
    const seen = await onStage(target, async (stage) => {
      const { addGround } = await load('/test/forest/scenes.ts');
      const living = await load('/test/living/support.ts');
      const { addInstanced, play, playUntilIdle, skyAt } = living;
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      addGround(stage, {}, 200);
      const all = Array.from({ length: 150 }, (_, i) => [0.7549, 0.5698].map((k) => 100 * (((i * k) % 1) - 0.5)));
      const [a, b] = [
        [-8, 0],
        [8, 0],
      ];
      let spots = [a, b, ...all.filter(([x, z]) => Math.hypot(x, z) > 16)];
      const [leaves, { crown }] = [living.leafMaterial(), living.treeShapes()];
      const rings = [15, 35, Infinity].map((far) => [far, addInstanced(stage, { ...crown }, leaves, 152)]);
      const standAt = (at) => {
        stage.setCamera({ eye: stage.toNative([at, 1.7, 0]), target: stage.toNative([at, 0, -1]) });
        const ringOf = ([x, z]) => rings.findIndex(([far]) => Math.hypot(x - at, z) < far);
        rings.forEach(([, fill], ring) => fill(spots.filter((spot) => ringOf(spot) === ring)));
      };
      standAt(0);
      await stage.draw();
      const solves = living.watchSolves();
      const call = () => stage.call('lightForest', { ...living.OPTIONS, camera: stage.camera });
      let forest = await call();
      const skies = () => [a, b, [0, 22]].map(([x, z]) => skyAt(forest, x, z, 4));
      const start = skies();
      for (const at of [25, 0]) await play(stage, 700, () => standAt(at));
      await playUntilIdle(stage, solves);
      const walked = skies();

      const others = spots.slice(2);
      for (spots of [others, [b, ...others]]) {
        standAt(0);
        await playUntilIdle(stage, solves);
      }
      solves.stop();
      const regrown = skies();
      forest.dispose();
      forest = await call();
      return { start, walked, regrown, fresh: skies() };
    });
    seen.start.forEach((sky, i) => expect(stops(seen.walked[i], sky)).toBeLessThan(0.05));
    expect(seen.start[0]).toBeLessThan(0.7);
    expect(seen.regrown[0]).toBeGreaterThan(0.85);
    seen.fresh.forEach((sky, i) => expect(stops(seen.regrown[i], sky)).toBeLessThan(0.05));
  });

  test('a moved thing blocks light at rest, rewritten vertices are seen, and what is short-lived costs nothing', async () => {
    const seen = await onStage(target, async (stage) => {
      const { addGround } = await load('/test/forest/scenes.ts');
      const living = await load('/test/living/support.ts');
      const { heapBytes, play, playUntilIdle, skyAt } = living;
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setCamera({ eye: [0, 1.7, 0], target: [0, 0, -1] });
      addGround(stage);
      const steel = { colour: 0.3 };
      const container = stage.add({ geometry: { shape: 'box', size: [6, 2, 6] }, material: steel });
      const debris = living.addInstanced(stage, { shape: 'box', size: [0.1, 0.1, 0.1] }, { colour: 0.4 }, 2000);
      container.position.set(-8, 2, 0);
      debris([]);
      if (stage.family === 'babylon') container.markVerticesDataAsUpdatable('position');
      await stage.draw();
      const solves = living.watchSolves();
      const forest = await stage.call('lightForest', { ...living.OPTIONS, camera: stage.camera });
      const skies = () => [-8, 8].map((x) => skyAt(forest, x, 0));
      const start = skies();
      await play(stage, 1000, (frame) => (container.position.x = -8 + 0.01 * frame));
      container.position.x = 8;
      await playUntilIdle(stage, solves);
      const moved = skies();

      const shifted = (positions) => Float32Array.from(positions, (value, i) => value - (i % 3 ? 0 : 16));
      if (stage.family === 'babylon')
        container.updateVerticesData('position', shifted(container.getVerticesData('position')));
      else {
        const { position } = container.geometry.attributes;
        position.array.set(shifted(position.array));
        position.needsUpdate = true;
      }
      await playUntilIdle(stage, solves);
      const rewritten = skies();

      const before = solves.started;
      let bullet;
      await play(stage, 1500, (frame) => {
        if (bullet) stage.remove(bullet);
        bullet = stage.add({ geometry: { shape: 'box', size: [1, 1, 1] }, position: [frame, 2, 5], material: steel });
      });
      stage.remove(bullet);
      const burst = async (seed) => {
        debris(Array.from({ length: 2000 }, (_, i) => [((i * 0.7549) % 1) * 9 + seed, ((i * 0.5698) % 1) * 9, 0.1]));
        stage.render();
        await new Promise((resolve) => setTimeout(resolve, 110));
      };
      for (let seed = 0; seed < 8; seed++) await burst(seed / 7);
      const heapBefore = await heapBytes();
      for (let seed = 8; seed < 32; seed++) await burst(seed / 7);
      const grownBytes = (await heapBytes()) - heapBefore;
      solves.stop();
      return { start, moved, rewritten, idleSolves: solves.started - before, grownBytes };
    });
    expect(seen.start[0]).toBeLessThan(0.3);
    expect(seen.moved.toReversed()).toEqual(seen.start.map((sky) => expect.closeTo(sky, 1)));
    expect(seen.rewritten).toEqual(seen.start.map((sky) => expect.closeTo(sky, 1)));
    expect(seen.idleSolves).toBe(0);
    // Remembering the bursts would take 3 MB in matrices alone.
    expect(seen.grownBytes).toBeLessThan(1e6);
  });
});
