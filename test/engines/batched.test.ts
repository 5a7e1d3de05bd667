import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

describe.each(['three-webgl', 'three-webgpu'])('BatchedMesh on %s', (target) => {
  test.each(['bark', 'wood'])('lays %s along each shape, and takes more geometry after a frame', async (kind) => {
    const { along, across, changes } = await onStage(
      { target, width: 32, height: 32 },
      async (stage, kind) => {
        const { BatchedMesh, BoxGeometry, CylinderGeometry } = await load('three');
        const { barkMaterial, woodMaterial } = await stage.oldgrowth;
        const material = kind === 'bark' ? await barkMaterial({ species: 'pine', quality: 'low' }) : woodMaterial();
        // Lying down, so that a shape without its own values would have its grain the wrong way.
        const shape = () =>
          (kind === 'bark' ? new CylinderGeometry(0.25, 0.25, 2, 12, 4) : new BoxGeometry(0.5, 2, 0.1)).rotateZ(
            Math.PI / 2,
          );
        stage.setSky({ kind: 'hemispheric', radiance: 1 });
        stage.setCamera({ eye: [0, 0, 1], target: [0, 0, 0], fov: 0.4 });
        // The default is room for twice as many indices as vertices, most of which stay unused.
        const batch = new BatchedMesh(1, 1000, undefined, material);
        const instance = batch.addInstance(batch.addGeometry(shape()));
        stage.scene.add(batch);
        const first = await stage.read();
        const changeAfter = async (step) => {
          step();
          batch.setGeometryIdAt(instance, batch.addGeometry(shape()));
          return (await stage.read()).maxDifference(first);
        };
        const roughness = (dx, dy) =>
          Array.from({ length: 31 * 31 }, (_, i) => [i % 31, Math.floor(i / 31)])
            .map(([x, y]) => Math.abs(first.at(x + dx, y + dy)[0] - first.at(x, y)[0]))
            .reduce((sum, each) => sum + each);
        return {
          along: roughness(1, 0),
          across: roughness(0, 1),
          changes: [
            await changeAfter(() => {}),
            await changeAfter(() => batch.setGeometrySize(2000, 4000)),
            await changeAfter(() => batch.deleteGeometry(0).optimize()),
          ],
        };
      },
      kind,
    );
    expect(across).toBeGreaterThan(1.3 * along);
    expect(Math.max(...changes)).toBeLessThan(1e-4);
  });

  test('a hidden instance casts no shadow, and casts again when it is shown', async () => {
    const shares = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { addFloor, lookDown } = await load('/test/sun/floor.ts');
      const { BatchedMesh, BoxGeometry, Matrix4, MeshLambertMaterial } = await load('three');
      addFloor(stage);
      const batch = Object.assign(new BatchedMesh(2, 100, undefined, new MeshLambertMaterial()), { castShadow: true });
      const slab = batch.addGeometry(new BoxGeometry(1, 0.1, 1));
      for (const x of [0, 3]) batch.setMatrixAt(batch.addInstance(slab), new Matrix4().setPosition(x, 3, 0));
      stage.scene.add(batch);
      await stage.call('softSun', { quality: 'low', mode: 'maps', mapSize: 256, distance: 20 });
      const seen = [];
      for (const visible of [true, false, true]) {
        batch.setVisibleAt(0, visible);
        for (const x of [0, 3]) seen.push(Math.round(10 * (await lookDown(stage, [x, 0], 0.2)).mean) / 10);
      }
      return seen;
    });
    expect(shares).toEqual([0, 0, 1, 0, 0, 0]);
  });
});
