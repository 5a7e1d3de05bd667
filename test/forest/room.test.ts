import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test('by default a sealed room draws under a quarter as bright as stock', async () => {
  const shares = await onStage({ target: 'three-webgl', width: 32, height: 24 }, async (stage) => {
    const { addGround } = await load('/test/forest/scenes.ts');
    const material = { name: 'wall', colour: 0.5 };
    const turn = 0.4;
    addGround(stage);
    const rooms = [
      [0, 2],
      [20, 7],
    ];
    for (const [x, half] of rooms) {
      const box = (size, position, yaw) =>
        stage.add({ geometry: { shape: 'box', size }, position, rotation: [0, yaw, 0], material });
      box([2 * half + 0.4, 0.15, 2 * half + 0.4], [x, 2.6, 0], turn);
      for (const yaw of [0, 1, 2, 3].map((side) => turn + (side * Math.PI) / 2))
        box([2 * half + 0.15, 2.6, 0.15], [x + half * Math.sin(yaw), 1.3, half * Math.cos(yaw)], yaw);
    }
    stage.setSky({ kind: 'hemispheric', radiance: 0.6, ground: 0.2 });
    stage.setSun({ direction: [0.4, 0.8, 0.3], irradiance: 4, shadow: { radius: 32, size: 2048, frozen: true } });
    const look = async (forest) => {
      const greys = [];
      for (const [x] of rooms) {
        stage.setCamera({ eye: [x, 1.5, 0.5], target: [x + 1, 1.4, -2], fov: 1.2 });
        await forest?.settled();
        greys.push((await stage.readDisplay()).mean()[1]);
      }
      return greys;
    };
    const stock = await look();
    const ours = await look(await stage.call('lightForest', { camera: stage.camera }));
    return ours.map((grey, i) => grey / stock[i]);
  });
  for (const share of shares) expect(share).toBeLessThan(0.25);
});
