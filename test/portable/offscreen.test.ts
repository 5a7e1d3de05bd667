import { expect, test } from 'vitest';
import { openPage } from '../support/index.ts';

test('bark and moss make their textures where an OffscreenCanvas has no WebGL2, as in WebKitGTK', async () => {
  // A page of its own, since a used one may hold a context already.
  const { page, faults } = await openPage('/blank');
  const distinctBytes = await page.evaluate(`(async () => {
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (kind, options) {
      return kind === '2d' ? getContext.call(this, kind, options) : null;
    };
    const { barkMaterial } = await import('oldgrowth/three');
    const { effectsOn } = await import('/src/patch/attach.ts');
    const { mossTile } = await import('/src/features/moss/tile.ts');
    const [bark] = effectsOn(await barkMaterial({ species: 'pine', quality: 'low' }));
    const moss = mossTile('cushion', 0, 32);
    await moss.drawn;
    return [bark.inputs.barkColor, moss].map(({ data }) => new Set(data).size);
  })()`);
  await page.close();
  expect(faults).toEqual([]);
  expect(Math.min(...distinctBytes)).toBeGreaterThan(100);
});
