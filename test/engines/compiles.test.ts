import { expect, test } from 'vitest';
import { inPage, TARGETS } from '../support/index.ts';

/** A trunk and a floor that are being drawn, then five calls. */
const play = (target, how) =>
  inPage(
    async ([name, how]) => {
      const { withSlowCompiler } = await load('/test/engines/compiles.ts');
      const { tree, RED_BARK } = await load('/test/moss/scenes.ts');
      const { canopy } = await load('/test/forest/scenes.ts');
      return withSlowCompiler(name, async ({ stage, programs, loop }) => {
        stage.add({ name: 'ground', geometry: { shape: 'ground', size: 60 }, material: { colour: [0.2, 0.1, 0.01] } });
        const trunk = stage.add({ name: 'trunk', geometry: tree(), material: RED_BARK });
        stage.setSky({ kind: 'hemispheric', radiance: 1 });
        stage.setSun({ direction: [1, 1, 1], irradiance: 2, shadow: how.shadow && { size: 64, radius: 20 } });
        stage.setCamera({ eye: [0, 1.5, 2], target: [0, 1.2, 0], fov: 0.8 });
        await stage.draw();
        const quality = 'low';
        const calls = [
          ['lightForest', { quality, adaptation: false, groundHeight: 0, canopy: canopy(1) }],
          ['softSun', { quality, mode: 'maps', mapSize: 128, cascades: 1 }],
          ['growMoss', { quality, on: 'ground', age: 1 }],
          ['growMoss', { quality, on: 'trunk', age: 1 }],
          ['hangMoss', { quality, age: 0 }],
        ].map((call) => () => stage.call(...call));
        if (how.plants)
          calls.push(() =>
            stage.call('plantForest', {
              quality,
              camera: stage.camera,
              trees: [{ model: trunk, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }] }],
            }),
          );
        const callAll = async () => {
          let last;
          if (how.together) await Promise.all(calls.map((call) => call()));
          else for (const call of calls) last = await call();
          if (how.settles) await last.settled();
        };
        const before = await loop(async () => {});
        if (!how.running) await callAll();
        const frames = [...before, ...(await loop(how.running ? callAll : async () => {}))];
        const settled = await loop(() => new Promise((resolve) => setTimeout(resolve, 700)));
        const covered = (pixels) => pixels.filter((red, i) => i % 4 === 0 && red > 0).length;
        const change = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));
        return {
          programs,
          covered: [...new Set([...frames, ...settled].map(covered))],
          shown: change(frames[0], frames.at(-1)),
          late: change(frames.at(-1), settled.at(-1)),
        };
      });
    },
    [target, how],
  );

function expectShownInTime({ covered, shown, late }) {
  expect(covered).toHaveLength(1);
  expect(covered[0]).toBeGreaterThan(400);
  expect(shown).toBeGreaterThan(20);
  expect(late).toBeLessThanOrEqual(1);
}

test.each([
  ...['babylon-webgpu', 'three-webgpu'].map((target) => [target, false]),
  ...TARGETS.map((target) => [target, true]),
])(
  'five calls in a running game cost one compile a material, in the background: %s, own shadows %s',
  async (target, shadow) => {
    const seen = await play(target, { running: true, together: true, shadow });
    expectShownInTime(seen);
    expect(seen.programs).toMatchObject([{ blocked: false }, { blocked: false }]);
  },
);

test.each(['babylon-webgl2', 'three-webgpu'])(
  'five calls in turn, while no frame is drawn, cost one compile a material: %s',
  async (target) => {
    const seen = await play(target, { running: false, shadow: true });
    expectShownInTime(seen);
    expect(seen.programs).toHaveLength(2);
  },
);

test.each(['babylon-webgpu', 'three-webgl'])(
  'in a running game, the calls that follow the first in turn share one compile: %s',
  async (target) => {
    const seen = await play(target, { running: true, shadow: true, settles: true });
    expectShownInTime(seen);
    // Two for each of two materials.
    expect(seen.programs.length).toBeLessThanOrEqual(4);
    expect(seen.programs.filter(({ blocked }) => blocked)).toEqual([]);
  },
);

test.each(['babylon-webgl2', 'three-webgl'])(
  'no frame is lost to calls in turn in a running game with shadows, nor as its tree is planted: %s',
  async (target) => {
    const { covered } = await play(target, { running: true, shadow: true, plants: true });
    // The planted trunk sways.
    expect(Math.min(...covered)).toBeGreaterThan(0.95 * covered[0]);
  },
);
