import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

/** Brightness in shade and in sun as the light, the weather and the camera change. */
const walk = (target, graphed) =>
  onStage(
    { target, width: 8, height: 8 },
    async (stage, graphed) => {
      const { useFrameGraph } = await load('/test/engines/frame-graph.ts');
      const { addGround, addGrove } = await load('/test/forest/scenes.ts');
      addGround(stage, {}, 400);
      addGrove(stage);
      const roof = stage.add({ geometry: { shape: 'box', size: [2, 0.1, 2] }, position: [100, 3, 0] });
      stage.setSky({ kind: 'hemispheric', radiance: 0.5 });
      stage.setSun({ direction: [0, 1, 0.01], irradiance: 4 });
      const goTo = (x) => stage.setCamera({ eye: [x, 1.5, 0.2], target: [x, 0, 0], fov: 0.1 });
      const look = async () => (await stage.readDisplay()).mean()[1] ** 2.2;
      goTo(0);
      if (graphed) await useFrameGraph(stage);
      const seen = { stock: await look() };
      const forest = await stage.call('lightForest', { quality: 'low', adaptation: false });
      const sun = await stage.call('softSun', { quality: 'low', mode: 'maps', mapSize: 128, distance: 20 });
      seen.grove = await look();
      // From here on nothing is asked of the handles: the frames alone must keep them going.
      const soon = async () => (await look(), await look(), look());
      goTo(100);
      seen.roofed = await soon();
      roof.position.z = 5;
      seen.open = await soon();
      forest.weather.set({ overcast: 1 });
      seen.overcast = await soon();
      sun.dispose();
      forest.dispose();
      return { ...seen, restored: await look() };
    },
    graphed,
  );

test.each(['babylon-webgl2', 'babylon-webgpu'])(
  'light, soft sun and weather go on under a frame graph as they do without: %s',
  async (target) => {
    const [plain, graphed] = [await walk(target, false), await walk(target, true)];
    expect(graphed.grove).toBeLessThan(0.5 * graphed.stock);
    expect(graphed.roofed).toBeLessThan(0.5 * graphed.open);
    expect(graphed.overcast).toBeLessThan(0.7 * graphed.open);
    for (const name of Object.keys(plain)) expect(graphed[name] / plain[name], name).toBeCloseTo(1, 1);
  },
);
