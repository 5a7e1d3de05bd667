import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)('moss goes with a rock and a log that are moved and turned: %s', async (target) => {
  const seen = await onStage(target, async (stage) => {
    const { mossShare, pole, RED_BARK } = await load('/test/moss/scenes.ts');
    const stone = { name: 'rock', colour: [0.25, 0.17, 0.17], roughness: 0.9 };
    const rock = stage.add({ geometry: { shape: 'sphere', radius: 1 }, material: stone });
    const log = stage.add({ geometry: pole([-2, 0, 0], [2, 0, 0], 0.5), position: [20, 0, 0], material: RED_BARK });
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    const moss = await stage.call('growMoss', { quality: 'medium', age: 0.6, rainFrom: [0, 1, 0] });
    const view = async (mesh, [x, y, z], turn) => {
      mesh.position.set(...stage.toNative([x, y, z]));
      mesh.rotation.set(0, turn * stage.toNative([1, 0, 0])[0], 0);
      if (mesh.rotationQuaternion) mesh.rotationQuaternion = null;
      stage.setCamera({ eye: [x + 3 * Math.sin(turn), y + 1.5, z + 3 * Math.cos(turn)], target: [x, y, z], fov: 0.3 });
      return stage.read();
    };
    const change = (a, b) => a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / a.data.length;
    const [rockBefore, logBefore] = [await view(rock, [0, 0, 0], 0), await view(log, [20, 0, 0], 0)];
    const rockAfter = await view(rock, [3.3, 4, -7.1], 2);
    await view(log, [26.4, 2, 5.2], 1);
    await moss.settled();
    const logAfter = await view(log, [26.4, 2, 5.2], 1);
    moss.set({ age: 0 });
    return {
      share: mossShare(logBefore),
      rock: change(rockBefore, rockAfter) / change(rockBefore, await view(rock, [0, 0, 0], 0)),
      log: change(logBefore, logAfter) / change(logBefore, await view(log, [20, 0, 0], 0)),
    };
  });
  expect(seen.share).toBeGreaterThan(0.1);
  expect(seen.share).toBeLessThan(0.9);
  // As shares of the difference that the moss makes.
  expect(seen.rock).toBeLessThan(0.02);
  expect(seen.log).toBeLessThan(0.02);
});

test.each(['babylon-webgl2', 'three-webgl'])(
  'a tree that is nudged has its hanging moss once it rests: %s',
  async (target) => {
    const counts = await onStage({ target, width: 16, height: 16 }, async (stage) => {
      const { RED_BARK, tree } = await load('/test/moss/scenes.ts');
      const mesh = stage.add({ geometry: tree(), material: RED_BARK });
      stage.setCamera({ eye: [0, 4, 6], target: [0, 4, 0] });
      const moss = await stage.call('hangMoss', { quality: 'low', camera: stage.camera });
      const count = () => Object.values(moss.counts).reduce((sum, each) => sum + each);
      const playUntil = async (isDone, step = () => {}) => {
        for (const endMs = performance.now() + 15_000; !isDone() && performance.now() < endMs;) {
          step();
          stage.render();
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
        return count();
      };
      return {
        standing: count(),
        moving: await playUntil(
          () => !count(),
          () => (mesh.position.x += 0.002),
        ),
        resting: await playUntil(count),
      };
    });
    expect(counts.moving).toBe(0);
    expect(counts.resting).toBeGreaterThan(counts.standing / 2);
  },
);
