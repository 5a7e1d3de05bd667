import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cross, dot, length, normalize, vec3, type Vec3 } from '../../src/shading/gpu.ts';
import { faceOfCut } from '../../src/shading/wood/surface.ts';
import { MEAN_FIBRE } from '../../src/shading/wood/tissue.ts';
import { cutWood, STEEPEST_WOOD_SLOPE, tissueRoughness } from '../../src/shading/wood/wood.ts';
import { mipSampler } from '../../src/assets/wood/sampler.ts';
import { woodField } from '../../src/features/wood/field.ts';
import { WOOD_FINISHES } from '../../src/features/wood/finishes.ts';
import { woodRecipe, type WoodOptions } from '../../src/features/wood/options.ts';
import { WOOD_SPECIES } from '../../src/features/wood/species.ts';
import { timberOf } from '../../src/features/wood/timber.ts';

const field = mipSampler(woodField());
const [X, Y, Z] = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)];
/** A log half a metre in radius, of middling tone. */
const LOG = 576 * 64 + 32;
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const spread = (values: number[]) => Math.sqrt(mean(values.map((v) => v * v)) - mean(values) ** 2);

function faceAt(timber: ReturnType<typeof timberOf>, position: Vec3, stepX: Vec3, stepY: Vec3, edge = 1) {
  const place = { position, stepX, stepY, log: LOG, edge };
  return faceOfCut(cutWood(place, timber, field), place, stepX, stepY, normalize(cross(stepX, stepY)));
}

/** A picture of a face that starts 12 cm from the pith. */
function picture(options: WoodOptions, right: Vec3, down: Vec3, pixel: number, { side = 96, edge = 1 } = {}) {
  const timber = timberOf(woodRecipe(options));
  const [stepX, stepY] = [right.mul(pixel), down.mul(pixel)];
  return Array.from({ length: side * side }, (_, i) =>
    faceAt(
      timber,
      vec3(0.12, 0.01, 0.4)
        .add(stepX.mul(i % side))
        .add(stepY.mul(Math.floor(i / side))),
      stepX,
      stepY,
      edge,
    ),
  );
}
const greens = (faces: ReturnType<typeof picture>) => faces.map(({ albedo }) => albedo.y);
const roughnesses = (faces: ReturnType<typeof picture>) => faces.map(({ roughness }) => roughness);

test('the field is one shared 1024² RGBA8 texture of data, not colour', () => {
  expect(woodField()).toBe(woodField());
  expect(woodField()).toMatchObject({ format: 'rgba8', width: 1024, height: 1024, mipmaps: true });
  const means = field.sample(X.xy, 10);
  expect(means.w).toBeCloseTo(0.5, 2);
  expect(means.y + 0.4 * means.x).toBeCloseTo(MEAN_FIBRE, 2);
});

test('roughness moves with the grain', () => {
  expect([tissueRoughness(1, 0, 0, 0), tissueRoughness(0, 1, 0, 0), tissueRoughness(0, 0, 1, 0)]).toEqual([
    0.19, 0.13, -0.075,
  ]);
  const faces = picture({ species: 'oak' }, X, Z, 1e-4).toSorted((a, b) => a.albedo.y - b.albedo.y);
  const [pores, plain] = [faces.slice(0, 200), faces.slice(-2000)];
  expect(mean(roughnesses(pores)) - mean(roughnesses(plain))).toBeGreaterThan(0.1);
});

test('end grain is darker and 0.14 rougher', () => {
  const [end, side] = [picture({}, X, Y, 5e-4), picture({}, X, Z, 5e-4)];
  expect(mean(greens(end))).toBeLessThan(0.85 * mean(greens(side)));
  expect(mean(roughnesses(end)) - mean(roughnesses(side))).toBeCloseTo(0.14, 1);
});

test('pores are round on the end and long on the side', () => {
  const change = (values: number[], by: number) => mean(values.slice(by).map((v, i) => Math.abs(v - values[i])));
  const [end, side] = [greens(picture({}, X, Y, 6e-5)), greens(picture({}, X, Z, 6e-5))];
  expect(change(end, 1) / change(end, 96)).toBeGreaterThan(0.6);
  expect(change(end, 1) / change(end, 96)).toBeLessThan(1.6);
  expect(change(side, 1) / change(side, 96)).toBeGreaterThan(4);
});

test('rays are broad flakes on a quartered face, and thin on a flat-sawn one', () => {
  const widestRay = (right: Vec3) => {
    const [rayed, plain] = [1, 0].map((rayContrast) =>
      roughnesses(
        picture({ species: { ...WOOD_SPECIES.oak, rayContrast, pores: 'none' } }, right, Z, 2e-4, { side: 128 }),
      ),
    );
    let [run, widest] = [0, 0];
    for (const [i, value] of rayed.entries()) widest = Math.max(widest, (run = plain[i] - value > 0.04 ? run + 1 : 0));
    return widest;
  };
  expect(widestRay(X)).toBeGreaterThan(3 * widestRay(Y));
  expect(widestRay(Y)).toBeGreaterThan(0);
});

