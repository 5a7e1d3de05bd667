import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { bark, BILLBOARD, leaves, matricesAt, solid, stone, watch } from './fake-host.ts';

beforeAll(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterAll(() => void vi.useRealTimers());

const SPOTS = Array.from({ length: 400 }, (_, i) =>
  [0.754878, 0.56984].map((step) => Math.fround(140 * ((i * step) % 1) - 70)),
);
const sorted = (places) => places.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
const twice = (places) => sorted([...places, ...places]);
const away = ([x, z], { eye }) => Math.hypot(x - eye[0], z - eye[2]);
const inView = ([x, z], { eye, yaw }, margin = 0.15) =>
  Math.cos(Math.atan2(x - eye[0], z - eye[2]) - yaw) > Math.cos(Math.PI / 4 + margin);

/** A trunk and a crown in each ring. `fade` is how far a ring reaches into the next. */
function rings(radii, fade, cloned) {
  const meshes = radii.flatMap((radius, level) =>
    [bark, leaves].map((material) => ({
      material: cloned ? { ...material, name: `${material.name} ${level}` } : material,
      geometry: solid(40 >> level),
      instanced: true,
      within: [radii[level - 1] ?? 0, radius + fade],
    })),
  );
  const fill = (camera) => {
    for (const mesh of meshes)
      mesh.transforms = matricesAt(
        ...SPOTS.filter((spot) => away(spot, camera) >= mesh.within[0] && away(spot, camera) < mesh.within[1]),
      );
  };
  return { meshes, fill };
}

test.each([
  ['plain', 0, false],
  ['fading', 5, false],
  ['fading, each with its own materials', 5, true],
])('every tree of %s distance rings counts once, all through a walk', async (_, fade, cloned) => {
  const { meshes, fill } = rings([15, 40, Infinity], fade, cloned);
  const start = { eye: [0, 2, 0], yaw: 0 };
  fill(start);
  const scene = await watch(meshes, {}, start);
  const { camera } = scene.host;
  await scene.play(100, (i) => {
    expect(scene.places()).toEqual(twice(SPOTS));
    camera.eye = [60 * Math.sin(i / 16), 2, 0];
    fill(camera);
  });
  await scene.play(10);
  const { solves } = scene.counts;
  await scene.play(30, () => fill(camera));
  expect(scene.counts.solves).toBe(solves);
  expect(scene.places()).toEqual(twice(SPOTS));
});

test('a tree counts once as it fades into its billboard, and not at all when that is felled', async () => {
  const near = { material: leaves, transforms: matricesAt(1, 10, 20) };
  const far = { material: { ...leaves, name: 'cards' }, geometry: BILLBOARD, transforms: matricesAt(20, 30, 40) };
  const scene = await watch([near, far]);
  expect(scene.occluding()).toEqual([1, 10, 20, 30, 40]);
  near.transforms = matricesAt(1, 10);
  await scene.play(6);
  expect(scene.occluding()).toEqual([1, 10, 20, 30, 40]);
  far.transforms = matricesAt(30, 40);
  await scene.play(6);
  expect(scene.occluding()).toEqual([1, 10, 30, 40]);
});

test.each([
  ['plants', leaves],
  ['rocks', stone],
])('%s that a game culls by its frustum stay, and one that it fells goes', async (_, material) => {
  let standing = SPOTS;
  const mesh = { material, transforms: matricesAt(...SPOTS) };
  const scene = await watch([mesh], {}, { eye: [0, 2, 0], yaw: 0 });
  const { camera } = scene.host;
  const turnTo = async (yaw) => {
    camera.yaw = yaw;
    mesh.transforms = matricesAt(...standing.filter((spot) => inView(spot, camera) || away(spot, camera) < 8));
    await scene.play(6);
  };
  for (const yaw of [0.1, 1, 3, 3.5, 0]) await turnTo(yaw);
  expect([scene.places(), scene.counts.solves]).toEqual([sorted(SPOTS), 1]);

  const [ahead, behind] = [0, 3].map((yaw) =>
    SPOTS.find(
      (spot) => inView(spot, { eye: camera.eye, yaw }, -0.3) && away(spot, camera) > 10 && away(spot, camera) < 30,
    ),
  );
  standing = SPOTS.filter((spot) => spot !== ahead && spot !== behind);
  await turnTo(0);
  expect(scene.places()).toEqual(sorted([...standing, behind]));
  await turnTo(3);
  expect(scene.places()).toEqual(sorted(standing));
});

test('trees that a game culls by distance leave the same forest as a fresh call finds', async () => {
  const row = Array.from({ length: 2000 }, (_, i) => [i / 2 - 30, (i % 5) * 4 - 8]);
  const near = (camera) => row.filter((spot) => away(spot, camera) < 30);
  const mesh = { material: leaves, transforms: matricesAt(...near({ eye: [0, 0, 0] })) };
  const scene = await watch([mesh], {}, { eye: [0, 2, 0], yaw: Math.PI / 2 });
  await scene.play(500, (i) => {
    scene.host.camera.eye = [i, 2, 0];
    mesh.transforms = matricesAt(...near(scene.host.camera));
  });
  await scene.play(6);
  expect(scene.places()).toEqual(sorted(near(scene.host.camera)));
});

test.each([false, true])(
  'of two felled trees, the one that has not regrown stays gone (walking: %s)',
  async (walking) => {
    const mesh = { material: leaves, transforms: matricesAt(...SPOTS) };
    const scene = await watch([mesh], {}, { eye: [0, 2, 0], yaw: 0 });
    const [, b, ...others] = SPOTS;
    for (const [turn, standing] of [others, [...others, b], others, [b, ...others]].entries()) {
      if (walking) Object.assign(scene.host.camera, { eye: [3 * turn, 2, 1], yaw: turn });
      mesh.transforms = matricesAt(...standing);
      await scene.play(6);
      expect(scene.places()).toEqual(sorted(standing));
    }
  },
);

test('a clearing that is cut while the camera turns is no culling, and debris leaves nothing behind', async () => {
  const trees = { material: leaves, transforms: matricesAt(...SPOTS) };
  const debris = { material: stone, transforms: matricesAt() };
  const scene = await watch([trees, debris], {}, { eye: [0, 2, 0], yaw: 0 });
  const standing = SPOTS.filter(([x, z]) => Math.hypot(x - 10, z) > 25);
  trees.transforms = matricesAt(...standing);
  for (let burst = 0; burst < 8; burst++) {
    scene.host.camera.yaw += 0.5;
    debris.transforms = matricesAt(...SPOTS.slice(0, 50 * (burst % 3)).map(([x, z]) => [x + burst + 0.5, z]));
    await scene.play(6);
    expect(scene.places()).toHaveLength(standing.length + debris.transforms.length / 16);
  }
});

test('the parts of one tree all count, and levels that a shader chooses between count once', async () => {
  const at = matricesAt(1, 20);
  const parts = await watch(
    [leaves, { ...leaves, name: 'blossom' }, bark].map((material) => ({ material, transforms: at })),
  );
  expect(parts.occluding()).toEqual([1, 1, 1, 20, 20, 20]);
  const levels = await watch(
    [0, 1].map((i) => ({ name: `fir_LOD${i}`, material: leaves, geometry: solid(20 >> i), transforms: at })),
  );
  expect(levels.occluding()).toEqual([1, 20]);
});
