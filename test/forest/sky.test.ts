import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

describe.each(TARGETS)('%s', (target) => {
  test('a canopy dims every kind of sky on every lit material, and dispose restores the scene', async () => {
    const result = await onStage({ target, width: 16, height: 16 }, async (stage) => {
      const { canopy, lookAt } = await load('/test/forest/scenes.ts');
      const kinds = ['pbr', 'lambert', 'phong'];
      const add = (kind, x) =>
        stage.add({
          geometry: { shape: 'ground', size: 4 },
          position: [x, 0, 0],
          material: { name: 'ground', kind, colour: 0.5, specular: 0 },
        });
      const [first] = kinds.map((kind, i) => add(kind, i * 4));
      const measure = async () => {
        const values = [];
        stage.setSky({ kind: 'hemispheric', radiance: 0.8, ground: 0.1 });
        for (const i of kinds.keys()) values.push(await lookAt(stage, [i * 4, 0, 0]));
        for (const kind of ['ambient', 'environment']) {
          stage.setSky({ kind, radiance: 0.8 });
          values.push(await lookAt(stage, [0, 0, 0]));
        }
        return values;
      };
      const stock = await measure();
      const keys = Object.getOwnPropertyNames(first.material).length;
      const options = { adaptation: false, quality: 'low', groundHeight: 0, groundColor: [0, 0, 0] };
      const forest = await stage.call('lightForest', { ...options, canopy: canopy(1.83) });
      const shaded = await measure();
      add('pbr', -4);
      await stage.draw();
      const latecomer = await lookAt(stage, [-4, 0, 0]);
      const { sky } = forest.field.sample([0, 0, 0]);
      forest.enabled = false;
      const disabled = await lookAt(stage, [0, 0, 0]);
      forest.dispose();
      forest.dispose();
      const restored = await lookAt(stage, [0, 0, 0]);
      const plugins = first.material.pluginManager?._plugins.map(({ name }) => name) ?? [];
      const addedKeys = stage.family === 'babylon' ? 0 : Object.getOwnPropertyNames(first.material).length - keys;
      return { sky, stock, shaded, latecomer, disabled, restored, plugins, addedKeys };
    });
    const { stock, shaded, sky } = result;
    expect(sky).toBeCloseTo(0.25, 1);
    for (const i of stock.keys()) expect(shaded[i] / stock[i], `case ${i}`).toBeCloseTo(sky, 2);
    expect(result.latecomer / stock[4]).toBeCloseTo(sky, 2);
    expect(result.disabled).toBeCloseTo(stock[4], 5);
    expect(result.restored).toBe(stock[4]);
    expect(result.plugins).not.toContain('Oldgrowth');
    expect(result.addedKeys).toBe(0);
  });

  test('by default, deep shade keeps its ferns, loses its sheen and leaves the background alone', async () => {
    const result = await onStage({ target, width: 48, height: 48 }, async (stage) => {
      const { addFern, addGround, canopy, lookAt, luminance } = await load('/test/forest/scenes.ts');
      addGround(stage);
      addFern(stage);
      const glossy = { name: 'varnish', colour: 0, roughness: 0.15 };
      stage.add({
        geometry: { shape: 'cylinder', radius: 0.5, height: 4, segments: 48 },
        position: [6, 0, 0],
        material: glossy,
      });
      stage.add({
        name: 'sky',
        geometry: { shape: 'card', width: 9, height: 9 },
        position: [0, 6, -30],
        material: { kind: 'unlit', colour: [0.3, 0.5, 0.9] },
      });
      stage.setSky({ radiance: 1 });
      const measure = async () => {
        const rim = await lookAt(stage, [6.47, 2, 0], [0, 0, 0.9]);
        const fern = await lookAt(stage, [0, 0.5, 0], [0, 0.6, 2]);
        stage.setToneMapping(true);
        const mapped = (await stage.readDisplay()).mean().map((value) => value ** 2.2);
        stage.setToneMapping(false);
        return { rim, fern, mapped: luminance(mapped), background: await lookAt(stage, [0, 6, -30], [0, -4, 30]) };
      };
      const open = await measure();
      stage.setCamera({ eye: [0, 1.1, 2], target: [0, 0.5, 0] });
      await stage.draw();
      const forest = await stage.call('lightForest', { quality: 'low', canopy: canopy(5.17) });
      return { open, shaded: await measure(), sky: forest.field.sample([3, 0, 3]).sky };
    });
    const { open, shaded } = result;
    expect(result.sky).toBeLessThan(0.033);
    expect(shaded.fern / open.fern).toBeGreaterThan(0.2);
    expect(shaded.fern / open.fern).toBeLessThan(0.9);
    expect(shaded.mapped / open.mapped).toBeGreaterThan(0.2);
    expect(shaded.rim / open.rim).toBeLessThan(0.3);
    expect(shaded.background).toBe(open.background);
  });

  test('open ground is unchanged, and a grove shades the sun once, until it is felled', async () => {
    const result = await onStage({ target, width: 16, height: 16 }, async (stage) => {
      const { addGround, addGrove, lookAt } = await load('/test/forest/scenes.ts');
      addGround(stage, {}, 200);
      const far = addGrove(stage, { position: [40, 0, 0], cards: 30 });
      addGrove(stage, { cards: 30 });
      stage.setSun({ direction: [0, 1, 0.05], irradiance: 3, shadow: { radius: 15 } });
      const mean = async (x) => {
        stage.setCamera({ eye: [x, 4, 0], target: [x, 0, 0], fov: 1.6 });
        return (await stage.read()).mean()[0];
      };
      const measure = async () => ({
        open: await lookAt(stage, [-70, 0, 60]),
        mapped: await mean(0),
        beyond: await mean(40),
      });
      const stock = await measure();
      const forest = await stage.call('lightForest', { adaptation: false, quality: 'low' });
      const lit = await measure();
      const explained = [0, 40].map((x) => forest.explain(stage.toNative([x, 0, 0])).sun.shadedBy);
      forest.weather.set({ overcast: 1 });
      const overcast = await lookAt(stage, [-70, 0, 60]);
      forest.weather.set({ overcast: 0 });
      stage.remove(far);
      await mean(40);
      await forest.settled();
      return { stock, lit, explained, overcast, felled: await mean(40) };
    });
    const { stock, lit } = result;
    expect(lit.open / stock.open).toBeCloseTo(1, 2);
    expect(stock.beyond / stock.open).toBeCloseTo(1, 1);
    // Inside the map the field only adds scattered light.
    expect(stock.mapped / stock.open).toBeLessThan(0.5);
    expect(lit.mapped / stock.mapped).toBeGreaterThan(1);
    expect(lit.mapped / stock.mapped).toBeLessThan(1.2);
    // Beyond it, Beer-Lambert: 30 cards of 2.5 m, seven eighths solid and all but level, over 14 m square.
    expect(lit.beyond / stock.open).toBeCloseTo(Math.exp((-30 * 2.5 ** 2 * 0.875 * 0.96) / 14 ** 2), 0.8);
    expect(result.explained).toEqual(['shadow map', 'field']);
    expect(result.overcast / stock.open).toBeCloseTo(0.4, 1);
    expect(result.felled / stock.open).toBeGreaterThan(0.95);
  });
});
