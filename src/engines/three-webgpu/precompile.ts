import { Group, type Light, type Material, type Mesh, type Renderer } from 'three/webgpu';
import { breathe } from '../../core/slices.ts';
import type { View } from '../three-common/patcher.ts';
import type { Loose } from './stages.ts';

/** A mesh as it would be with another material, outside the scene. */
function wearing(mesh: Mesh, material: Material): Mesh {
  const own = { material, children: [], parent: null, frustumCulled: false, _listeners: undefined };
  return Object.assign(Object.create(mesh), own, { updateMatrixWorld() {}, onBeforeRender() {}, onAfterRender() {} });
}

/** Builds a mesh's program before it returns, and resolves once the GPU has compiled it. */
function submit({ host: { renderer, scene }, camera, target, outputs }: View<Renderer>, mesh: Mesh): Promise<unknown> {
  const root = new Group();
  root.children = [mesh];
  const [ownTarget, ownOutputs] = [renderer.getRenderTarget(), renderer.getMRT()];
  // three would tell the scene that a frame has begun.
  const hook = Object.getOwnPropertyDescriptor(scene, 'onBeforeRender');
  Object.defineProperty(scene, 'onBeforeRender', { value() {}, configurable: true });
  renderer.setMRT(outputs as Loose).setRenderTarget(target as Loose);
  const compiling = renderer.compileAsync(root, camera, scene);
  renderer.setMRT(ownOutputs).setRenderTarget(ownTarget);
  if (hook) Object.defineProperty(scene, 'onBeforeRender', hook);
  else delete (scene as Loose).onBeforeRender;
  return compiling;
}

/** A light's node frees its map in a build without shadows, so the map is hidden from it: the old programs need it. */
function withoutShadow<Result>(light: Light | undefined, material: Loose, build: () => Result): Result {
  if (!light?.castShadow) return build();
  const { setupLightingModel } = material;
  let restore: (() => void) | undefined;
  const hideMap = (builder: Loose): void => {
    const node = builder.lightsNode.getLightNodes(builder).find((it: Loose) => it.light === light);
    if (!node || restore) return;
    const { shadowNode } = node;
    node.shadowNode = null;
    restore = () => (node.shadowNode = shadowNode);
  };
  material.setupLightingModel = function (builder: Loose): unknown {
    const model = setupLightingModel.call(this, builder);
    const { start } = model;
    return Object.assign(model, { start: (...given: unknown[]) => (hideMap(builder), start.apply(model, given)) });
  };
  light.castShadow = false;
  try {
    return build();
  } finally {
    light.castShadow = true;
    material.setupLightingModel = setupLightingModel;
    restore?.();
  }
}

/** Compiles, in the background, the programs that these meshes would need with these materials, once `silenced` casts no more. */
export async function compileAs(
  view: View<Renderer>,
  dressed: readonly { material: Material; meshes: readonly Mesh[] }[],
  silenced: Light | undefined,
): Promise<void> {
  const compiling = [];
  for (const { material, meshes } of dressed) {
    for (const mesh of meshes) {
      await breathe();
      compiling.push(withoutShadow(silenced, material, () => submit(view, wearing(mesh, material))));
    }
  }
  await Promise.all(compiling);
}
