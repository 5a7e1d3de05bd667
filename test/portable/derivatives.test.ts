import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

const FAR = 10_000;

test.each([...TARGETS.map((target) => [target, false]), ['babylon-webgl2', true]])(
  'pixels of half a millimetre keep their size and their plane 10 km out: %s, floating origin %s',
  async (target, floatingOrigin) => {
    const [near, far] = await onStage(
      { target, floatingOrigin, width: 32, height: 32 },
      async (stage, distance) => {
        const { showPixelSize } = await load('/test/portable/probes.ts');
        const floor = stage.add({ geometry: { shape: 'ground', size: 2 }, material: { colour: 1 } });
        stage.setSky({ kind: 'hemispheric', radiance: 1 });
        await showPixelSize(stage, floor.material);
        const sizes = [];
        for (const at of [0, distance]) {
          floor.position.set(...stage.toNative([at, 0, at]));
          stage.setCamera({ eye: [at, 1, at], target: [at, 0, at], fov: 32 * 0.0005 });
          const { data } = await stage.read();
          sizes.push(data.filter((_, i) => i % 4 < 2));
        }
        return sizes;
      },
      FAR,
    );
    for (const sizes of [near, far]) {
      expect(Math.min(...sizes) / 0.0005).toBeGreaterThan(0.95);
      expect(Math.max(...sizes) / 0.0005).toBeLessThan(1.05);
    }
  },
);

test.each(['babylon-webgl2', 'three-webgl', 'three-webgpu-gl'])(
  'a cut-out is discarded only after our last derivative, and an opaque program has no discard: %s',
  async (target) => {
    const { stock, covered, programs } = await onStage({ target, width: 32, height: 32 }, async (stage) => {
      const { stripes } = await load('/test/sun/floor.ts');
      const { fragmentShadersOf } = await load('/test/portable/probes.ts');
      const card = { shape: 'card', width: 1, height: 2 };
      const material = { map: stripes(16, 8), alphaCutoff: 0.5 };
      const cards = [stage.add({ geometry: card, position: [-0.5, 0, 0], material })];
      cards.push(stage.add({ geometry: card, position: [0.5, 0, 0], material: { colour: 0.2 } }));
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setCamera({ eye: [0, 0, 1], target: [0, 0, 0], fov: Math.PI / 2 });
      const coverage = async () => (await stage.read()).mean()[3];
      const seen = { stock: await coverage() };
      const shaders = await fragmentShadersOf(async () => {
        await stage.call('growMoss', { quality: 'low', on: cards, mapping: 'uv', age: 1 });
        seen.covered = await coverage();
      });
      return { ...seen, programs: shaders.filter((text) => text.includes('ogSurface')) };
    });
    expect(stock).toBeCloseTo(0.75, 1);
    expect(covered).toBe(stock);
    expect(programs).toHaveLength(2);
    const holding = programs.filter((text) => text.includes('#define discard'));
    expect(holding).toHaveLength(1);
    const main = holding[0].slice(holding[0].lastIndexOf('void main'));
    expect(main.indexOf('ogHolding=false')).toBeGreaterThan(main.indexOf('og_mossOnUvs('));
    expect(main.indexOf('og_mossOnUvs(')).toBeGreaterThan(0);
  },
);
