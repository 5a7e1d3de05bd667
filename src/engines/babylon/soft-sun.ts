import type { Light } from '@babylonjs/core/Lights/light.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { effectsMoveVertices } from '../../patch/attach.ts';
import { remember } from '../../core/remember.ts';
import type { SunEngine } from '../../features/sun/engine.ts';
import type { SoftSunOptions } from '../../features/sun/options.ts';
import { SoftSun } from '../../features/sun/soft-sun.ts';
import { hostOf } from './host.ts';
import { PLUGIN_NAME } from './plugin.ts';
import { BabylonMaps } from './shadow-maps.ts';

const MOVES_VERTEX =
  /\b(positionUpdated|worldPos|finalWorld|gl_Position|vertexOutputs\.position)[\w.[\]]*\s*[-+*/]?=(?!=)/;

const movedByPlugin = new WeakMap<MaterialPluginBase, boolean>();

function readsAsMoving(plugin: MaterialPluginBase): boolean {
  const code = plugin.name !== PLUGIN_NAME && plugin.getCustomCode('vertex', plugin['_material'].shaderLanguage);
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

function sunEngine(scene: Scene): SunEngine<AbstractMesh> {
  return {
    host: hostOf(scene),
    createMaps: (size, tiles) => new BabylonMaps(scene, size, tiles),
    isShown: (mesh) =>
      mesh.isVisible &&
      mesh.visibility > 0 &&
      mesh.isEnabled() &&
      !!(mesh.layerMask & (scene.activeCamera?.layerMask ?? -1)),
    deforms(mesh) {
      const source = (mesh as InstancedMesh).sourceMesh ?? mesh;
      if (source.skeleton || source.morphTargetManager || source.bakedVertexAnimationManager) return true;
      if (source.getVertexBuffer('position')?.isUpdatable()) return true;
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
  if (!Array.isArray(scene?.meshes)) throw new TypeError('softSun: the first argument must be a Babylon.js Scene.');
  return SoftSun.start(sunEngine(scene), options);
}
