import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)('bark keeps its size and follows the limbs: %s', async (target) => {
  const seen = await onStage(target, async (stage) => {
    const { dress, forkedTree, look, measure, ruler, scan } = await load('/test/bark/charts.ts');
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    const instances = [{}, { position: [10, 0, 0], scale: 2.5 }, { position: [-10, 0, 0], scale: [0.6, 3, 0.6] }];
    const tree = await dress(stage, stage.add({ geometry: forkedTree(), instances }), {
      maps: await ruler(),
      sizeMetres: 1,
    });
    const limbs = {
      trunk: await measure(stage, [0, 1, 0.5], 0.4),
      branch: await measure(stage, [2, 4, 0.2], 0.16),
      largeBranch: await measure(stage, [15, 10, 0.5], 0.4),
      stretchedTrunk: await measure(stage, [-10, 3, 0.3], 0.25),
    };
    stage.remove(tree);

    // Lit from straight above, a trunk is dark, and a branch is bright until it turns into the trunk.
    const grey = () => [0.5, 0.5, 0.5];
    const plain = await dress(stage, stage.add({ geometry: forkedTree(), instances: [{}] }), {
      maps: await scan(grey),
    });
    stage.setSky({ kind: 'hemispheric', radiance: 1, ground: 0 });
    const underside = async (x) => (await look(stage, [x, 2 + x - 0.25, 0], 0.02)).mean()[1];
    const collar = {
      trunk: (await look(stage, [0.3, 1, 0], 0.02)).mean()[1],
      joint: await underside(0.52),
      clear: await underside(2),
    };
    await dress(stage, plain, { maps: await scan(grey, () => [0.5, 0.8, 0.9]) });
    return { limbs, collar, tiltedUp: (await look(stage, [0.3, 1, 0], 0.02)).mean()[1] };
  });

  for (const [name, { across, along, degrees }] of Object.entries(seen.limbs)) {
    expect(Math.abs(across - 1), `${name}, across`).toBeLessThan(0.12);
    expect(Math.abs(along - 1), `${name}, along`).toBeLessThan(0.12);
    expect(Math.abs(degrees - (/branch/i.test(name) ? 45 : 90)), name).toBeLessThan(3);
  }
  const { trunk, joint, clear } = seen.collar;
  expect(Math.abs(joint - trunk)).toBeLessThan(0.5 * Math.abs(clear - trunk));
  expect(seen.tiltedUp).toBeGreaterThan(1.3 * trunk);
});

test.each(['three-webgl', 'babylon-webgpu'])(
  'cut ends, cards, a base, parallax and centimetres: %s',
  async (target) => {
    const seen = await onStage(target, async (stage) => {
      const { dress, imageUrl, look, measure, ruler, scan } = await load('/test/bark/charts.ts');
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      const marked = { maps: await ruler(), sizeMetres: 1 };
      await dress(stage, stage.add({ geometry: { shape: 'card', width: 2, height: 2 }, position: [5, 0, 0] }), marked);
      await dress(stage, stage.add({ geometry: { shape: 'box', size: [0.8, 0.8, 4] }, position: [10, 0, 0] }), marked);
      const post = { shape: 'cylinder', radius: 0.5, height: 6 };
      const trunk = stage.add({ geometry: post });
      const flats = [await measure(stage, [5, 0, 0], 0.4), await measure(stage, [10, 0, 2], 0.4)];

      await dress(stage, trunk, { ...marked, sizeMetres: 2, metresPerUnit: 2 });
      flats.push(await measure(stage, [0, 3, 0.5], 0.4));

      const base = {
        color: await imageUrl((_, v) => (v > 0.5 ? [1, 0, 0] : [0, 0, 1])),
        normal: marked.maps.normal,
        heightMetres: 2,
      };
      await dress(stage, trunk, { maps: await scan(() => [0, 1, 0]), base });
      const based = [];
      for (const y of [0.5, 1.55, 2.5]) based.push((await look(stage, [0, y, 0.5], 0.05)).mean());

      // Seen from 45° above, a floor 5 cm down shows what lies 5 cm lower.
      const sunk = {
        maps: await scan(
          (_, v) => [v, v, v],
          undefined,
          () => [1, 1, 0.3],
        ),
        sizeMetres: 1,
        reliefMetres: 0.1,
      };
      const slanted = async (y) => {
        stage.setCamera({ eye: [0, y + 5, 5.5], target: [0, y, 0.5], fov: 0.002 });
        return (await stage.read()).mean()[1];
      };
      await dress(stage, trunk, sunk);
      const flat = [];
      for (let i = 0; i < 5; i++) flat.push([await slanted(2 + 0.17 * i), await slanted(1.95 + 0.17 * i)]);
      await dress(stage, trunk, { ...sunk, quality: 'high' });
      const shares = [];
      for (const [i, [here, lower]] of flat.entries())
        shares.push(((await slanted(2 + 0.17 * i)) - here) / (lower - here));
      return { flats, based, parallax: shares.sort((a, b) => a - b)[2] };
    });

    for (const { across, along } of seen.flats)
      expect(Math.max(Math.abs(across - 1), Math.abs(along - 1))).toBeLessThan(0.12);
    const [foot, blend, above] = seen.based;
    expect(foot[0]).toBeGreaterThan(10 * foot[1]);
    expect(Math.min(blend[0], blend[1])).toBeGreaterThan(0.2);
    expect(above[1]).toBeGreaterThan(10 * above[0]);
    expect(Math.abs(seen.parallax - 1)).toBeLessThan(0.25);
  },
);
