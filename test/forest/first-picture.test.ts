import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test.each([
  ['babylon-webgl2', 'lambert', false],
  ['three-webgl', 'pbr', true],
])('with no options, shade is lighter than stock: %s, %s, tone mapped: %s', async (target, kind, toneMapped) => {
  const [figures] = await onStage(
    { target, width: 64, height: 48 },
    async (stage, { kind, toneMapped }) => {
      const { addGround, addGrove } = await load('/test/forest/scenes.ts');
      const { compareShade } = await load('/tools/shots/shade-figures.ts');
      const floor = addGround(stage, { kind, colour: 0.08 }, 200);
      addGrove(stage, { cards: 70, scale: 2, position: [0, -5, -4] });
      const instances = [-3, -1, 1, 3].map((x) => ({ position: [x, 0, -4 - Math.abs(x)] }));
      const material = { kind, name: 'bark', colour: [0.07, 0.05, 0.03], specular: 0 };
      stage.add({ geometry: { shape: 'cylinder', radius: 0.6, height: 6 }, material, instances });
      stage.setBackground([0.4, 0.6, 0.8]);
      stage.setSky({ kind: 'hemispheric', radiance: 0.45, ground: 0.05 });
      const figures = await compareShade(stage, {
        floor,
        sun: {
          direction: [0.2, 1, -0.2],
          irradiance: kind === 'pbr' ? 4 : 0.8,
          shadow: { size: 512, radius: 24, frozen: true },
        },
        inside: { eye: [0, 1.7, 2], target: [0, 0, -3] },
        outside: { eye: [0, 1.7, 45], target: [0, 1, 35] },
        toneMappings: [toneMapped],
        options: { quality: 'low' },
      });
      return figures.map((it) => ({ ...it, pictures: [] }));
    },
    { kind, toneMapped },
  );
  const { median, nearBlack, fleckStops, orderKept, openGround } = figures;
  expect(median[0]).toBeLessThan(60);
  expect(median[1] / median[0]).toBeGreaterThan(1.25);
  expect(median[1] / median[0]).toBeLessThan(2);
  expect(nearBlack[0]).toBeGreaterThan(0.05);
  expect(nearBlack[1]).toBeLessThan(nearBlack[0] / 2);
  expect(fleckStops[1] / fleckStops[0]).toBeGreaterThan(2 / 3);
  expect(orderKept).toBeGreaterThan(0.97);
  expect(openGround).toBeCloseTo(1, 1.7);
});
