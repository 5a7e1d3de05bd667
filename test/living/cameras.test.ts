import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

describe.each(['babylon-webgl2', 'babylon-webgpu', 'three-webgl', 'three-webgpu'])('%s', (engine) => {
  const target = { target: engine, width: 16, height: 8 };

  test('mirrors, overlays and two eyes share the light, two players have their own, and a still scene redraws nothing', async () => {
    const seen = await onStage(target, async (stage) => {
      const { addGround, addGrove, lookAt } = await load('/test/forest/scenes.ts');
      const { OPTIONS, play, playUntilIdle, watchSolves } = await load('/test/living/support.ts');
      const { addCamera, addMirrorAndOverlay, drawInStereo, drawWith } = await load('/test/living/screens.ts');
      addGround(stage, {}, 400);
      addGrove(stage, { position: [-80, 0, 0] });
      // The second player stands in a shadow that is too small for the light field to hold.
      const sign = { geometry: { shape: 'box', size: [0.4, 0.02, 0.4] }, material: { kind: 'unlit' } };
      stage.add({ ...sign, position: [82, 2, 0] });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setSun({ direction: [1, 1, 0], irradiance: 12 });
      const solves = watchSolves();
      await lookAt(stage, [80, 0, 0]);
      const forest = await stage.call('lightForest', OPTIONS);
      const sun = await stage.call('softSun', { mapSize: 256, cascades: 2, distance: 15 });
      const halves = async () => {
        const picture = await stage.readDisplay();
        return [4, 12].map((x) => picture.at(x, 4)[1]);
      };
      const alone = [];
      for (const x of [80, -80]) {
        await lookAt(stage, [x, 0, 0]);
        await Promise.all([forest.settled(), sun.settled()]);
        alone.unshift((await halves())[0]);
      }
      const work = async () => {
        await playUntilIdle(stage, solves);
        const done = () => solves.started + sun.redraws[0] + sun.redraws[1];
        const before = done();
        await play(stage, 200);
        return done() - before;
      };

      const solvesBefore = solves.started;
      const mirrored = await addMirrorAndOverlay(stage, [-80, 0, 0]);
      const shared = { work: await work(), halves: await halves(), solves: solves.started - solvesBefore };
      await drawInStereo(stage, [80, 0, 0]);
      const stereo = { work: await work(), halves: await halves(), viewers: sun.context.viewers.all.length };
      drawWith(stage, [
        [stage.camera, 0, 0.5],
        [await addCamera(stage, [80, 0, 0]), 0.5, 0.5],
      ]);
      const split = { work: await work(), halves: await halves() };
      solves.stop();
      return { alone, shared, stereo, split, mirrorFrames: mirrored.frames };
    });
    expect(seen.mirrorFrames).toBeGreaterThan(20);
    // Sky alone draws 0.48 there, and sun and sky 0.87.
    expect(seen.alone[1]).toBeLessThan(0.55);
    expect(seen.shared).toEqual({
      work: 0,
      solves: 0,
      halves: [expect.closeTo(seen.alone[0], 1.5), expect.anything()],
    });
    expect(seen.stereo).toEqual({ work: 0, viewers: 1, halves: Array(2).fill(expect.closeTo(seen.alone[1], 1.5)) });
    expect(seen.split).toEqual({ work: 0, halves: seen.alone.map((value) => expect.closeTo(value, 1.5)) });
  });

  test('two players 600 m apart in a planted forest each see what they would see alone', async () => {
    const seen = await onStage({ ...target, width: 32, height: 16 }, async (stage) => {
      const { leafMaterial, OPTIONS, play, treeShapes } = await load('/test/living/support.ts');
      const { drawWith } = await load('/test/living/screens.ts');
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setSun({ direction: [1, 2, 0], irradiance: 8 });
      const standAt = (x) => stage.setCamera({ eye: [x, 3, 0], target: [x, 1, -10] });
      standAt(600);
      const other = stage.camera.clone('other');
      standAt(0);
      const model = stage.add({ geometry: treeShapes().crown, material: leafMaterial() });
      const handles = [
        await stage.call('plantForest', {
          trees: [{ model, perHectare: 120 }],
          terrain: 0,
          ground: { material: stage.material({ colour: 0.3 }) },
          viewDistance: 60,
          wind: 0,
          camera: stage.camera,
        }),
        await stage.call('lightForest', OPTIONS),
        await stage.call('softSun', { mapSize: 256, cascades: 1, distance: 25 }),
      ];
      const halves = async (left, right) => {
        drawWith(stage, [[left, 0, 0.5], ...(right ? [[right, 0.5, 0.5]] : [])]);
        await play(stage, 0);
        for (const handle of handles) await handle.settled();
        const picture = await stage.readDisplay();
        return [0, 16].map((x) => [0, 10].map((y) => picture.mean(x, y, 16, 6)[1]));
      };
      const [first] = await halves(stage.camera);
      const together = await halves(stage.camera, other);
      const { redraws } = handles[2];
      await play(stage, 0);
      const redrawn = handles[2].redraws[0] - redraws[0];
      standAt(600);
      const [second] = await halves(stage.camera);
      return { alone: [first, second].flat(), together: together.flat(), redrawn };
    });
    expect(Math.min(...seen.alone)).toBeGreaterThan(0.05);
    // The light's coarser cells span both players, so it is close to a lone player's, and not the same.
    seen.alone.forEach((value, i) => expect(Math.abs(seen.together[i] - value)).toBeLessThan(0.03));
    expect(seen.redrawn).toBe(0);
  });

  test('a stronger light that does not light the world is not the sun, and planting takes no shadow away', async () => {
    const seen = await onStage(target, async (stage) => {
      const { addGround, lookAt } = await load('/test/forest/scenes.ts');
      const { leafMaterial, treeShapes } = await load('/test/living/support.ts');
      const unmarked = { castShadow: false };
      const ground = addGround(stage);
      if (stage.family === 'three') ground.castShadow = false;
      const box = (size, position) => stage.add({ geometry: { shape: 'box', size }, position, ...unmarked });
      box([2, 0.2, 2], [3, 3, 0]);
      const weapon = box([0.1, 0.1, 0.1], [0, 1, 9]);
      stage.setSun({ direction: [1, 1, 0], irradiance: 4 });
      if (stage.family === 'babylon') {
        const { DirectionalLight, Vector3 } = await load('@babylonjs/core');
        const studio = new DirectionalLight('studio', Vector3.Down(), stage.scene);
        Object.assign(studio, { intensity: 50, includedOnlyMeshes: [weapon] });
      } else {
        const studio = new (await load('three')).DirectionalLight(0xffffff, 50);
        studio.layers.set(3);
        stage.scene.add(studio);
      }
      const open = await lookAt(stage, [0, 0, 0]);
      const sun = await stage.call('softSun', { mapSize: 256, cascades: 1, distance: 15 });
      const shaded = await lookAt(stage, [0, 0, 0]);
      const model = stage.add({ geometry: treeShapes().crown, material: leafMaterial(), ...unmarked });
      const trees = [{ model, positions: [{ x: 0, z: -12 }] }];
      await stage.call('plantForest', { trees, terrain: 0, wind: 0, camera: stage.camera });
      await sun.settled();
      return { open, shaded, planted: await lookAt(stage, [0, 0, 0]) };
    });
    expect(seen.open).toBeGreaterThan(0.15);
    expect(seen.shaded).toBeLessThan(0.01);
    expect(seen.planted).toBeLessThan(0.01);
  });
});
