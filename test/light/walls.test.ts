import { describe, expect, test } from 'vitest';
import { bakeField, loadField, solveField } from '../../src/index.ts';
import { box, ground, look, part } from './scenes.ts';

const [COS, SIN] = [Math.cos(0.6), Math.sin(0.6)];
const turned = ([x, y, z]) => [x * COS + z * SIN, y, z * COS - x * SIN];
const TURN = [COS, 0, -SIN, 0, 0, 1, 0, 0, SIN, 0, COS, 0, 0, 0, 0, 1];
const PLASTER = look({ color: [0.5, 0.5, 0.5] });
const OPTIONS = { tier: 'low', towardsSun: [0.5, 0.7, 0.3] } as const;

/** A room of 6 × 3 × 5 m, turned off the grid's axes. */
function hut(thickness, door = false) {
  const t = thickness;
  const east = door
    ? [box([3, 0, -2.5], [3 + t, 3, -0.9]), box([3, 0, 0.9], [3 + t, 3, 2.5]), box([3, 2.4, -0.9], [3 + t, 3, 0.9])]
    : [box([3, 0, -2.5], [3 + t, 3, 2.5])];
  const slabs = [
    ...east,
    box([-3 - t, 0, -2.5], [-3, 3, 2.5]),
    box([-3 - t, 0, -2.5 - t], [3 + t, 3, -2.5]),
    box([-3 - t, 0, 2.5], [3 + t, 3, 2.5 + t]),
    box([-3 - t, 3, -2.5 - t], [3 + t, 3 + t, 2.5 + t]),
  ];
  const meshes = t ? slabs : [box([-3, -1, -2.5], [3, 3, 2.5])];
  return { occluders: [...meshes.map((mesh) => part('solid', mesh, PLASTER, [TURN])), ground(200, 0.2)] };
}

const along = (from, to) => Array.from({ length: 21 }, (_, i) => from + ((to - from) * i) / 20);
/** Places on the floor, the ceiling and the walls, to within 10 cm of each corner. */
const INSIDE = along(-1, 1).flatMap((a) =>
  along(-1, 1).flatMap((b) => [
    [
      [a * 2.9, 0, b * 2.4],
      [0, 1, 0],
    ],
    [
      [a * 2.9, 3, b * 2.4],
      [0, -1, 0],
    ],
    [
      [-3, 1.5 + a * 1.4, b * 2.4],
      [1, 0, 0],
    ],
    [
      [a * 2.9, 1.5 + b * 1.4, 2.5],
      [0, 0, -1],
    ],
  ]),
);
const sample = (field, place, normal) => field.sample(turned(place), turned(normal));
/** `top` leaves out the highest places. */
const brightestInside = (field, top = 3) =>
  Math.max(
    ...INSIDE.filter(([place]) => place[1] <= top).map(([place, normal]) => {
      const { sky, sun, skyScatter, sunScatter } = sample(field, place, normal);
      return Math.max(sky + skyScatter[1], sun, sunScatter[1]);
    }),
  );

describe.each([
  ['sheets', 0, [0, 0, 0]],
  ['15 cm walls', 0.15, [0, 0, 0]],
  ['50 cm walls', 0.5, [1, 0, 1]],
  ['15 cm walls, seen from afar', 0.15, [20, 0, 0]],
])('a sealed hut of %s', async (_, thickness, focus) => {
  const scene = hut(thickness);
  // A far post makes room for the finest window to move away.
  scene.occluders.push(part('timber', box([40, 0, 0], [40.1, 1, 0.1])));
  const field = await solveField(scene, { ...OPTIONS, focus });

  test('has under 1% of the sky, and no sun, right into its corners', () => {
    // From afar, cells are wider than they are high, and round off the corners of the ceiling.
    expect(brightestInside(field, focus[0] > 10 ? 2.7 : 3)).toBeLessThan(0.01);
  });

  test('is lit outside', () => {
    for (const z of along(-2, 2)) {
      expect(sample(field, [3 + thickness, 1.5, z], [1, 0, 0]).sky).toBeGreaterThan(0.42);
      expect(sample(field, [0, 3 + thickness, z], [0, 1, 0]).sky).toBeGreaterThan(0.95);
      expect(sample(field, [3.3 + thickness, 0, z], [0, 1, 0]).sky).toBeGreaterThan(0.45);
    }
  });
});

test('a door lets in the sky that rays through it find, and the walls pass it on', async () => {
  const field = await solveField(hut(0.15, true), { focus: [0, 0, 0] });
  /** The door's form factor from the floor, as far as it shows sky. */
  const exact = (x) => {
    const cells = along(0.025, 0.975);
    const distance = 3.15 - x;
    const parts = cells.flatMap((u) => cells.map((v) => [2.4 * u, 1.8 * (v - 0.5)]));
    const sum = parts.reduce((all, [y, z]) => all + (y * distance) / (distance ** 2 + y * y + z * z) ** 2, 0);
    return (sum * 2.4 * 1.8) / parts.length / Math.PI;
  };
  for (const x of [1.5, 0, -1.5])
    expect(Math.abs(Math.log2(sample(field, [x, 0, 0], [0, 1, 0]).sky / exact(x))), `at ${x}`).toBeLessThan(0.4);
  const ceiling = sample(field, [0, 3, 0], [0, -1, 0]);
  expect(ceiling.sky).toBeLessThan(0.001);
  expect(ceiling.skyScatter[1]).toBeGreaterThan(0.01);
});

test('baked light keeps a sealed hut dark', async () => {
  expect(brightestInside(await loadField(await bakeField(hut(0.15), OPTIONS)))).toBeLessThan(0.01);
});
