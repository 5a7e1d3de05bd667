import fc from 'fast-check';
import { writeHdr } from 'hdrify';
import { EXRExporter } from 'three/addons/exporters/EXRExporter.js';
import { DataTexture, FloatType, RGBAFormat } from 'three';
import { expect, test } from 'vitest';
import { readFloatImage } from '../../src/assets/image/float.ts';
import { extractSun } from '../../src/assets/sky/sun.ts';
import { sunLines } from '../../src/assets/sky/sun-lines.ts';
import { onStage } from '../support/index.ts';

const [WIDTH, HEIGHT] = [256, 128];
const solidAngle = (row) =>
  ((2 * Math.PI) / WIDTH) * (Math.cos((Math.PI * row) / HEIGHT) - Math.cos((Math.PI * (row + 1)) / HEIGHT));

/** A blue sky over dark ground, with a sun that gives 3, 2.4 and 1.5 in one texel. */
function skyWith(column, row, strength = 1) {
  const data = new Float32Array(WIDTH * HEIGHT * 4);
  for (let i = 0; i < WIDTH * HEIGHT; i++)
    data.set(i < (WIDTH * HEIGHT) / 2 ? [0.2, 0.3, 0.5, 1] : [0.05, 0.05, 0.05, 1], 4 * i);
  [3, 2.4, 1.5].forEach((value, c) => (data[4 * (row * WIDTH + column) + c] += (strength * value) / solidAngle(row)));
  return { width: WIDTH, height: HEIGHT, data };
}

const redPower = ({ data }) =>
  data.reduce((sum, value, i) => sum + (i % 4 ? 0 : value * solidAngle(Math.floor(i / 4 / WIDTH))), 0);

test('the sun is found anywhere, even on the seam, and sun plus sky is the original', () => {
  fc.assert(
    fc.property(fc.nat(WIDTH - 1), fc.integer({ min: 1, max: 62 }), (column, row) => {
      const image = skyWith(column, row);
      const before = redPower(image);
      const { sun } = extractSun(image);
      // three's equirectUv.
      const [x, y, z] = sun.direction;
      expect((Math.atan2(z, x) / (2 * Math.PI) + 0.5) * WIDTH).toBeCloseTo(column + 0.5, 2);
      expect((0.5 - Math.asin(y) / Math.PI) * HEIGHT).toBeCloseTo(row + 0.5, 2);
      expect([sun.irradiance, ...sun.color]).toEqual([3, 1, 0.8, 0.5].map((value) => expect.closeTo(value, 2)));
      expect(redPower(image) + sun.irradiance * sun.color[0]).toBeCloseTo(before, 3);
      expect(extractSun(image).sun).toBeNull();
    }),
    { seed: 2, numRuns: 8, examples: [[0, 30]] },
  );
});

test('a glint is not a sun, and the sky is left alone', () => {
  const image = skyWith(100, 30, 0.01);
  expect(extractSun(image)).toMatchObject({ sun: null, brightest: { column: 100, row: 30 } });
  expect(image.data).toEqual(skyWith(100, 30, 0.01).data);
});

test('an OpenEXR from another writer is the same way up as a Radiance file', async () => {
  const image = skyWith(200, 20);
  // A three texture has its bottom row first.
  const flipped = image.data.map(
    (_, i) => image.data[(HEIGHT - 1 - Math.floor(i / 4 / WIDTH)) * WIDTH * 4 + (i % (WIDTH * 4))],
  );
  const exr = await new EXRExporter().parse(new DataTexture(flipped, WIDTH, HEIGHT, RGBAFormat, FloatType));
  for (const bytes of [exr, writeHdr({ ...image, linearColorSpace: 'linear-rec709' })]) {
    const { brightest, sun } = extractSun(await readFloatImage({ name: 'sky', bytes }));
    expect([brightest.column, brightest.row, sun.irradiance]).toEqual([200, 20, expect.closeTo(3, 1)]);
  }
});

test('an image that is no panorama is refused', () => {
  expect(() => extractSun({ width: 4, height: 4, data: new Float32Array(64) })).toThrow('equirectangular');
});

test('a Radiance header may repeat itself and have Windows line ends', async () => {
  const plain = Buffer.from(writeHdr({ ...skyWith(200, 20), linearColorSpace: 'linear-rec709' }));
  const end = plain.indexOf(`+X ${WIDTH}\n`) + `+X ${WIDTH}\n`.length;
  const header = `#?RGBE\n${plain.subarray(0, end)}`.replaceAll('\n', '\r\n');
  const { data } = await readFloatImage({
    name: 'sky',
    bytes: Buffer.concat([Buffer.from(header), plain.subarray(end)]),
  });
  expect(
    Buffer.from(data.buffer).equals(Buffer.from((await readFloatImage({ name: 'sky', bytes: plain })).data.buffer)),
  ).toBe(true);
});

test.each([
  ['three-webgl', 'three.js', false],
  ['babylon-webgl2', 'Babylon.js', false],
  ['babylon-webgl2', 'Babylon.js', true],
])(
  "the printed lines put the light on the panorama's sun: %s, %s, right-handed %s",
  async (target, engine, rightHanded) => {
    const image = skyWith(170, 40);
    const lines = sunLines(extractSun(image).sun)[engine];
    for (let row = 34; row < 46; row++) image.data.fill(50, 4 * (row * WIDTH + 164), 4 * (row * WIDTH + 176));
    const bytes = writeHdr({ ...image, linearColorSpace: 'linear-rec709' });
    const { card, sky } = await onStage(
      { target, width: 8, height: 8, rightHanded },
      async (stage, { lines, bytes, isThree }) => {
        const { scene } = stage;
        const names = await load(isThree ? 'three' : '@babylonjs/core');
        const run = new Function('scene', '{ DirectionalLight, Color, Color3, Vector3 }', `${lines}; return sun;`);
        const sun = run(scene, names);
        const native = isThree ? sun.position.clone().normalize().toArray() : sun.direction.scale(-1).asArray();
        // The stage's axes differ from the engine's by a mirror at most.
        const toSun = [native[0] * stage.toNative([1, 0, 0])[0], native[1], native[2]];
        const ball = stage.add({
          geometry: { shape: 'sphere', radius: 1 },
          material: { colour: [1, 1, 1], roughness: 1 },
        });
        stage.setCamera({ eye: toSun.map((value) => 9 * value), target: [0, 0, 0], fov: 0.02 });
        const card = (await stage.read()).mean();
        stage.remove(ball);

        const url = URL.createObjectURL(new Blob([bytes]));
        if (isThree) {
          scene.background = await new (await load('three/addons/loaders/HDRLoader.js')).HDRLoader().loadAsync(url);
          scene.background.mapping = names.EquirectangularReflectionMapping;
        } else {
          const texture = await new Promise((resolve) => {
            const cube = new names.HDRCubeTexture(url, scene, 64, false, false, false, false, () => resolve(cube));
          });
          scene.createDefaultSkybox(texture, true, 50, 0, false);
        }
        stage.setCamera({ eye: [0, 0, 0], target: toSun, fov: 0.02 });
        return { card, sky: (await stage.read()).mean()[0] };
      },
      { lines, bytes, isThree: engine === 'three.js' },
    );
    expect(sky).toBeGreaterThan(10);
    expect(card.slice(0, 3)).toEqual([3, 2.4, 1.5].map((value) => expect.closeTo(value / Math.PI, 1)));
  },
);
