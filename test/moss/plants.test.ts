import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)(
  'a tree of one material takes moss and bark on its wood, and passes light by its crown: %s',
  async (target) => {
    const seen = await onStage({ target, width: 32, height: 32 }, async (stage) => {
      const { addAutumnTree, mossShare } = await load('/test/moss/scenes.ts');
      const tree = addAutumnTree(stage);
      const listed = () => tree.getVerticesDataKinds?.() ?? Object.keys(tree.geometry.attributes);
      const before = listed();
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const look = (y, fov) => (stage.setCamera({ eye: [0, y, 5], target: [0, y, 0], fov }), stage.read());
      const [trunk, crown] = [() => look(0.6, 0.08), () => look(2.2, 0.2)];
      const stock = { trunk: await trunk(), crown: await crown() };

      const moss = await stage.call('growMoss', { quality: 'low', age: 1, climate: 1, lichen: 0, species: 'feather' });
      const mossy = { trunk: mossShare(await trunk()), crown: (await crown()).maxDifference(stock.crown) };
      const forest = await stage.call('lightForest', { quality: 'low', camera: stage.camera });
      const [{ role }] = forest.report();
      moss.dispose();
      forest.debug = 'transmission';
      await forest.settled();
      const passed = async () => ({ trunk: (await trunk()).mean()[0], crown: (await crown()).mean()[0] });
      const lit = await passed();
      const after = listed();

      const stand = await stage.call('plantForest', {
        camera: stage.camera,
        trees: [{ model: tree, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }] }],
        wind: 0,
      });
      await forest.settled();
      const planted = await passed();
      stand.dispose();
      forest.dispose();

      const { barkMaterial } = await stage.oldgrowth;
      const { scene, renderer } = stage;
      tree.material = await barkMaterial({ species: 'birch', quality: 'low', over: tree.material, scene, renderer });
      const barked = { trunk: (await trunk()).mean()[2], crown: (await crown()).maxDifference(stock.crown) };
      return { role, mossy, lit, planted, barked, before, after, stockBlue: stock.trunk.mean()[2] };
    });
    expect(seen.role).toBe('plant');
    expect(seen.mossy.trunk).toBeGreaterThan(0.5);
    expect(seen.mossy.crown).toBeLessThan(1e-3);
    for (const { trunk, crown } of [seen.lit, seen.planted]) {
      expect(trunk).toBe(0);
      expect(crown).toBeGreaterThan(0.1);
    }
    expect(seen.barked.trunk).toBeGreaterThan(2 * seen.stockBlue);
    expect(seen.barked.crown).toBeLessThan(1e-3);
    expect(seen.after).toEqual(seen.before);
  },
);
