import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FrameBudget } from '../../src/features/stand/budget.ts';
import { groundShape } from '../../src/features/stand/ground.ts';
import { checkOptions } from '../../src/features/stand/options.ts';
import { KIND, STRIDE, X, Z } from '../../src/features/stand/plants.ts';
import { mapDensity, meshHeights } from '../../src/features/stand/terrain.ts';
import { Woods } from '../../src/features/stand/woods.ts';
import { unmoved } from '../../src/features/stand/shape.ts';
import { habit } from './plants.ts';

function plantsAt(layer, column, row) {
  layer.follow((column + 0.5) * layer.cellMetres, (row + 0.5) * layer.cellMetres, 0, 0);
  return layer.held(column, row).plants;
}

const woodsOf = (own = {}) =>
  new Woods({
    trees: [habit()],
    cover: [],
    heightAt: (x, z) => x / 50 - z / 20,
    hasFloor: true,
    seed: 1,
    viewMetres: 100,
    coverMetres: 25,
    ...own,
  });

function finish(job) {
  for (let step = job.next(); ; step = job.next()) if (step.done) return step.value;
}

describe('scattering', () => {
  test('gives the density that was asked for, and keeps trunks apart', () => {
    const woods = woodsOf({ trees: [habit({ perHectare: 300 }), habit({ perHectare: 100 })] });
    const trees = woods.treesNear(0, 0, 200);
    const hectares = (Math.PI * 200 ** 2) / 10_000;
    expect(trees.length / hectares / 400).toBeCloseTo(1, 1);
    expect(trees.filter(({ kind }) => kind === 1).length / trees.length).toBeCloseTo(0.25, 1);
    for (const { x, z } of trees.slice(0, 300)) expect(woods.treesNear(x, z, 0.8)).toHaveLength(1);
  });

  test('a place has the same trees however it is reached, 10 km out too', () => {
    const place = fc.integer({ min: -10_000, max: 10_000 });
    const same = fc.property(fc.nat(), place, place, (seed, x, z) => {
      const [walked, asked] = [woodsOf({ seed, viewMetres: 30 }), woodsOf({ seed })];
      for (const step of [90, 40, 0]) walked.openWindow().trees.follow(x + step, z, Infinity, 0);
      expect(walked.treesNear(x, z, 20)).toEqual(asked.treesNear(x, z, 20));
      expect(woodsOf({ seed: seed + 1 }).treesNear(x, z, 20)).not.toEqual(asked.treesNear(x, z, 20));
    });
    fc.assert(same, { seed: 3, numRuns: 15 });
  });

  test('uses no function that engines round differently', () => {
    const inexact = ['sin', 'cos', 'tan', 'exp', 'log', 'pow', 'hypot', 'atan2', 'cbrt'];
    const grow = ({ trees, cover }) => {
      return createHash('sha1')
        .update(plantsAt(trees, 3, -9))
        .update(plantsAt(cover, 5, 2))
        .digest('hex');
    };
    const [first, second] = [0, 1].map(() =>
      woodsOf({ cover: [habit({ perHectare: 4000, followSlope: 1, light: [0, 0.4] })] }).openWindow(),
    );
    const expected = grow(first);
    const own = inexact.map((name) => Math[name]);
    try {
      for (const name of inexact) Math[name] = () => NaN;
      expect(grow(second)).toBe(expected);
    } finally {
      inexact.forEach((name, i) => (Math[name] = own[i]));
    }
  });

  test('follows a density map, and leaves bare what has no ground', () => {
    const density = mapDensity({
      values: Uint8Array.of(0, 0, 255, 255),
      columns: 4,
      min: [-100, -100],
      max: [100, 100],
    });
    const trees = woodsOf({ trees: [habit({ density })], heightAt: (_, z) => (z > 0 ? 0 : NaN) }).treesNear(0, 0, 300);
    expect(trees.length).toBeGreaterThan(300);
    expect(trees.filter(({ x, z }) => x < -25 || x > 100 || z <= 0 || z > 100)).toEqual([]);
  });

  test('puts shade plants under trees and sun plants in the clearing', () => {
    const small = { extent: { bottom: 0, top: 1, radius: 0.5, size: 1 }, perHectare: 4000 };
    const woods = woodsOf({
      trees: [habit({ density: (x) => +(x < 0) })],
      cover: [habit({ ...small, light: [0, 0.5] }), habit({ ...small, light: [0.7, 1] })],
    });
    expect(woods.lightAt(40, 0)).toBe(1);
    expect(woods.lightAt(-40, 0)).toBeLessThan(0.5);
    const { cover } = woods.openWindow();
    const kindsAt = (column) =>
      new Set([0, 1, 2].flatMap((row) => [...plantsAt(cover, column, row)].filter((_, i) => i % STRIDE === KIND)));
    expect([kindsAt(-6), kindsAt(6)]).toEqual([new Set([0]), new Set([1])]);
  });
});

