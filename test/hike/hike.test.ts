import { expect, test } from 'vitest';
import { inPage } from '../support/index.ts';

const mostStops = (a, b) => Math.max(...a.map((value, i) => Math.abs(Math.log2(value / b[i]))));
const targets = process.env.OLDGROWTH_HIKES?.split(',') ?? ['babylon-webgl2', 'three-webgl'];

test.each(targets)(
  'after 500 m and back, a game has its old light and heap, and an idle worker: %s',
  async (target) => {
    const seen = await inPage(async (target) => (await load('/test/hike/play.ts')).hike(target, 500), target);
    const [stops, grownBytes] = [mostStops(seen.end, seen.start), seen.heapAfter - seen.heapBefore];
    if (process.env.OLDGROWTH_HIKES) console.log({ target, stops, grownBytes, ...seen });
    expect(mostStops(seen.start, seen.stock)).toBeGreaterThan(0.3);
    expect(stops).toBeLessThan(0.05);
    expect(seen.walkingSolves).toBeGreaterThan(2);
    expect(seen.standingSolves).toBe(0);
    // Keeping only the matrices of the trees that were passed would take 0.6 MB.
    expect(grownBytes).toBeLessThan(5e5);
    expect(seen.roles).toContainEqual({ name: 'Trunk', role: 'metal', repairs: 0 });
  },
);
