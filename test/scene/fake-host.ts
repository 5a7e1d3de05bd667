import { vi } from 'vitest';
import { hashNumbers } from '../../src/core/maths.ts';
import { OccluderPicker } from '../../src/light/occluders.ts';
import { SceneContext } from '../../src/scene/context.ts';
import { Survey } from '../../src/scene/survey.ts';

const tetrahedron = [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2];

/** A solid 4 m wide and `height` tall, whose faces are repeated to give it as many triangles as a level would have. */
export const solid = (repeats = 10, height = 8) => ({
  positions: new Float32Array([0, height, 0, -2, 0, -2, 2, 0, -2, 0, 0, 2]),
  indices: new Uint32Array(Array(repeats).fill(tetrahedron).flat()),
});
export const BILLBOARD = {
  positions: new Float32Array([-2, 0, 0, 2, 0, 0, 2, 8, 0, -2, 8, 0]),
  indices: new Uint32Array([0, 1, 2, 0, 2, 3]),
};
const SOLID = solid();

export const [leaves, bark, stone] = [
  { name: 'leaves', declaredRole: 'leaf' },
  { name: 'bark', declaredRole: 'bark' },
  { name: 'stone', declaredRole: 'other' },
];

/** Each place is an X, or an X and a Z. */
export const matricesAt = (...places) =>
  new Float32Array(
    places.flatMap((place) => {
      const [x, z = 0] = [place].flat();
      return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, z, 1];
    }),
  );

/** Level, and a quarter turn wide. A yaw of 0 looks along +Z. */
export function readView(view) {
  const { eye = [0, 0, -50], yaw = 0, zoom = 1 } = view.camera;
  const [right, forward] = [
    [Math.cos(yaw), 0, -Math.sin(yaw)],
    [Math.sin(yaw), 0, Math.cos(yaw)],
  ];
  [right, [0, 1, 0], [0, 0, 0], forward].forEach((axis, row) => {
    for (let i = 0; i < 3; i++) view.toClip[4 * i + row] = axis[i];
    view.toClip[12 + row] = -axis.reduce((sum, value, i) => sum + value * eye[i], 0);
  });
  Object.assign(view.eye, eye);
  Object.assign(view.forward, forward);
  view.zoom = zoom;
}

/** A scene with no engine. Its objects are `{ name, material, geometry, transforms, visible, instanced, children }`. */
export function fakeHost(children) {
  const callbacks = new Set();
  const look = {
    textureNames: [],
    color: [0.5, 0.5, 0.5],
    opacity: 1,
    alphaMode: 'opaque',
    metalness: 0,
    roughness: 1,
  };
  const shot = { camera: {}, derived: false, shareOfCanvas: 1, onCanvas: true };
  const host = {
    scene: { children },
    camera: shot.camera,
    patcher: {},
    callbacks,
    visits: 0,
    frame: () => callbacks.forEach((callback) => callback(shot)),
    onShot: (callback) => (callbacks.add(callback), () => callbacks.delete(callback)),
    onDispose: () => () => {},
    expectedShots: () => [shot],
    readView,
    readOrigin() {},
    sees: () => true,
    forEachDirectionalLight() {},
    updateTransforms: () => [].values(),
    childrenOf: (node) => node.children ?? [],
    materialsOf: ({ material }) => (host.visits++, material ? [material] : []),
    fingerprint: ({ transforms, visible = true }) => hashNumbers(+visible, transforms),
    shapeVersion: ({ version = 0 }) => version,
    instanceCount(mesh) {
      mesh.instanced ||= mesh.transforms.length !== 16;
      return mesh.instanced ? mesh.transforms.length / 16 || 1 : 0;
    },
    describeMesh: ({ name = '', visible = true }) => ({ name, visible, animated: false, decoration: false }),
    readInstances: ({ geometry = SOLID, transforms }) => [{ slot: 0, geometry, transforms: transforms.slice() }],
    describeMaterial: (material) => ({ ...look, ...material }),
  };
  return Object.assign(host, { context: new SceneContext(host) });
}

/** Watches objects as lightForest does, on a faked clock. */
export async function watch(objects, options = {}, camera = {}) {
  const host = fakeHost(objects);
  Object.assign(host.camera, camera);
  const picker = new OccluderPicker(host.context, options);
  const events = [];
  const counts = { surveys: 0, solves: 0 };
  let picked;
  const listener = {
    materialAdded: ({ name }) => events.push(`+${name}`),
    materialRemoved: ({ name }) => events.push(`-${name}`),
    *surveyed(materials) {
      const before = picked?.weighty;
      picked = yield* picker.pick(materials);
      counts.surveys++;
      counts.solves += +(before !== picked.weighty);
    },
  };
  const survey = Survey.watch(host, listener);
  await survey.refresh();
  const places = () =>
    picked.occluders.flatMap(({ transforms: m }) =>
      Array.from({ length: m.length / 16 }, (_, i) => [m[16 * i + 12], m[16 * i + 14]]),
    );
  return {
    host,
    events,
    counts,
    stop: () => survey.unwatch(listener),
    settle: () => survey.refresh(),
    occluders: () => picked.occluders,
    places: () => places().sort((a, b) => a[0] - b[0] || a[1] - b[1]),
    /** The X of each instance that blocks light. */
    occluding: () =>
      places()
        .map(([x]) => x)
        .sort((a, b) => a - b),
    /** At ten frames a second. */
    async play(frames, change = () => {}) {
      for (let i = 0; i < frames; i++) {
        change(i);
        host.frame();
        // A survey takes a few tasks, and none of the faked time.
        for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setImmediate(resolve));
        vi.advanceTimersByTime(101);
      }
    },
  };
}
