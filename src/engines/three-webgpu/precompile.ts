import { Group, type Material, type Mesh, type Renderer } from 'three/webgpu';
import type { View } from '../three-common/patcher.ts';
import type { Loose } from './stages.ts';

/** A mesh as it would be with another material, outside the scene. */
function wearing(mesh: Mesh, material: Material): Mesh {
  const own = { material, children: [], parent: null, frustumCulled: false, _listeners: undefined };
  return Object.assign(Object.create(mesh), own, { updateMatrixWorld() {}, onBeforeRender() {}, onAfterRender() {} });
}

/** Compiles, in the background, the programs that these meshes would need with these materials. */
export async function compileAs(
  { host: { renderer, scene }, camera, target, outputs }: View<Renderer>,
  dressed: readonly { material: Material; meshes: readonly Mesh[] }[],
): Promise<void> {
  const root = new Group();
  root.children = dressed.flatMap(({ material, meshes }) => meshes.map((mesh) => wearing(mesh, material)));
  const [ownTarget, ownOutputs] = [renderer.getRenderTarget(), renderer.getMRT()];
  // three would tell the scene that a frame has begun.
  const hook = Object.getOwnPropertyDescriptor(scene, 'onBeforeRender');
  Object.defineProperty(scene, 'onBeforeRender', { value() {}, configurable: true });
  renderer.setMRT(outputs as Loose).setRenderTarget(target as Loose);
  const compiling = renderer.compileAsync(root, camera, scene);
  renderer.setMRT(ownOutputs).setRenderTarget(ownTarget);
  if (hook) Object.defineProperty(scene, 'onBeforeRender', hook);
  else delete (scene as Loose).onBeforeRender;
  await compiling;
}
