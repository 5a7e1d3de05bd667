import type { Light } from '@babylonjs/core/Lights/light.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { effectsMoveVertices } from '../../patch/attach.ts';
import { remember } from '../../core/remember.ts';
import type { SunEngine } from '../../features/sun/engine.ts';
import type { SoftSunOptions } from '../../features/sun/options.ts';
import { SoftSun } from '../../features/sun/soft-sun.ts';
import { hashInput } from '../pose.ts';
import { isShown, sourceOf } from './geometry.ts';
import { hostForCall, type BabylonHost } from './host.ts';
import { BabylonMaps } from './shadow-maps.ts';

const MOVES_VERTEX =
  /\b(positionUpdated|worldPos|finalWorld|gl_Position|vertexOutputs\.position)[\w.[\]]*\s*[-+*/]?=(?!=)/;

const movedByPlugin = new WeakMap<MaterialPluginBase, boolean>();

function readsAsMoving(plugin: MaterialPluginBase): boolean {
  const code = plugin.getCustomCode('vertex', plugin['_material'].shaderLanguage);
  return MOVES_VERTEX.test(Object.values(code || {}).join());
}

const pluginMovesVertices = (plugin: MaterialPluginBase): boolean => remember(movedByPlugin, plugin, readsAsMoving);

function movesVertices(material: Material | null): boolean {
  if (!material) return false;
  // Shader, node and custom materials may do anything.
  if (
    material.shadowDepthWrapper ||
    'shaderPath' in material ||
    'attachedBlocks' in material ||
    'CustomParts' in material
  )
    return true;
  return effectsMoveVertices(material) || !!material.pluginManager?._plugins.some(pluginMovesVertices);
}

/** Where a ShaderMaterial keeps what it has been given. */
const SHADER_INPUTS = [
  '_floats',
  '_ints',
  '_floatsArrays',
  '_vectors2',
  '_vectors3',
  '_vectors4',
  '_matrices',
  '_textures',
];

/** Shader and node materials move vertices by their inputs. Of any other that does, nothing is known. */
function hashShaping(hash: number, material: Material | null): number {
  if (!material || !movesVertices(material)) return hash;
  if ('attachedBlocks' in material) {
    for (const block of (material as NodeMaterial).getInputBlocks())
      if (block.isUniform && !block.isSystemValue) hash = hashInput(hash, block.value);
    return hash;
  }
  if (!('shaderPath' in material)) return NaN;
  const source = material.getEffect()?.vertexSourceCode;
  for (const store of SHADER_INPUTS) {
    const inputs = (material as unknown as Record<string, Record<string, unknown>>)[store];
    for (const name in inputs) if (!source || source.includes(name)) hash = hashInput(hash, inputs[name]);
  }
  return hash;
}

function poseOf(mesh: AbstractMesh): number {
  const { skeleton, morphTargetManager: morphs, bakedVertexAnimationManager: baked, subMeshes } = sourceOf(mesh);
  let hash = hashInput(0, baked?.time);
  // The skeleton takes its pose from linked nodes only when it is prepared.
  skeleton?.prepare();
  for (const bone of skeleton?.bones ?? []) hash = hashInput(hash, bone.getFinalMatrix().m);
  for (let i = 0; morphs && i < morphs.numTargets; i++) hash = hashInput(hash, morphs.getTarget(i).influence);
  for (const subMesh of subMeshes) hash = hashShaping(hash, subMesh.getMaterial());
  return hash;
}

function sunEngine(host: BabylonHost): SunEngine<AbstractMesh> {
  return {
    host,
    isShown,
    poseOf,
    createMaps: (size, tiles) => new BabylonMaps(host.scene, size, tiles),
    readsOwnShadow: (mesh) => mesh.receiveShadows,
    deforms(mesh) {
      const source = sourceOf(mesh);
      if (source.skeleton || source.morphTargetManager || source.bakedVertexAnimationManager) return true;
      for (let i = 0; i < source.subMeshes.length; i++)
        if (movesVertices(source.subMeshes[i].getMaterial())) return true;
      return false;
    },
    setOwnShadow(light: Light, on) {
      const was = light.shadowEnabled;
      light.shadowEnabled = on;
      return was;
    },
  };
}

/** Gives the sun true penumbrae, in place of its own shadow map, until `dispose`. */
export async function softSun(scene: Scene, options: SoftSunOptions = {}): Promise<SoftSun> {
  return SoftSun.start(sunEngine(hostForCall('softSun', scene)), options);
}