test('at 5 cm on a 4K screen the relief is sharp, and has no lattice of texels', () => {
  const { poreTexel } = timberOf(woodRecipe({ finish: 'raw' }));
  const line = (timber: ReturnType<typeof timberOf>, row: number) =>
    Array.from({ length: 1024 }, (_, i) => {
      const [stepX, stepY] = [X.mul(poreTexel / 4), Z.mul(poreTexel / 4)];
      return faceAt(timber, vec3(0.12, 0.01, 0.003 * row).add(stepX.mul(i)), stepX, stepY).normal.x;
    });
  const timber = timberOf(woodRecipe({ finish: 'raw', sawMarks: 0 }));
  const lines = Array.from({ length: 8 }, (_, row) => line(timber, row));
  // Slopes taken straight from bilinear texels would be flat for three steps, and jump at the fourth.
  const steps = lines.flatMap((values) => values.slice(1).map((v, i) => Math.abs(v - values[i])));
  expect(steps.filter((step) => step < 0.1 * mean(steps)).length / steps.length).toBeLessThan(0.3);
  expect(spread(lines.flat())).toBeGreaterThan(0.05);
});

test('wear bares the edges, and saw marks ridge the face', () => {
  const stained = (wear: number, edge: number) =>
    mean(greens(picture({ finish: 'stain', wear }, X, Z, 1e-3, { edge })));
  expect(stained(1, 0)).toBeGreaterThan(1.2 * stained(1, 0.02));
  expect(stained(0, 0)).toBe(stained(1, 0.02));
  const ridges = (sawMarks: number) => spread(picture({ sawMarks }, X, Z, 3e-4).map(({ normal }) => normal.z));
  expect(ridges(1)).toBeGreaterThan(0.04 + ridges(0));
});

test('every species looks different, and so does every finish', () => {
  const look = (options: WoodOptions) => {
    const faces = picture(options, X, Z, 1e-3, { side: 32 });
    return [
      ...(['x', 'y', 'z'] as const).map((c) => mean(faces.map(({ albedo }) => albedo[c]))),
      mean(roughnesses(faces)),
      spread(greens(faces)),
    ];
  };
  for (const [key, table] of [
    ['species', WOOD_SPECIES],
    ['finish', WOOD_FINISHES],
  ] as const) {
    const looks = Object.keys(table).map((name) => look({ [key]: name }));
    for (const [i, a] of looks.entries())
      for (const b of looks.slice(0, i)) expect(Math.hypot(...a.map((v, c) => v - b[c]))).toBeGreaterThan(0.01);
  }
});

test('any patch of any wood is a real surface, whose normal never turns inside out', () => {
  const vector = (size: number) =>
    fc
      .tuple(...[0, 1, 2].map(() => fc.integer({ min: -1000, max: 1000 })))
      .map(([x, y, z]) => vec3(x, y, z).mul(size / 1000));
  const names = (table: object) => fc.constantFrom(...(Object.keys(table) as never[]));
  const pixels = fc.constantFrom(1e-5, 1e-4, 1e-3, 0.1, 10);
  fc.assert(
    fc.property(
      names(WOOD_SPECIES),
      names(WOOD_FINISHES),
      fc.oneof(vector(0.3), vector(40), vector(0)),
      vector(1),
      vector(1),
      pixels,
      (species, finish, at, a, b, pixel) => {
        fc.pre(length(cross(a, b)) > 0.01);
        const face = faceAt(timberOf(woodRecipe({ species, finish })), at, a.mul(pixel), b.mul(pixel), 0.001);
        expect(dot(face.normal, normalize(cross(a, b)))).toBeGreaterThanOrEqual(
          Math.cos(Math.atan(STEEPEST_WOOD_SLOPE)),
        );
        for (const value of [face.albedo.x, face.albedo.z, face.roughness]) expect(value > 0 && value <= 1).toBe(true);
        expect(length(face.fibre)).toBeCloseTo(1);
      },
    ),
    { seed: 6, numRuns: 1500 },
  );
});

test('names are read as people write them, and bad options are named', () => {
  expect(woodRecipe({ species: 'Douglas Fir' as never }).species).toBe(WOOD_SPECIES['douglas-fir']);
  const bad: [object, RegExp][] = [
    [{ species: 'teak' }, /species is "teak", but must be one of oak, ash/],
    [{ finish: 'constructor' }, /finish is "constructor"/],
    [{ cut: 'sliced' }, /cut is "sliced"/],
    [{ seed: NaN }, /seed is NaN/],
    [{ axis: [0, 0, 0] }, /axis/],
    [{ wear: 2 }, /wear is 2, but must be a number from 0 to 1/],
    [{ log: { centre: [0, 0, 0], radius: 1 } }, /with an axis/],
    [{ species: { ...WOOD_SPECIES.oak, ringWidth: 3 } }, /ringWidth is 3, but must be in metres/],
    [{ species: { ...WOOD_SPECIES.oak, latewood: 'brown' } }, /latewood is "brown"/],
  ];
  for (const [options, message] of bad) expect(() => woodRecipe(options)).toThrow(message);
});
