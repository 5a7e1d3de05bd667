import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

// Reading a scene does not depend on the back end.
describe.each(['babylon-webgl2', 'three-webgl'])('%s', (target) => {
  const small = { target, width: 16, height: 16 };

  test('an empty scene works, and a sphere alone with no sun is unchanged', async () => {
    const result = await onStage(small, async (stage) => {
      const report = (
        await stage.call('lightForest', { quality: 'low' }).then((forest) => [forest.report(), forest.dispose()])
      )[0];
      stage.add({ geometry: { shape: 'sphere', radius: 0.3 }, material: { colour: 0.5, roughness: 0.4 } });
      stage.setSky({ kind: 'hemispheric', radiance: 1, ground: 0.2 });
      stage.setCamera({ eye: [0, 0, 1], target: [0, 0, 0] });
      const stock = await stage.read();
      await stage.call('lightForest', { quality: 'low', camera: stage.camera });
      return { report, change: (await stage.read()).maxDifference(stock) };
    });
    expect(result.report).toEqual([]);
    expect(result.change).toBeLessThan(0.01);
  });

  test('centimetres, a 10 km terrain, and mirrored or zero scales shade as the plain scene does', async () => {
    const shades = await onStage(small, async (stage) => {
      const { addGround, addGrove, luminance } = await load('/test/forest/scenes.ts');
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const shade = async (unit, groundMetres, scale) => {
        const meshes = [
          addGround(stage, {}, groundMetres * unit),
          addGrove(stage, { scale }),
          addGrove(stage, { scale: 0 }),
        ];
        // 8 m of floor, since one point is reached by too few of the sweeps.
        stage.setCamera({ eye: [0, 4 * unit, 0], target: [0, 0, 0], fov: Math.PI / 2 });
        const forest = await stage.call('lightForest', { adaptation: false, quality: 'low', camera: stage.camera });
        const value = luminance((await stage.read()).mean()) / 0.2;
        forest.dispose();
        for (const mesh of meshes) stage.remove(mesh);
        return value;
      };
      return [
        await shade(1, 80, 1),
        await shade(100, 80, 100),
        await shade(1, 10_000, 1),
        await shade(1, 80, [-1, 1, 1]),
      ];
    });
    expect(shades[0]).toBeLessThan(0.6);
    expect(shades[0]).toBeGreaterThan(0.2);
    for (const shade of shades) expect(shade / shades[0]).toBeCloseTo(1, 1);
  });

  test('NaN vertices, a bad option and an abort each reject, and leave the scene untouched', async () => {
    const result = await onStage(small, async (stage) => {
      const { addGround, addGrove, lookAt } = await load('/test/forest/scenes.ts');
      addGround(stage);
      addGrove(stage);
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const stock = await lookAt(stage, [0, 0, 0]);
      const failure = (options) =>
        stage.call('lightForest', options).then(
          () => 'no error',
          ({ message }) => message,
        );
      const controller = new AbortController();
      const onProgress = (share) => share > 0 && controller.abort(new Error('changed my mind'));
      const messages = [await failure({ quality: 'ultra' }), await failure({ signal: controller.signal, onProgress })];
      const geometry = {
        positions: [0, 0, 0, 1, NaN, 0, 0, 0, 1],
        indices: [0, 1, 2],
        normals: [0, 1, 0, 0, 1, 0, 0, 1, 0],
      };
      const broken = stage.add({ name: 'Broken birch', geometry });
      messages.push(await failure({}));
      stage.remove(broken);
      return { messages, stock, after: await lookAt(stage, [0, 0, 0]) };
    });
    expect(result.messages).toEqual([
      expect.stringContaining('quality'),
      'changed my mind',
      expect.stringMatching(/Broken birch.*NaN/),
    ]);
    expect(result.after).toBe(result.stock);
  });

  test('a sky dome, water and the player do not occlude, and explain agrees with the pixel', async () => {
    const result = await onStage(small, async (stage) => {
      const { addGround, addGrove, lookAt } = await load('/test/forest/scenes.ts');
      addGround(stage);
      addGrove(stage, { position: [25, 0, 0] });
      stage.add({ geometry: { shape: 'sphere', radius: 300 }, material: { kind: 'unlit' } });
      stage.add({ geometry: { shape: 'ground', size: 12 }, position: [-20, 2, 0], material: { name: 'lake' } });
      stage.add({
        geometry: { shape: 'box', size: [0.8, 1.8, 0.8] },
        position: [-20.6, 0.9, 0],
        material: { colour: [0.1, 0.1, 0.8] },
      });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      await lookAt(stage, [-20, 0, 0]);
      const forest = await stage.call('lightForest', { adaptation: false, quality: 'low' });
      await stage.draw();
      await forest.settled();
      const notOccluding = forest.report().flatMap((entry) => entry.notOccluding ?? []);
      const open = await lookAt(stage, [-20, 0, 0]);
      await lookAt(stage, [25, 0, 0]);
      await forest.settled();
      return {
        notOccluding,
        open,
        shaded: await lookAt(stage, [25, 0, 0]),
        explained: forest.explain(stage.toNative([25, 0, 0])),
      };
    });
    expect(result.open).toBeCloseTo(0.2, 2);
    expect(result.notOccluding).toEqual(
      ['sky', 'water', 'the player'].map((what) => expect.stringContaining(`is ${what}`)),
    );
    expect(result.explained.terms.map(({ name }) => name)).toEqual(['canopy', 'contact', 'adaptation']);
    expect(result.explained.product).toBeLessThan(0.6);
    expect((0.2 * result.explained.product) / result.shaded).toBeCloseTo(1, 1.5);
  });
});

test('a BatchedMesh shades as instances do, and a hook set after ours still runs', async () => {
  const result = await onStage({ target: 'three-webgl', width: 16, height: 16 }, async (stage) => {
    const { addGround, addGrove, lookAt } = await load('/test/forest/scenes.ts');
    const { BatchedMesh, Matrix4 } = await load('three');
    const ground = addGround(stage);
    const grove = addGrove(stage);
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    await lookAt(stage, [0, 0, 0]);
    const forest = await stage.call('lightForest', { adaptation: false, quality: 'low' });
    const instanced = await lookAt(stage, [0, 0, 0]);

    const batch = new BatchedMesh(grove.count, 16, 16, grove.material);
    const card = batch.addGeometry(grove.geometry);
    for (let i = 0; i < grove.count; i++)
      batch.setMatrixAt(batch.addInstance(card), new Matrix4().fromArray(grove.instanceMatrix.array, i * 16));
    stage.scene.add(batch).remove(grove);
    await forest.settled();
    const batched = await lookAt(stage, [0, 0, 0]);

    const previous = ground.material.onBeforeCompile;
    ground.material.onBeforeCompile = (shader, renderer) => {
      previous(shader, renderer);
      shader.fragmentShader = shader.fragmentShader.replace('#include <opaque_fragment>', 'outgoingLight*=2.;\n$&');
    };
    ground.material.needsUpdate = true;
    return { instanced, batched, hooked: await lookAt(stage, [0, 0, 0]) };
  });
  expect(result.instanced).toBeLessThan(0.12);
  expect(result.batched / result.instanced).toBeCloseTo(1, 1.4);
  expect(result.hooked).toBeCloseTo(2 * result.batched, 3);
});
