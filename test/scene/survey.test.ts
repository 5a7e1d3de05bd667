import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { followList } from '../../src/core/lists.ts';
import { selects } from '../../src/scene/selector.ts';
import { weatherOf } from '../../src/scene/weather.ts';
import { bark, leaves, matricesAt, solid, stone, watch } from './fake-host.ts';

beforeAll(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterAll(() => void vi.useRealTimers());

test('a material is announced in its first frame, outlasts its last mesh for a while, and stopping unhooks', async () => {
  const meshes = [{ material: leaves, transforms: matricesAt(1) }];
  const scene = await watch(meshes);
  meshes[0].material = stone;
  scene.host.frame();
  expect(scene.events).toEqual(['+leaves', '+stone']);
  await scene.play(70);
  expect(scene.events).toEqual(['+leaves', '+stone', '-leaves']);
  scene.stop();
  expect(scene.host.callbacks.size).toBe(0);
});

test('a felled instance and a removed mesh stop occluding within half a second', async () => {
  const meshes = [
    { material: leaves, transforms: matricesAt(1, 2, 3) },
    { material: leaves, transforms: matricesAt(4) },
  ];
  const scene = await watch(meshes);
  meshes[0].transforms = matricesAt(1, 3);
  meshes.pop();
  await scene.play(5);
  expect(scene.occluding()).toEqual([1, 3]);
});

test('a hidden collider and a hidden level of detail do not occlude, and a hidden plant does', async () => {
  const tree = { material: leaves, transforms: matricesAt(20) };
  const scene = await watch([
    tree,
    { material: stone, transforms: matricesAt(6), visible: false },
    { material: leaves, transforms: matricesAt(7) },
    { material: leaves, transforms: matricesAt(7), visible: false },
  ]);
  tree.visible = false;
  await scene.play(10);
  expect(scene.occluding()).toEqual([7, 20]);
  expect(scene.counts.solves).toBe(1);
});

test('a thing blocks no light while it moves, and blocks it again at rest', async () => {
  const cart = { material: stone, transforms: matricesAt(5) };
  const scene = await watch([cart]);
  await scene.play(50, (i) => (cart.transforms = matricesAt(10 + i)));
  expect(scene.occluding()).toEqual([]);
  await scene.play(15);
  expect(scene.occluding()).toEqual([59]);
  expect(scene.counts.solves).toBe(3);
});

test('a swaying tree stays in the light, and one that is carried off leaves it', async () => {
  const tree = { material: leaves, transforms: matricesAt(5) };
  const scene = await watch([tree]);
  await scene.play(50, (i) => (tree.transforms[4] = 0.02 * Math.sin(i)));
  expect([scene.occluding(), scene.counts.solves]).toEqual([[5], 1]);
  await scene.play(50, (i) => (tree.transforms = matricesAt(6 + i)));
  expect([scene.occluding(), scene.counts.solves]).toEqual([[], 2]);
});

test('bullets, sparks and falling leaves start no solve, and bullets not even a survey', async () => {
  const meshes = [{ material: bark, transforms: matricesAt(5) }];
  const scene = await watch(meshes);
  await scene.play(100, (i) => {
    meshes.push({ material: stone, transforms: matricesAt(i) });
    if (meshes.length > 3) meshes.splice(1, 1);
  });
  expect(scene.counts).toEqual({ surveys: 1, solves: 1 });
  const swarms = [stone, leaves].map((material) => ({ material }));
  meshes.splice(1, 3, ...swarms);
  await scene.play(100, (i) => swarms.forEach((swarm) => (swarm.transforms = matricesAt(i, [i, 3], [i, 7]))));
  expect([scene.occluding(), scene.counts.solves]).toEqual([[5], 1]);
});

test('rewritten vertices are seen, in terrain that never rests too', async () => {
  const terrain = { material: { name: 'terrain', declaredRole: 'ground' }, transforms: matricesAt(0), version: 0 };
  const scene = await watch([terrain]);
  await scene.play(40, (i) => {
    const { positions, indices } = solid();
    Object.assign(terrain, {
      version: i + 1,
      geometry: { indices, positions: positions.map((at, k) => at + (k % 3 ? 0 : i)) },
    });
  });
  expect(scene.occluders()[0].geometry.positions[0]).toBeGreaterThan(25);
  await scene.play(15);
  expect(scene.occluders()[0].geometry).toBe(terrain.geometry);
});

test('a frame looks at a small part of a large, still scene, and at a new mesh at once', async () => {
  const meshes = Array.from({ length: 20_000 }, (_, i) => ({ material: stone, transforms: matricesAt(i) }));
  const scene = await watch(meshes);
  await scene.play(10);
  scene.host.visits = 0;
  meshes.splice(5000, 1);
  meshes.push({ material: leaves, transforms: matricesAt(-1) });
  scene.host.frame();
  expect(scene.events).toContain('+leaves');
  expect(scene.host.visits).toBeLessThan(600);
  meshes[123].transforms = matricesAt(-7);
  await scene.play(50);
  expect(scene.occluding().slice(0, 3)).toEqual([-7, -1, 0]);
  expect(scene.occluding()).toHaveLength(20_000);
});

test('plants over 150 units tall mean centimetres, unless they are hidden templates or a call says otherwise', async () => {
  const giant = { material: leaves, geometry: solid(10, 800), transforms: matricesAt(0) };
  const { host, settle } = await watch([giant]);
  expect(host.context.metresPerUnit).toBe(0.01);
  const retract = host.context.facts.metresPerUnit.state(0.3);
  expect(host.context.metresPerUnit).toBe(0.3);
  retract();
  giant.visible = false;
  host.scene.children.push({ material: leaves, transforms: matricesAt(9) });
  await settle();
  expect(host.context.metresPerUnit).toBe(1);
});

test('a followed list tells exactly what left and what came', () => {
  const lists = fc.shuffledSubarray([...Array(12).keys()]);
  fc.assert(
    fc.property(lists, lists, (before, after) => {
      const [known, members] = [[...before], new Set(before)];
      followList(
        known,
        after,
        (item) => members.delete(item),
        (item) => members.add(item),
      );
      expect(known).toEqual(after);
      expect(members).toEqual(new Set(after));
    }),
    { seed: 1 },
  );
});

test('after any history of adding, moving, regrouping and removing, the occluders are those of a fresh survey', async () => {
  const step = fc.tuple(fc.nat(6), fc.nat(30), fc.nat(30), fc.nat(12));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const groups = [{ children: [] }, { children: [] }];
      const root = [...groups];
      const scene = await watch(root);
      for (const [turn, [act, a, b, frames]] of steps.entries()) {
        const { children } = groups[a % 2];
        const mesh = children[b % children.length];
        const places = Array.from({ length: 1 + (a % 4) }, (_, i) => [10 * turn, 10 * i]);
        if (act < 2 || !mesh)
          children.splice(b % 3, 0, { material: [leaves, bark, stone][b % 3], transforms: matricesAt(...places) });
        else if (act === 2) mesh.transforms = matricesAt(...places);
        else if (act === 3) mesh.transforms = mesh.transforms.slice(16);
        else if (act === 4) groups[1 - (a % 2)].children.push(...children.splice(children.indexOf(mesh), 1));
        else if (act === 5) children.splice(children.indexOf(mesh), 1);
        else if (root.length > 1) root.pop();
        else root.push(groups[1]);
        await scene.play(frames % 7);
      }
      await scene.play(15);
      expect(scene.places()).toEqual((await watch(root)).places());
    }),
    { seed: 2, numRuns: 60 },
  );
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
