import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tube } from '../../demo/forest/wood.ts';
import { geometryArrays, surface } from '../../demo/stage/geometry.ts';
import { atOnce } from '../../src/core/slices.ts';
import { analyseLimbs } from '../../src/scene/limbs/limbs.ts';

const findLimbs = (geometry) => atOnce(analyseLimbs(geometry));

const between = (min, max) => fc.double({ min, max, noNaN: true });
const vertices = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => [...positions.subarray(3 * i, 3 * i + 3)]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function unwelded({ positions, indices }) {
  return {
    positions: Float32Array.from([...indices].flatMap((index) => [...positions.subarray(3 * index, 3 * index + 3)])),
  };
}

test('any straight tube, open or capped, welded or not, gives its own axis, radius and length', () => {
  const tubes = fc.record({
    heading: between(0, 6.28),
    tilt: between(0, 3.14),
    radius: between(0.01, 2),
    slenderness: between(5, 80),
    sides: fc.integer({ min: 4, max: 16 }),
    rows: fc.integer({ min: 1, max: 9 }),
    capped: fc.boolean(),
    loose: fc.boolean(),
  });
  const property = fc.property(tubes, ({ heading, tilt, radius, slenderness, sides, rows, capped, loose }) => {
    const axis = [Math.sin(tilt) * Math.cos(heading), Math.cos(tilt), Math.sin(tilt) * Math.sin(heading)];
    const ringAt = (share, size = radius) => ({
      centre: axis.map((part) => part * share * slenderness * radius),
      radius: size,
    });
    const rings = Array.from({ length: rows + 1 }, (_, row) => ringAt(row / rows));
    const arrays = geometryArrays(tube(capped ? [ringAt(-1e-4, 0), ...rings, ringAt(1 + 1e-4, 0)] : rings, sides));
    const geometry = loose ? unwelded(arrays) : arrays;
    const limbs = findLimbs(geometry);
    const side = vertices(geometry)
      .map((point, index) => ({
        index,
        height: dot(point, axis),
        radial: Math.sqrt(Math.abs(dot(point, point) - dot(point, axis) ** 2)),
      }))
      .filter(({ radial }) => radial > radius / 2);
    for (const { index, height } of side) {
      expect(Math.abs(dot(limbs.axes.subarray(3 * index), axis))).toBeGreaterThan(0.99);
      expect(limbs.radii[index] / radius).toBeCloseTo(1, 1);
      const run = Math.abs(limbs.distances[index] - limbs.distances[side[0].index]);
      expect(Math.abs(run - Math.abs(height - side[0].height))).toBeLessThan(0.05 * slenderness * radius);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});

test('one lumpy shell that forks gives a trunk and a branch', () => {
  // A grid round the trunk, with a round hole's worth of it drawn out sideways.
  const geometry = geometryArrays(
    surface(96, 192, (u, v) => {
      const [angle, y] = [2 * Math.PI * (u - 0.5), 4 - 4 * v];
      const out = 2 * Math.min(1, Math.max(0, (0.2 - Math.hypot(0.4 * angle, y - 2)) / 0.04));
      const radius = 0.4 + 0.008 * Math.sin(9 * angle + 3 * Math.sin(7 * y));
      return [radius * Math.cos(angle) + out, y, -radius * Math.sin(angle)];
    }),
  );
  const { segments, axes, angles } = findLimbs(geometry);
  expect(segments[0].startRadius).toBeCloseTo(0.4, 1);
  expect(Math.max(...segments.filter(({ limb }) => limb === 0).map(({ end }) => end[1]))).toBeGreaterThan(3.8);
  vertices(geometry).forEach(([x, y, z], index) => {
    if (Math.abs(y - 2) > 1) expect(axes[3 * index + 1]).toBeGreaterThan(0.97);
    if (x < 1.2 || x > 2) return;
    expect(axes[3 * index]).toBeGreaterThan(0.95);
    if (y > 2.1 && Math.abs(z) < 0.02) expect(Math.abs(angles[index])).toBeLessThan(0.5);
  });
});

test('broken meshes give finite numbers', () => {
  const coordinate = fc.oneof(
    { weight: 20, arbitrary: fc.integer({ min: -2, max: 2 }) },
    { weight: 1, arbitrary: fc.constant(NaN) },
  );
  const property = fc.property(
    fc.array(fc.tuple(coordinate, coordinate, coordinate), { maxLength: 60, size: 'max' }),
    (points) => {
      const { mainAxis: _, segments, ...arrays } = findLimbs({ positions: Float32Array.from(points.flat()) });
      for (const values of Object.values(arrays)) expect(values.every(Number.isFinite)).toBe(true);
      expect(segments.flatMap(({ start, end }) => [...start, ...end]).every(Number.isFinite)).toBe(true);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});
