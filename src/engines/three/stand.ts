import { MeshDepthMaterial, RGBADepthPacking, type Material, type Mesh, type Scene, type WebGLRenderer } from 'three';
import type { Effect } from '../../patch/effect.ts';
import { Patch } from '../../patch/patch.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import type { PlantForestOptions } from '../../features/stand/options.ts';
import { Stand } from '../../features/stand/stand.ts';
import type { ThreeHost } from '../three-common/host.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import { threeStandEngine } from '../three-common/stand.ts';
import { hostOf } from './patcher.ts';
import { patchVertexShader } from './shader.ts';

export type * from '../../features/stand/public.ts';

/** Shadow maps run no hook of a mesh's material, so its casters get a depth material with the same vertex stage. */
function swayInShadows(host: ThreeHost<WebGLRenderer>, effect: Effect, casters: readonly Mesh[]): () => void {
  const patch = new Patch([effect]);
  const depth = new MeshDepthMaterial({ depthPacking: RGBADepthPacking });
  const uniform = {
    get value() {
      patch.update(host.context);
      return patch.uniforms;
    },
  };
  depth.customProgramCacheKey = () => `og${patch.programId}`;
  depth.onBeforeCompile = (shader) => {
    shader.uniforms[UNIFORMS] = uniform;
    shader.vertexShader = patchVertexShader(shader.vertexShader, patch, 'normal');
  };
  for (const mesh of casters) mesh.customDepthMaterial = depth;
  return () => {
    for (const mesh of casters) mesh.customDepthMaterial = undefined;
    depth.dispose();
  };
}

/** Draws a forest of any size about the camera, until `dispose`. */
export async function plantForest(
  scene: Scene,
  options: PlantForestOptions & RendererOptions<WebGLRenderer>,
): Promise<Stand> {
  const host = hostForCall('plantForest', 'three', hostOf, scene, options);
  return Stand.plant(
    threeStandEngine(host, (_material: Material, effect, casters) => swayInShadows(host, effect, casters)),
    options,
  );
}
