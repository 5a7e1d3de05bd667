import { describe, expect, test } from 'vitest';
import { patchAt, patchDirection, SKY_PATCHES } from '../../src/core/sky-patches.ts';
import { PatchSums } from '../../src/scene/sky/cells.ts';
import { SkyLight } from '../../src/scene/sky/reader.ts';
import { onStage, TARGETS } from '../support/index.ts';

test('each patch holds its own directions', () => {
  for (let patch = 0; patch < SKY_PATCHES; patch++)
    for (const within of [0.01, 0.5, 0.99]) expect(patchAt(...patchDirection(patch, within, within))).toBe(patch);
});

test('a light probe gives the radiance that three finds in it', async () => {
  const { SphericalHarmonics3, Vector3 } = await import('three');
  const light = new SkyLight();
  light.harmonics.set(Array.from({ length: 27 }, (_, i) => (i < 3 ? 4 : Math.sin(i * i) / 3)));
  const radiance = new Float32Array(3 * SKY_PATCHES);
  new PatchSums().add(light, radiance);
  const harmonics = new SphericalHarmonics3().fromArray(light.harmonics);
  for (let patch = 0; patch < SKY_PATCHES; patch++) {
    const { y } = harmonics.getAt(new Vector3(...patchDirection(patch)), new Vector3());
    expect(radiance[3 * patch + 1]).toBeCloseTo(y, 1);
  }
});

describe.each([...TARGETS.map((target) => ({ target })), { target: 'babylon-webgl2', rightHanded: true }])(
  '$target $rightHanded',
  (options) => {
    test('the patches predict a stock white surface that faces six ways', async () => {
      const result = await onStage({ ...options, width: 8, height: 8 }, async (stage) =>
        (await load('/test/scene/skies.ts')).trySkies(stage),
      );
      for (const [name, { drawn, predicted }] of Object.entries(result.skies)) {
        const brightest = Math.max(...drawn);
        const worst = Math.max(...drawn.map((value, i) => Math.abs(predicted[i] - value)));
        expect(brightest, name).toBeGreaterThan(0.1);
        expect(worst / brightest, name).toBeLessThan(0.025);
      }
      expect(result.reads).toEqual({ first: 1, afterTurning: 1 });
      expect(result.versions.afterStillFrames).toBe(result.versions.before);
      // Nearly all of a small spot's light is found, in the patch where it lies.
      expect(result.spot.found / result.spot.given).toBeCloseTo(1, 1);
      expect(result.spot.patch).toBe(result.spot.expectedPatch);
    });
  },
);
