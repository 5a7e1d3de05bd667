import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

const run = (target, name, argument?) =>
  onStage(target, async (stage, job) => (await load('/test/stand/drawing.ts'))[job.name](stage, job.argument), {
    name,
    argument,
  });

test.each(TARGETS)(
  'an impostor matches its meshes at noon, under a low red sun and against the light: %s',
  async (target) => {
    const { meshes, impostor, stats } = await run(target, 'meshAndImpostor');
    expect(stats).toMatchObject({ trees: 0, impostors: 1, drawCalls: 1, triangles: 6 });
    const errors = meshes.flatMap((own, sun) => own.map((value, i) => impostor[sun][i] / value - 1));
    expect(Math.max(...errors.map(Math.abs)), errors.map((error) => error.toFixed(2)).join(' ')).toBeLessThan(0.1);
  },
);

test.each([
  ...TARGETS.map((target) => [target, false]),
  ['babylon-webgl2', true],
  ['three-webgl', true],
  ['three-webgpu', true],
])('a shadow sways with its tree: %s, softSun %s', async (target, soft) => {
  const [first, second] = await run(target, 'swayAndShadow', soft);
  expect(Math.abs(first.top - second.top)).toBeGreaterThan(0.4);
  // Two texels of the shadow map.
  for (const { top, shadow } of [first, second]) expect(Math.abs(top - shadow)).toBeLessThan(0.19);
});

test.each(['babylon-webgl2', 'three-webgl'])(
  "takes over a scene's trees, whose light culling never changes: %s",
  async (target) => {
    const { before, planted, lookingDown, felledSky, restored, rolesAfter } = await run(target, 'takeOver');
    expect(planted.trees).toBe(49);
    expect(planted.roles).toMatchObject({ bark: 'bark', leaves: 'leaf', 'oldgrowth impostor': 'leaf' });
    planted.mean.forEach((value, i) => expect(value / before.mean[i]).toBeCloseTo(1, 1));
    expect(planted.sky / before.sky).toBeCloseTo(1, 1);
    expect(lookingDown.drawn).toBeLessThan(10);
    expect(lookingDown.sky).toBe(planted.sky);
    expect(felledSky).toBeGreaterThan(1.3 * planted.sky);
    expect(restored).toBeLessThan(0.01);
    expect(Object.keys(rolesAfter)).not.toContain('oldgrowth impostor');
  },
);

test.each(['babylon-webgpu', 'three-webgl', 'three-webgpu', 'three-webgpu-gl'])(
  'is endless, with as few draw calls anywhere: %s',
  async (target) => {
    const [origin, far, above] = await run(target, 'endless');
    for (const { plants, trees, drawCalls, low } of [origin, far]) {
      expect(Math.min(plants, trees)).toBeGreaterThan(10);
      expect(drawCalls).toBeLessThanOrEqual(10);
      // The ground is blue.
      expect([low[3], low[2] > 0.1]).toEqual([1, true]);
    }
    expect(above).toMatchObject({ trees: 0, plants: 0, drawCalls: 2 });
    expect(above.impostors).toBeGreaterThan(1280);
    expect(above.middle[1]).toBeGreaterThan(2 * above.middle[2]);
  },
);
