import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

/** One stage a target, since compiling is most of the cost. */
async function measure(stage) {
  const { addFloor, addSlab, leafCard, lookDown, mean, penumbraOf, rms, setSun, shares, stripes, STONE, SUN_WIDTH } =
    await load('/test/sun/floor.ts');
  addFloor(stage);
  const spots = { 2: [0, 0], 8: [3, 0], 20: [6, 0] };
  for (const [height, spot] of Object.entries(spots)) addSlab(stage, spot, Number(height));
  const fine = stripes(256, 2);
  stage.add(leafCard(1.5, [0, 3, 4], stripes(16, 4)));
  const leaves = leafCard(1.5, [3, 6, 4], fine);
  stage.add({ ...leaves, instances: [{}, ...[0, 1, 2, 3, 4, 5].map((up) => ({ position: [3, up, 0] }))] });
  const plant = { ...leaves, geometry: { shape: 'ground', size: 1 }, position: [0, 0, 0] };
  stage.add({ ...plant, instances: [{ position: [-4, 1, 0] }] });
  stage.add({ name: 'post', geometry: { shape: 'box', size: [0.3, 1, 0.3] }, position: [0, 0.5, -5], material: STONE });
  setSun(stage, [0, 1, 0], { size: 256 });
  const stock = await lookDown(stage, [6, 0], 1);

  const sun = await stage.call('softSun', { mapSize: 1024, distance: 60 });
  const found = { widths: {} };
  for (const [height, spot] of Object.entries(spots)) {
    found.widths[height] = [penumbraOf(await lookDown(stage, spot, 0.6), 0.6), height * SUN_WIDTH];
  }
  const from = async (eye, [x, z], width) => {
    const reach = Math.hypot(eye[0] - x, eye[1], eye[2] - z);
    stage.setCamera({ eye, target: [x, 0, z], fov: width / reach });
    return shares(await stage.read());
  };
  // Seen from 20 m, along the edge, it lies in the second cascade.
  const far = await from([6 + 20 * Math.sin(0.3), 4, 20 * Math.cos(0.3)], [6, 0], 0.6);
  found.farWidth = penumbraOf({ rows: far.rows.slice(24, 40) }, 0.6) / Math.cos(0.3);

  const cards = [];
  for (const x of [0, 3, 6]) cards.push(await lookDown(stage, [x, 4], 0.75));
  found.cards = cards.map((card) => card.mean);
  found.pattern = rms(cards[1].values.map((value) => value - cards[1].mean));

  const first = await lookDown(stage, [6, 0], 0.64);
  const { redraws } = sun;
  await lookDown(stage, [6, 0.3], 0.64);
  found.idleRedraws = sun.redraws.map((count, i) => count - redraws[i]);
  // The picture stays on the same floor, by whole pixels of 1 cm, while the eye rises and so the maps move.
  found.crawl = 0;
  for (const height of [1.9, 2.7, 3.6, 4.9]) {
    const moved = await lookDown(stage, [6.01, 0], 0.64, height);
    const changes = first.rows.flatMap((row, y) => row.slice(1).map((value, x) => Math.abs(value - moved.rows[y][x])));
    found.crawl = Math.max(found.crawl, ...changes);
  }
  found.moved = sun.redraws[0] - redraws[0];

  found.plant = [(await from([-4, 2, 6], [-4, 0], 0.25)).mean, (await from([-4, 4, 20], [-4, 0], 0.15)).mean];

  sun.weather.set({ overcast: 0.3 });
  const clouded = await lookDown(stage, [3, 0], 0.6);
  const shade = mean(clouded.rows.map((row) => row[0]));
  found.clouded = {
    shade,
    width: penumbraOf({ rows: clouded.rows.map((row) => row.map((value) => value - shade)) }, 0.6),
  };
  sun.weather.set({ overcast: 0 });

  setSun(stage, [0, Math.tan(Math.PI / 18), 1], { size: 256 });
  found.foot = (await lookDown(stage, [0, -5.15 - 0.08], 0.1)).mean;

  setSun(stage, [0, 1, 0], { size: 256 });
  await stage.read();
  sun.dispose();
  const after = await lookDown(stage, [6, 0], 1);
  found.restored = [stock.mean, Math.max(...after.values.map((value, i) => Math.abs(value - stock.values[i])))];
  return found;
}

describe.each(TARGETS)('cascades on %s', (target) => {
  let measured;
  const found = () => (measured ??= onStage(target, measure));
  const TEXEL = 0.033;

  test('a penumbra is as wide as the sun makes it, within a fifth or a texel', async () => {
    const { widths, farWidth } = await found();
    for (const [width, wanted] of Object.values(widths))
      expect(Math.abs(width - wanted)).toBeLessThan(Math.max(0.2 * wanted, TEXEL));
    expect(Math.abs(farWidth - widths[20][1])).toBeLessThan(2 * TEXEL);
  });

  test('half-covered leaves cast half a shadow, resolved or not, with no pattern, and layers add up', async () => {
    const { cards, pattern } = await found();
    [0.5, 0.5].forEach((wanted, i) => expect(Math.abs(cards[i] - wanted)).toBeLessThan(0.05));
    expect(cards[2]).toBeLessThan(0.1);
    expect(pattern).toBeLessThan(0.05);
  });

  test('shadows do not crawl, and a still scene is not drawn again', async () => {
    const { crawl, moved, idleRedraws } = await found();
    expect(moved).toBeGreaterThan(0);
    expect(crawl).toBeLessThan(0.02);
    expect(idleRedraws).toEqual([0, 0, 0]);
  });

  test('a small plant casts near by, and not from 20 m', async () => {
    const [near, far] = (await found()).plant;
    expect(near).toBeLessThan(0.6);
    expect(far).toBeGreaterThan(0.97);
  });

  test('cloud lightens the shade and widens the penumbra', async () => {
    const { clouded, widths } = await found();
    expect(clouded.shade).toBeGreaterThan(0.05);
    expect(clouded.width).toBeGreaterThan(2 * widths[8][0]);
  });

  test('under a sun 10° high, a shadow starts at the foot of its post', async () => {
    expect((await found()).foot).toBeLessThan(0.02);
  });

  test("dispose gives the engine's own shadow back", async () => {
    const [lit, difference] = (await found()).restored;
    expect(lit).toBeCloseTo(0.5, 0.5);
    expect(difference).toBe(0);
  });
});
