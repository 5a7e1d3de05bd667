import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)('fog is lit, alike on lit things, unlit things and the background: %s', async (target) => {
  const seen = await onStage({ target, width: 24, height: 8 }, async (stage) => {
    const { canopy } = await load('/test/forest/scenes.ts');
    const { scene, family } = stage;
    const colour = [0.4, 0.5, 0.6];
    const cards = ['pbr', 'unlit'].map((kind) =>
      stage.add({ geometry: { shape: 'card', width: 9, height: 9 }, material: { kind, name: 'wall' } }),
    );
    Object.assign(cards[1].material, { [family === 'three' ? 'fog' : 'fogEnabled']: true });
    stage.setSky({ kind: 'hemispheric', radiance: 0.8 });
    stage.setSun({ direction: [0, 1, 0.3], irradiance: 3 });
    stage.setBackground(colour);
    const moveTo = (x) => {
      stage.setCamera({ eye: [x, 2, 0], target: [x, 2, -1], fov: 0.3 });
      cards.forEach((card, i) => card.position.set(...stage.toNative([x + 9 * (i - 1), 2, -30])));
    };
    const squared = () => stage.setFog({ colour, density: 0.2 });
    const kinds = { squared };
    if (family === 'babylon') {
      kinds.exponential = () => (squared(), Object.assign(scene, { fogMode: 1, fogDensity: 0.4 }));
      kinds.linear = () => (squared(), Object.assign(scene, { fogMode: 3, fogStart: 1, fogEnd: 20 }));
    } else {
      const { Color, Fog } = await load('three');
      const linear = new Fog(new Color(...colour), 1, 20);
      kinds.linear = () => (scene.fog = linear);
      if (stage.target !== 'three-webgl') {
        const tsl = await load('three/tsl');
        const nodes = { backgroundNode: tsl.color(...colour) };
        nodes.fogNode = tsl.fog(tsl.color(...colour), tsl.rangeFogFactor(1, 20));
        kinds.node = () => Object.assign(scene, nodes);
      }
    }
    /** For each kind of fog: the lit card, the unlit one and the background. */
    const look = async () => {
      const found = {};
      for (const [name, set] of Object.entries(kinds)) {
        Object.assign(scene, family === 'three' ? { fog: null, fogNode: null, backgroundNode: null } : {});
        set();
        const picture = await stage.readDisplay();
        found[name] = [4, 12, 20].map((x) =>
          picture
            .at(x, 4)
            .slice(0, 3)
            .map((value) => Math.round(255 * value)),
        );
      }
      return found;
    };
    const under = async (options) => {
      const forest = await stage.call('lightForest', {
        quality: 'low',
        groundHeight: 0,
        canopy: canopy(5.17),
        camera: stage.camera,
        ...options,
      });
      return { forest, found: await look() };
    };
    moveTo(0);
    const stock = await look();
    const own = JSON.stringify(family === 'three' ? [scene.fog, scene.background] : [scene.fogColor, scene.clearColor]);
    const adapted = await under({});
    const kept = JSON.stringify(
      family === 'three' ? [scene.fog, scene.background] : [scene.fogColor, scene.clearColor],
    );
    adapted.forest.dispose();
    // The option is the same code on every target.
    const untouched = stage.target === 'three-webgl' ? await under({ fog: false }) : undefined;
    untouched?.forest.dispose();
    const physical = await under({ adaptation: false });
    moveTo(600);
    await physical.forest.settled();
    const away = await look();
    return {
      stock,
      adapted: adapted.found,
      untouched: untouched?.found,
      physical: physical.found,
      away,
      own,
      kept,
    };
  });
  expect(seen.kept).toBe(seen.own);
  expect(seen.away).toEqual(seen.stock);
  if (seen.untouched) expect(seen.untouched).toEqual(seen.stock);
  for (const [kind, [stock]] of Object.entries(seen.stock)) {
    const [lit, ...others] = seen.adapted[kind];
    for (const other of others)
      for (const i of [0, 1, 2]) expect(Math.abs(other[i] - lit[i]), kind).toBeLessThanOrEqual(2);
    expect(lit[1] / stock[1], kind).toBeGreaterThan(0.55);
    expect(lit[1] / stock[1], kind).toBeLessThan(0.9);
    for (const physical of seen.physical[kind]) expect(physical[1] / stock[1], kind).toBeLessThan(0.3);
  }
});
