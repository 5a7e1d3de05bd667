import { hashNumbers } from '../../src/core/maths.ts';
import { SceneContext } from '../../src/scene/context.ts';

export const CARD = { positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]), indices: new Uint32Array([0, 1, 2]) };

export const matricesAt = (...xs) =>
  new Float32Array(xs.flatMap((x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]));

/** A scene with no engine. Its meshes are `{ name, material, transforms, visible }`, and `frame` draws it. */
export function fakeHost(meshes) {
  const callbacks = new Set();
  const look = {
    textureNames: [],
    color: [0.5, 0.5, 0.5],
    opacity: 1,
    alphaMode: 'opaque',
    metalness: 0,
    roughness: 1,
  };
  const host = {
    scene: {},
    callbacks,
    frame: () => callbacks.forEach((callback) => callback()),
    onFrame: (callback) => (callbacks.add(callback), () => callbacks.delete(callback)),
    onDispose: () => () => {},
    updateTransforms() {},
    readWorld() {},
    forEachDrawable: (visit) => meshes.forEach((mesh) => visit(mesh, mesh.material)),
    fingerprint: ({ transforms, visible = true }) => hashNumbers(+visible, transforms),
    describeMesh: ({ name = '', visible = true }) => ({ name, visible, animated: false, decoration: false }),
    readInstances: ({ transforms }) => [{ geometry: CARD, transforms: transforms.slice() }],
    describeMaterial: (material) => ({ ...look, ...material }),
  };
  return Object.assign(host, { context: new SceneContext(host) });
}
