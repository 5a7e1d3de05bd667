import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { OccluderPicker } from '../../src/features/forest/occluders.ts';
import { planMaterial } from '../../src/features/forest/plan.ts';
import { selects } from '../../src/scene/selector.ts';
import { watchScene } from '../../src/scene/survey.ts';
import { weatherOf } from '../../src/scene/weather.ts';
import { fakeHost, matricesAt } from './fake-host.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] }));
afterEach(() => void vi.useRealTimers());

const [leaves, stone] = [{ name: 'leaves' }, { name: 'stone' }];

/** Watches meshes as lightForest does. `occluding` gives the X of each instance that blocks light. */
async function watch(meshes, options = {}) {
  const host = fakeHost(meshes);
  const picker = new OccluderPicker(options);
  const events = [];
  let occluders;
  const watching = watchScene(host, {
    materialAdded: ({ name }) => events.push(`+${name}`),
    materialRemoved: ({ name }) => events.push(`-${name}`),
    surveyed: (materials) => (occluders = picker.pick(new Map(materials.map((m) => [m, planMaterial(m, options)])))),
  });
  await watching.refresh();
  return {
    host,
    events,
    stop: watching.stop,
    occluding: () => occluders.flatMap(({ transforms }) => [...transforms].filter((_, i) => i % 16 === 12)).sort(),
    async play(frames, change = () => {}) {
      for (let i = 0; i < frames; i++) {
        change(i);
        host.frame();
        await vi.advanceTimersByTimeAsync(300);
      }
    },
  };
}

test('materials are announced in their first frame and their last, and stopping unhooks the scene', async () => {
  const meshes = [{ material: leaves, transforms: matricesAt(1) }];
  const scene = await watch(meshes);
  meshes[0].material = stone;
  scene.host.frame();
  expect(scene.events).toEqual(['+leaves', '+stone', '-leaves']);
  scene.stop();
  expect(scene.host.callbacks.size).toBe(0);
});

test('a felled instance and a removed mesh stop occluding', async () => {
  const meshes = [
    { material: leaves, transforms: matricesAt(1, 2, 3) },
    { material: leaves, transforms: matricesAt(4) },
  ];
  const scene = await watch(meshes);
  meshes[0].transforms = matricesAt(1, 3);
  meshes.pop();
  await scene.play(4);
  expect(scene.occluding()).toEqual([1, 3]);
});

test("a game's culling, by hiding or by rewriting instances, leaves the forest whole", async () => {
  const meshes = [
    { material: leaves, transforms: matricesAt(1, 2, 3) },
    { material: leaves, transforms: matricesAt(4) },
  ];
  const scene = await watch(meshes);
  meshes[1].visible = false;
  for (const shown of [[1], [2, 3], [3]]) {
    meshes[0].transforms = matricesAt(...shown);
    await scene.play(4);
  }
  expect(scene.occluding()).toEqual([1, 2, 3, 4]);
});

test('a hidden collider, a hidden level of detail and a thing that moves do not occlude', async () => {
  const cart = { material: stone, transforms: matricesAt(5) };
  const scene = await watch([
    cart,
    { material: stone, transforms: matricesAt(6), visible: false },
    { material: leaves, transforms: matricesAt(7) },
    { material: leaves, transforms: matricesAt(7), visible: false },
  ]);
  expect(scene.occluding()).toEqual([5, 7]);
  await scene.play(4, (i) => (cart.transforms = matricesAt(10 + i)));
  expect(scene.occluding()).toEqual([7]);
  await scene.play(4);
  expect(scene.occluding()).toEqual([7]);
});

test('the option "occluders" overrides the choice', async () => {
  const hidden = { name: 'proxy', material: stone, transforms: matricesAt(1), visible: false };
  const scene = await watch([hidden, { material: leaves, transforms: matricesAt(2) }], { occluders: 'proxy' });
  expect(scene.occluding()).toEqual([1]);
});

test('a selector picks by name, pattern, object, parent, list or function', () => {
  const parent = { name: 'Trees' };
  const mesh = { name: 'oak', parent };
  const picks = ['oak', 'leaves', /^tree/gi, parent, leaves, ['elm', mesh], (_, material) => material === leaves];
  for (const selector of picks) expect(selects(selector, mesh, leaves)).toBe(true);
  for (const selector of ['oa', /elm/, stone, []]) expect(selects(selector, mesh, leaves)).toBe(false);
});

test('bad weather is refused whole', () => {
  const scene = {};
  expect(() => weatherOf(scene).set({ overcast: 0.5, wetness: NaN })).toThrow(/wetness.*0 to 1/);
  expect(weatherOf(scene).overcast).toBe(0);
});
