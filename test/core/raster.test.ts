import { expect, test } from 'vitest';
import { rasteriseTriangle } from '../../src/core/raster.ts';
import { UnionFind } from '../../src/core/union-find.ts';

const seeded = (seed: number) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

test('the two halves of a square cover its every pixel, edges included', () => {
  const seen = new Set<number>();
  rasteriseTriangle(0, 0, 6, 0, 6, 6, 7, 7, (pixel) => seen.add(pixel));
  rasteriseTriangle(0, 0, 0, 6, 6, 6, 7, 7, (pixel) => seen.add(pixel));
  expect(seen.size).toBe(49);
});

test('the weights lead back to the pixel, and a margin only adds pixels', () => {
  const random = seeded(7);
  let visits = 0;
  for (let round = 0; round < 100; round++) {
    const [ax, ay, bx, by, cx, cy] = Array.from({ length: 6 }, () => random() * 30 - 5);
    const wide = new Set<number>();
    rasteriseTriangle(ax, ay, bx, by, cx, cy, 20, 12, (pixel) => wide.add(pixel), 1);
    rasteriseTriangle(ax, ay, bx, by, cx, cy, 20, 12, (pixel, s, t) => {
      visits++;
      const [x, y] = [ax + s * (bx - ax) + t * (cx - ax), ay + s * (by - ay) + t * (cy - ay)];
      expect(Math.hypot(x - (pixel % 20), y - Math.floor(pixel / 20))).toBeLessThan(1e-6);
      expect(wide.has(pixel) && pixel < 240).toBe(true);
    });
  }
  expect(visits).toBeGreaterThan(1000);
});

test('a triangle without area, or with a corner that is not a number, covers nothing', () => {
  const seen: number[] = [];
  rasteriseTriangle(0, 0, 2, 2, 4, 4, 8, 8, (pixel) => seen.push(pixel));
  rasteriseTriangle(0, 0, 4, NaN, 4, 4, 8, 8, (pixel) => seen.push(pixel));
  expect(seen).toEqual([]);
});

test('triangles that share a corner are one group', () => {
  const groups = new UnionFind(9).joinTriangles([0, 1, 2, 3, 4, 5, 6, 7, 2]);
  expect([1, 2, 6, 7].map((vertex) => groups.find(vertex))).toEqual(Array(4).fill(groups.find(0)));
  expect(new Set([0, 3, 8].map((vertex) => groups.find(vertex))).size).toBe(3);
});