describe('streaming', () => {
  test('holds the same number of cells over a 5 km walk', () => {
    const { trees } = woodsOf().openWindow();
    const counts = [];
    for (let x = 0; x <= 5000; x += 25) {
      trees.follow(x, x / 3, Infinity, 0);
      let cells = 0;
      trees.forEachWithin(
        Infinity,
        ({ plants }) => (cells += +(Math.abs(plants[X] - x) < 200 && Math.abs(plants[Z] - x / 3) < 200)),
      );
      counts.push(cells);
    }
    expect(new Set(counts).size).toBe(1);
    expect(trees.held(0, 0)).toBeUndefined();
  });

  test('with no time, grows only what is near', () => {
    const { trees } = woodsOf({ viewMetres: 500 }).openWindow();
    trees.follow(0, 0, 40, 0);
    expect(trees.grownMetres).toBeGreaterThan(40);
    expect(trees.version).toBeLessThan(30);
  });

  test('felled trees stay felled and added trees stay, when their cells are grown again', () => {
    const woods = woodsOf();
    const { trees } = woods.openWindow();
    trees.follow(0, 0, Infinity, 0);
    const [first, ...rest] = woods.treesNear(0, 0, 12);
    expect([woods.fell(first.id), woods.fell(first.id), woods.fell('oak')]).toEqual([true, false, false]);
    const added = woods.add(0, { x: 0, z: 0, yaw: 1, scale: 2 });
    expect(added).toMatchObject({
      x: 0,
      y: 0,
      yaw: expect.closeTo(1),
      height: expect.closeTo(40),
      radius: expect.closeTo(0.8),
    });
    for (const x of [900, 0]) trees.follow(x, 0, Infinity, 0);
    expect(woods.treesNear(0, 0, 12)).toEqual([added, ...rest]);
  });
});

test.each([
  ['one eye', [], 800],
  ['two eyes', [[10_096, -32]], 896],
])('the ground about %s lies on the terrain, with no hole and no overlap', (_name, others, widthMetres) => {
  const heightAt = (x, z) => 3 * Math.sin(x / 30) + Math.cos(z / 25);
  const { attributes, indices } = finish(groundShape(heightAt, { material: {} }, [[10_000, -32], ...others], 400));
  const { values: positions } = attributes.position;
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => positions.subarray(3 * indices[i + k]));
    area += ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2;
  }
  expect(area).toBe(800 * widthMetres);
  const drawn = meshHeights([{ geometry: { positions, indices }, transforms: unmoved() }]);
  expect(drawn(20.3, -7.7)).toBeCloseTo(heightAt(10_020.3, -39.7), 2);
  for (const rim of [64, 160, 256, 352]) expect(drawn(rim - 1e-4, 5.5)).toBeCloseTo(drawn(rim + 1e-4, 5.5), 3);
  for (const [x] of others) expect(drawn(x - 9960.3, 7.7)).toBeCloseTo(heightAt(x + 39.7, -24.3), 2);
  expect(drawn(widthMetres - 399, 0)).toBeNaN();
});

describe('the frame budget', () => {
  /** The details over ten minutes on a device, whose display may round frames up to its refresh. */
  function run(costOf, refreshMs = 0) {
    const budget = new FrameBudget();
    const details = [];
    for (let ms = 0; ms < 600_000;) {
      const cost = costOf(budget.detail, ms) * (1 + 0.05 * Math.sin(ms));
      const frame = refreshMs ? refreshMs * Math.ceil(cost / refreshMs) : cost;
      budget.record(frame, 16.7);
      details.push({ detail: budget.detail, late: frame > 19, ms: (ms += frame) });
    }
    return details;
  }

  test.each([0, 16.67])('settles on any device, and holds the target (refresh %s)', (refreshMs) => {
    const settles = fc.property(fc.double({ min: 4, max: 35, noNaN: true }), (msAtMedium) => {
      const later = run((detail) => msAtMedium * detail, refreshMs).filter(({ ms }) => ms > 60_000);
      expect(later.filter(({ detail }, i) => i && detail !== later[i - 1].detail).length).toBeLessThanOrEqual(4);
      expect(later.filter(({ late }) => late).length / later.length).toBeLessThan(0.03);
      expect(msAtMedium * later.at(-1).detail > 11 || later.at(-1).detail === 1.6).toBe(true);
    });
    fc.assert(settles, { seed: 5, numRuns: 25 });
  });

  test('comes back up once the load has passed', () => {
    const details = run((detail, ms) => detail * (ms < 20_000 ? 40 : 15), 16.67);
    expect(details.find(({ ms }) => ms > 19_000).detail).toBe(0.35);
    expect(details.at(-1).detail).toBe(1);
  });
});

test.each([
  [{ wind: 2 }, /wind is 2, but must be a number from 0 to 1/],
  [{ quality: 'ultra' }, /quality is "ultra", but must be/],
  [{ seed: 0.5 }, /seed is 0.5, but must be a whole number/],
  [{ trees: [{}] }, /trees\[0\] must be \{ model \}/],
  [
    {
      trees: [
        {
          model: {},
          positions: [
            [0, 0, 0],
            [0, NaN, 0],
          ],
        },
      ],
    },
    /trees\[0\]\.positions\[1\]/,
  ],
  [{ trees: [{ model: {}, scale: [2, 1] }] }, /scale is \[2, 1\], but must be \[least, greatest\]/],
  [{ cover: [{ model: {}, density: { values: [1, 1, 1], columns: 2, min: [0, 0], max: [1, 1] } }] }, /whole rows/],
  [{ trees: [{ model: {}, perHectare: 9000 }], viewDistance: 4000 }, /trees would stand within viewDistance/],
])('refuses %j', (options, message) => {
  expect(() => checkOptions(options)).toThrow(message);
});
