import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)(
  'hangMoss adds an outline that sways, lets the sun through and follows the trees: %s',
  async (target) => {
    const seen = await onStage(target, async (stage) => {
      const { RED_BARK, tree } = await load('/test/moss/scenes.ts');
      const first = stage.add({ geometry: tree(), material: RED_BARK });
      const near = { eye: [0, 4, 6], target: [0, 4, 0] };
      stage.setCamera(near);
      stage.setSun({ direction: [0, 0.1, -1], irradiance: 3 });
      const stock = await stage.read();
      const moss = await stage.call('hangMoss', { quality: 'low', wind: 0 });
      const count = () => Object.values(moss.counts).reduce((sum, each) => sum + each);
      const kinds = { ...moss.counts };
      const backlit = await stage.read();
      const later = () => new Promise((resolve) => setTimeout(resolve, 200)).then(() => stage.read());
      const still = (await later()).maxDifference(backlit);
      moss.set({ age: 0 });
      const young = (await stage.read()).maxDifference(stock);
      moss.set({ age: 0.6, wind: 1 });
      const swayed = (await stage.read()).maxDifference(await later());

      stage.setCamera({ eye: [0, 4, 80], target: [0, 4, 0] });
      await stage.read();
      const far = count();
      stage.setCamera(near);
      const second = stage.add({ geometry: tree([6, 0, -4]), material: RED_BARK });
      await stage.read();
      await moss.settled();
      const two = count();
      stage.remove(second);
      await moss.settled();
      const one = count();
      moss.dispose();
      const restored = (await stage.read()).maxDifference(stock);
      const meshes = stage.scene.meshes ?? stage.scene.children.filter((child) => child.isMesh);
      return {
        kinds,
        young,
        still,
        swayed,
        far,
        two,
        one,
        restored,
        onlyTree: meshes.length === 1 && meshes[0] === first,
        outline: backlit.mean()[3] / stock.mean()[3],
        glow: backlit.mean()[1] - stock.mean()[1],
      };
    });
    expect(Math.min(...Object.values(seen.kinds))).toBeGreaterThan(0);
    expect(seen.outline).toBeGreaterThan(1.15);
    expect(seen.glow).toBeGreaterThan(0.0005);
    expect(seen.young).toBe(0);
    expect(seen.still).toBe(0);
    expect(seen.swayed).toBeGreaterThan(0.005);
    expect(seen.far).toBe(0);
    expect(seen.one).toBe(seen.kinds.sleeve + seen.kinds.beard + seen.kinds.fern);
    expect(seen.two).toBeGreaterThan(seen.one + 24);
    expect(seen.restored).toBe(0);
    expect(seen.onlyTree).toBe(true);
  },
);

test.each(TARGETS)('the order of calls makes no difference, and shade brings more moss: %s', async (target) => {
  const seen = await onStage(target, async (stage) => {
    const { mossShare, RED_BARK, tree } = await load('/test/moss/scenes.ts');
    stage.add({ geometry: tree(), material: RED_BARK });
    stage.add({
      geometry: { shape: 'box', size: [14, 0.5, 14] },
      position: [0, 7, 0],
      material: { name: 'roof', colour: 0.4 },
    });
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    stage.setCamera({ eye: [0, 2.4, 3], target: [0, 2.4, 0] });
    const options = { quality: 'low', adaptation: false, camera: stage.camera, wind: 0, lichen: 0 };
    const callAll = async (names) => {
      const handles = {};
      for (const name of names) handles[name] = await stage.call(name, options);
      return handles;
    };
    const before = await callAll(['lightForest', 'growMoss', 'hangMoss']);
    await before.lightForest.settled();
    const picture = await stage.read();
    const cards = before.lightForest.report().find(({ name }) => name.includes('moss'));
    for (const handle of Object.values(before)) handle.dispose();
    const after = await callAll(['hangMoss', 'growMoss', 'lightForest']);
    const difference = (await stage.read()).maxDifference(picture);
    after.hangMoss.dispose();
    const shaded = mossShare(await stage.read());
    after.lightForest.dispose();
    return {
      difference,
      shaded,
      open: mossShare(await stage.read()),
      role: cards.role,
      notOccluding: cards.notOccluding,
    };
  });
  expect(seen.difference).toBeLessThan(1e-3);
  expect(seen.role).toBe('leaf');
  expect(seen.notOccluding).toBeTruthy();
  expect(seen.shaded).toBeGreaterThan(seen.open + 0.03);
});
