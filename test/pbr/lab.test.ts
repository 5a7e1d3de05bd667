import { writeHdr } from 'hdrify';
import { expect, test } from 'vitest';
import { openPage } from '../support/index.ts';

test('the material lab has a white furnace, and takes a dropped sky', async () => {
  const { page, faults } = await openPage('/demo/?page=material-lab&engine=three-webgl&shot', {
    width: 148,
    height: 100,
  });
  const pixels = (view, settings = {}) =>
    page.evaluate(
      async ([name, values]) => {
        await (await viewer).showStill(name, values);
        const pen = new OffscreenCanvas(148, 100).getContext('2d');
        pen.drawImage(document.querySelector('#view + canvas'), 0, 0);
        return [...pen.getImageData(0, 0, 148, 100).data];
      },
      [view, settings],
    );
  const channel = (data, index) => data.filter((_, i) => i % 4 === index);
  const spread = (data) => Math.max(...channel(data, 1)) - Math.min(...channel(data, 1));

  expect(spread(await pixels('furnace'))).toBeLessThanOrEqual(1);
  expect(spread(await pixels('furnace', { compensate: false }))).toBeGreaterThan(60);

  const data = Float32Array.from({ length: 4 * 16 * 8 }, (_, i) => [0, 0, 1, 1][i % 4]);
  const buffer = Buffer.from(writeHdr({ width: 16, height: 8, data, linearColorSpace: 'linear-rec709' }));
  await page.setInputFiles('input[type=file]', { name: 'Blue Sky.HDR', mimeType: 'image/vnd.radiance', buffer });
  const blue = await pixels('sky');
  expect(Math.max(...channel(blue, 0))).toBeLessThan(Math.min(...channel(blue, 2)) / 2);
  await page.close();
  expect(faults).toEqual([]);
});
