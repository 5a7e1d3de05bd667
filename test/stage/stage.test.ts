import { describe, expect, test } from 'vitest';
import { inPage, onStage, TARGETS } from '../support/index.ts';

const STAGES = [...TARGETS.map((target) => ({ target })), { target: 'babylon-webgl2', rightHanded: true }];

describe.each(STAGES)('%j', (choice) => {
  test('units, axes and shadows are the same on every target', async () => {
    const seen = await onStage({ ...choice, width: 40, height: 40 }, async (stage) => {
      const material = { colour: 0.5, specular: 0 };
      stage.add({ geometry: { shape: 'ground', size: 8 }, material });
      stage.add({ geometry: { shape: 'box', size: [1, 1, 1] }, material, instances: [{ position: [2, 2, -2] }] });
      stage.setCamera({ eye: [0, 100, 0], target: [0, 0, 0], fov: 0.1 });
      stage.setSky({ kind: 'hemispheric', radiance: [0.2, 0.4, 0.6] });
      stage.setSun({ direction: [0, 1, -1], irradiance: Math.PI * Math.SQRT2, shadow: { size: 256, radius: 8 } });
      const sunny = await stage.read();
      stage.setSun(null);
      stage.setSky({ radiance: ([x]) => [1, 1 + x, 1] });
      stage.setCamera({ eye: [100, 2, -2], target: [2, 2, -2], fov: 0.1 });
      const facingX = (await stage.read()).at();
      const display = (await stage.readDisplay()).at();
      return {
        lit: sunny.at(12, 20),
        shade: sunny.at(28, 20),
        box: sunny.at(28, 12),
        outside: sunny.at(0, 0),
        facingX,
        display,
      };
    });
    const near = (values) => values.map((value) => expect.closeTo(value, 1.3));
    expect(seen).toEqual({
      lit: near([0.6, 0.7, 0.8, 1]),
      box: near([0.6, 0.7, 0.8, 1]),
      shade: near([0.1, 0.2, 0.3, 1]),
      outside: [0, 0, 0, 0],
      facingX: near([0.5, 0.5 * (1 + 2 / 3), 0.5, 1]),
      display: near([0.735, 0.923, 0.735, 1]),
    });
  });
});

test('a console error fails the run', async () => {
  await expect(inPage(() => console.error('wrong'))).rejects.toThrow('wrong');
});

test('a WebGPU validation error fails the run', async () => {
  const run = onStage(
    'three-webgpu',
    (stage) => void stage.renderer.backend.device.createBuffer({ size: 4, usage: 0 }),
  );
  await expect(run).rejects.toThrow(/usage/i);
});

test('a page loads modules by name and by path, and returns typed arrays', async () => {
  const seen = await inPage(async () => {
    const [{ Vector3 }, { normalise }] = [await load('three'), await load('/demo/stage/maths.ts')];
    return Float32Array.from(normalise(new Vector3(0, 2, 0).toArray()));
  });
  expect(seen).toEqual(Float32Array.of(0, 1, 0));
});
