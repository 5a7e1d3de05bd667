import { expect, test } from 'vitest';
import { boxesSince, writeBoxes } from '../../src/core/texture.ts';
import { onStage, TARGETS } from '../support/index.ts';

const BOX_BYTES = 3 * 2 * 4 * 8;

test.each(TARGETS)('only the boxes that changed are uploaded, and every texel is right: %s', async (target) => {
  const { errors, bytes, texel } = await onStage({ target, width: 64, height: 8 }, async (stage) => {
    const { blank, boxAt, bytesSentBy, show } = await load('/test/engines/boxes.ts');
    const [core, { fromHalf }] = [await load('/src/core/texture.ts'), await load('/src/core/half.ts')];
    const texels = blank();
    const seen = { errors: {}, bytes: {} };
    const look = async (name, ...readers) => {
      const reds = [];
      seen.bytes[name] = await bytesSentBy(async () => {
        for (const reader of readers) reds.push(await reader());
      });
      const wrong = reds.flatMap((all) => all.map((red, i) => Math.abs(red - fromHalf(texels.data[4 * i]))));
      seen.errors[name] = Math.max(...wrong);
    };
    const read = await show(stage, texels);
    core.writeBoxes(texels, [boxAt(5, 6, 4, 1)]);
    await look('first', read);
    core.writeBoxes(texels, [boxAt(0, 0, 0, 50), boxAt(1, 1, 1, 100)]);
    core.writeBoxes(texels, [boxAt(0, 0, 0, 200)]);
    await look('several', read);

    if (stage.target === 'babylon-webgpu') {
      stage.renderer.snapshotRenderingMode = 1;
      stage.renderer.snapshotRendering = true;
      for (let frame = 0; frame < 3; frame++) await read();
      core.writeBoxes(texels, [boxAt(2, 5, 3, 300)]);
      await look('replayed', read);
    }
    if (stage.target.includes('-webgl')) {
      await (await load('/test/games/scene.ts')).loseContext(stage);
      await stage.draw();
      core.writeBoxes(texels, [boxAt(4, 2, 0, 400)]);
      await look('restored', read);
      core.writeBoxes(texels, [boxAt(2, 5, 3, 300)]);
      await look('afterLoss', read);
    }
    if (stage.target === 'three-webgpu') {
      const other = await (await load('/demo/stage/index.ts')).createStage('three-webgl', { width: 64, height: 8 });
      const readOther = await show(other, texels);
      await readOther();
      core.writeBoxes(texels, [boxAt(2, 5, 3, 300)]);
      await look('twoRenderers', read, readOther);
      other.dispose();
    }
    return { ...seen, texel: fromHalf(texels.data.at(-4)) };
  });
  expect(texel).toBe(93 / 512);
  for (const [name, error] of Object.entries(errors)) expect(error, name).toBeLessThan(1 / 1024);
  const { first, restored: _, ...partial } = bytes;
  expect(first).toBe(8 ** 3 * 8);
  for (const [name, sent] of Object.entries(partial))
    expect(sent, name).toBe(BOX_BYTES * (/several|twoRenderers/.test(name) ? 2 : 1));
});

test('an upload that is far behind, or older than a change to the whole, takes the whole texture', () => {
  const texture = { width: 64, height: 64, depth: 1, data: new Uint16Array(4 * 4096), version: 0 };
  const write = (i) =>
    writeBoxes(texture, [{ x: i & 63, y: i >> 6, z: 0, width: 1, height: 1, depth: 1, data: new Uint16Array(4) }]);
  for (let i = 0; i < 2000; i++) write(i);
  expect(boxesSince(texture, 0)).toBeUndefined();
  expect(boxesSince(texture, 1990)).toHaveLength(10);
  texture.version++;
  expect(boxesSince(texture, 1999)).toBeUndefined();
  write(0);
  expect(boxesSince(texture, 2000)).toBeUndefined();
  expect(boxesSince(texture, 2001)).toHaveLength(1);
});
