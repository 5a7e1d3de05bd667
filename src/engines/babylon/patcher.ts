import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { TextureCache } from '../../patch/bindings.ts';
import type { Patcher } from '../../patch/patcher.ts';
import type { SceneContext } from '../../scene/context.ts';
import { freeTextureUnits, refusal } from './materials.ts';
import { PatchPlugin, PLUGIN_NAME } from './plugin.ts';

export function createPatcher(context: SceneContext, textures: TextureCache<BaseTexture>): Patcher<Material> {
  return {
    refusal,
    freeTextureUnits,
    setPatch(material, patch) {
      const plugin = material.pluginManager?.getPlugin<PatchPlugin>(PLUGIN_NAME);
      if (!patch) plugin?.remove();
      else if (plugin) plugin.setPatch(patch);
      else new PatchPlugin(material, patch, context, textures);
    },
  };
}
