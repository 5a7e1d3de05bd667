import { join } from 'node:path';
import fc from 'fast-check';
import { writeExr, writeHdr } from 'hdrify';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeImage, decodeLosslessly } from '../../src/assets/image/decode.ts';
import { readFloatImage } from '../../src/assets/image/float.ts';
import { readHeader } from '../../src/assets/image/header.ts';
import { fixSource } from '../../src/assets/jobs.ts';
import { barkColor, grey, leafOn, normalsOf, paint, png, relief, rulesOf, sourcesAt, workspace } from './fixtures.ts';
import { floats, floatTiff, greyExr, png16, tga, tiledExr } from './writers.ts';

const folderWith = workspace();
const ramp = (u, v) => [255 * u, 255 * v, 158];
const greyRamp = (u, v) => grey(100 * u + 150 * v);
const worst = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

const FILES = [
  ['a.tga', ramp, tga(paint(ramp))],
  ['runs.TGA', ramp, tga(paint(ramp), { runs: true })],
  ['grey.tga', greyRamp, tga(paint(greyRamp), { channels: 1 })],
  ['alpha.tga', leafOn([9, 9, 9]), tga(paint(leafOn([9, 9, 9])), { channels: 4 })],
  [
    'padded.tga',
    ramp,
    tga(
      paint((u, v) => [...ramp(u, v), 0]),
      { channels: 4, alphaBits: 0 },
    ),
  ],
  ['grey.tif', greyRamp, floatTiff(floats(greyRamp))],
  ['half.tif', greyRamp, floatTiff(floats(greyRamp), 1, { half: true })],
  ['tiled.tif', greyRamp, floatTiff(floats(greyRamp), 1, { tiled: true })],
  ['red.exr', greyRamp, greyExr(floats(greyRamp), 'R', 0)],
  ['cropped.exr', greyRamp, greyExr(floats(greyRamp), 'Y', 10)],
  ['overscan.exr', greyRamp, greyExr(floats(greyRamp), 'Z', -10)],
  ['rgb.tif', ramp, floatTiff(floats(ramp), 3)],
  ['deep.tif', ramp, await png16(ramp, 'tiff')],
  ['deep.png', ramp, await png16(ramp)],
  ['lines.exr', ramp, writeExr(floats(ramp))],
  ['plain.exr', ramp, Buffer.from(writeExr(floats(ramp), { compression: 'none' }))],
  ['tiles.exr', ramp, tiledExr(floats(ramp))],
  ['a.hdr', ramp, writeHdr(floats(ramp))],
  [
    'a.jpg',
    greyRamp,
    await sharp(await png(greyRamp))
      .jpeg({ quality: 100 })
      .toBuffer(),
  ],
  [
    'a.webp',
    ramp,
    await sharp(await png(ramp))
      .webp({ lossless: true })
      .toBuffer(),
  ],
];

test.each(FILES)('%s gives its texels, and is refused if it is cut off anywhere', async (name, texel, bytes) => {
  expect(worst(paint(texel).data, (await decodeImage({ name, bytes })).data)).toBeLessThanOrEqual(2);
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length - 1), async (length) => {
      await expect(decodeImage({ name, bytes: bytes.subarray(0, length) })).rejects.toThrow('damaged or truncated');
    }),
    { seed: 1, numRuns: 25, examples: [[Math.floor(0.47 * bytes.length)]] },
  );
});

test('a float image keeps its values when it is reduced, and its colour is encoded as sRGB', async () => {
  const bytes = floatTiff(floats(() => grey(0.62 * 255), 4096, 4));
  expect((await decodeImage({ name: '', bytes }, 1024)).data[0]).toBe(158);
  expect((await decodeImage({ name: '', bytes: bytes.subarray(), holds: 'color' }, 1024)).data[0]).toBe(206);
});

test.each(['none', 'zip', 'piz'])(
  'a tall OpenEXR with %s compression has every row in its place',
  async (compression) => {
    const bytes = writeExr(floats(ramp, 8, 1100), { compression });
    for (const step of [1, 2]) {
      const { data } = await readFloatImage({ name: '', bytes }, 1100 / step);
      expect(worst(floats(ramp, 8 / step, 1100 / step).data, data)).toBeLessThan(0.001);
    }
  },
);

test('a float height of any range is stretched, and other data on another scale is refused', async () => {
  const metres = floats((u) => grey(255 * (0.1 * u - 0.05)));
  for (const bytes of [
    floatTiff(metres),
    floatTiff(metres, 1, { half: true }),
    writeExr(metres, { sanitize: false }),
  ]) {
    const { data } = await decodeImage({ name: '', bytes, holds: 'height' });
    expect([data[0], data[4 * 63]]).toEqual([0, 255]);
  }
  const bytes = floatTiff(floats(() => grey(255 * 158)));
  await expect(decodeImage({ name: 'a.tif', bytes })).rejects.toThrow('holds values from 158 to 158');
});

