import { expect, test } from 'vitest';
import { solveField } from '../../src/index.ts';
import { readWorld } from '../../src/light/world.ts';
import { box, ground, leafLook, leaves, look, part, place, quad, random, stops } from './scenes.ts';

const [SIDE, TEXELS] = [12, 96];
const POINTS = [3.5, 10.5, 17.5].map((x) => [x, 0, 3.5]);

/** Cone-shaped or round crowns of loose leaves, 12 m tall. */
function crownOf(count, radiusAt) {
  const all = leaves(count, 0.1, [-3, 4, -3], [3, 11.5, 3]);
  const triangles = Array.from({ length: count }, (_, i) => all.slice(9 * i, 9 * i + 9));
  return triangles.filter(([x, y, z]) => Math.hypot(x, z) < radiusAt((y - 4) / 7.5));
}

/** The picture of a crown from the side, as a game bakes it. */
function pictureOf(triangles) {
  const data = new Uint8Array(4 * TEXELS ** 2);
  for (let i = 0; i < TEXELS ** 2; i++) {
    const [x, y] = [(((i % TEXELS) + 0.5) / TEXELS - 0.5) * SIDE, ((Math.floor(i / TEXELS) + 0.5) / TEXELS) * SIDE];
    const side = (t, a, b) => Math.sign((t[b] - t[a]) * (y - t[a + 1]) - (t[b + 1] - t[a + 1]) * (x - t[a]));
    data[4 * i + 3] = 255 * +triangles.some((t) => Math.abs(side(t, 0, 3) + side(t, 3, 6) + side(t, 6, 0)) === 3);
  }
  return { data, width: TEXELS, height: TEXELS };
}

const spotsTurnedBy = (yawOf) =>
  Array.from({ length: 81 }, (_, i) => {
    const [cos, sin] = [Math.cos(yawOf(i)), Math.sin(yawOf(i))];
    return [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, 7 * ((i % 9) - 3), 0, 7 * (Math.floor(i / 9) - 4), 1];
  });

async function skyUnder(trees) {
  const field = await solveField({ occluders: [trees, ground()] }, { tier: 'low', focus: POINTS[1] });
  return POINTS.reduce((sum, point) => sum + field.sample(point).sky / POINTS.length, 0);
}

test.each([
  ['sparse, round', 900, (up) => 6 * Math.sqrt(up * (1 - up))],
  ['dense, conical', 4000, (up) => 3 * (1 - up)],
])('billboards of %s crowns shade about as the crowns do, whichever way they face', async (_, count, radiusAt) => {
  const crown = crownOf(count, radiusAt);
  const next = random(1);
  const whole = await skyUnder(
    part(
      'foliage',
      crown.flat(),
      leafLook(),
      spotsTurnedBy(() => 6.28 * next()),
    ),
  );
  const look = { ...leafLook(), alphaMode: 'mask', image: pictureOf(crown) };
  const card = quad([-6, 0, 0], [6, 0, 0], [6, 12, 0], [-6, 12, 0]);
  const uvs = Float32Array.from(quad([0, 0], [1, 0], [1, 1], [0, 1]));
  const [facing, turned] = await Promise.all(
    [0, 1].map((yaw) => {
      const cards = part(
        'foliage',
        card,
        look,
        spotsTurnedBy(() => yaw),
      );
      return skyUnder({ ...cards, geometry: { ...cards.geometry, uvs } });
    }),
  );
  expect(whole).toBeLessThan(0.75);
  expect(stops(facing, whole)).toBeLessThan(0.15);
  expect(stops(turned, facing)).toBeLessThan(0.02);
});

test('crossed cards on a trunk of their own are a crown, and no billboard', () => {
  const spots = [0, 1, 2, 3].map((i) => place([i * 20, 0, 0]));
  const cards = [
    ...quad([-4, 0, 0], [4, 0, 0], [4, 12, 0], [-4, 12, 0]),
    ...quad([0, 0, -4], [0, 0, 4], [0, 12, 4], [0, 12, -4]),
  ];
  const crowns = part('foliage', cards, look({ alphaMode: 'mask', color: [0.1, 0.3, 0.05] }), spots);
  const trunks = part('timber', box([-0.3, 0, -0.3], [0.3, 9, 0.3]), look(), spots);
  const triangles = (occluders) => readWorld({ occluders }).standing[0].shape.triangles.count;
  expect(triangles([crowns])).toBeGreaterThan(4);
  expect(triangles([crowns, trunks])).toBe(4);
});