/** A Radiance file of `texel`, with another header. */
function radiance(texel, [width, height], size, lines = '') {
  const plain = Buffer.from(writeHdr(floats(texel, width, height)));
  const body = plain.subarray(plain.indexOf('\n', plain.indexOf('-Y ')) + 1);
  return {
    name: 'a.hdr',
    bytes: Buffer.concat([Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n${lines}\n${size}\n`), body]),
  };
}

test.each([
  ['+Y 16 +X 32', (u, v) => ramp(u, 1 - v), [32, 16]],
  ['-Y 16 -X 32', (u, v) => ramp(1 - u, v), [32, 16]],
  ['+X 32 -Y 16', (u, v) => ramp(v, u), [16, 32]],
  ['-X 32 +Y 16', (u, v) => ramp(1 - v, 1 - u), [16, 32]],
])('a Radiance file in the order %s comes out upright', async (size, stored, sides) => {
  const { width, data } = await readFloatImage(radiance(stored, sides, size));
  expect([width, worst(floats(ramp, 32, 16).data, data)]).toEqual([32, expect.closeTo(0, 1.7)]);
});

test("Radiance's exposures are divided out", async () => {
  const lines = 'EXPOSURE=2.000000e+00\nEXPOSURE= 4\nCOLORCORR=1 1 0.5\n';
  const { data } = await readFloatImage(radiance(() => grey(255), [8, 8], '-Y 8 +X 8', lines));
  expect([...data.subarray(0, 4)]).toEqual([0.125, 0.125, 0.25, 1].map((value) => expect.closeTo(value, 2)));
});

const changed = (bytes, at, value) => Buffer.from(bytes).fill(value, at, at + 1);

test.each([
  ['a.psd', Buffer.from('8BPS'.padEnd(99))],
  ['a.svg', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')],
  ['15-bit.tga', changed(tga(paint(ramp)), 16, 15)],
  ['deep.exr', changed(writeExr(floats(ramp)), 5, 8)],
  ['xyz.hdr', Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd')],
])('%s is called unsupported, and not damaged', async (name, bytes) => {
  await expect(decodeImage({ name, bytes })).rejects.toThrow(/^The [^:]* is unsupported\. Save it/);
});

const directX = normalsOf(relief, -1);

test.each([
  ['png', await png16(directX), 'png', 16, 65_535],
  ['tif', await png16(directX, 'tiff'), 'tif', 16, 65_535],
  ['exr', writeExr(floats(directX)), 'exr', 16, 1],
  ['tif', floatTiff(floats(directX), 3), 'exr', 32, 1],
  ['tga', tga(paint(directX)), 'png', 8, 255],
])('fix keeps the depth of normals in .%s (%#)', async (extension, bytes, written, bitDepth, white) => {
  const name = `Bark_NormalDX.${extension}`;
  const [source] = await sourcesAt(folderWith({ 'Bark_Color.png': await png(barkColor), [name]: bytes }));
  const { files, changes } = await fixSource(source, 'out', {});
  const file = { name: `a.${written}`, bytes: files.get(join('out', `Bark_NormalGL.${written}`)) };
  expect([rulesOf(changes), (await readHeader(file)).bitDepth]).toEqual([['normal-directx'], bitDepth]);
  const flipped = (await decodeLosslessly({ name, bytes })).data.map((value, i) =>
    i % 4 === 1 ? white - value : value,
  );
  // Only a half float has to round 1 minus itself.
  expect(worst(flipped, (await decodeLosslessly(file)).data)).toBeLessThanOrEqual(extension === 'exr' ? 2 ** -11 : 0);
});

test('a 16-bit colour keeps every bit when opacity joins it', async () => {
  const color = await png16(barkColor);
  const [source] = await sourcesAt(
    folderWith({ 'Leaf_Color.png': color, 'Leaf_Opacity.png': await png((u) => grey(u < 0.5 ? 255 : 0)) }),
  );
  const bytes = (await fixSource(source, 'out', { off: ['alpha-fringe'] })).files.get(join('out', 'Leaf_Color.png'));
  const old = (await decodeLosslessly({ name: '', bytes: color })).data;
  expect((await decodeLosslessly({ name: '', bytes })).data).toEqual(
    old.map((value, i) => (i % 4 === 3 && (i >> 2) % 64 > 31 ? 0 : value)),
  );
});
