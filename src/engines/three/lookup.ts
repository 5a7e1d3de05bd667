import type { IUniform } from 'three';
import type { Forest } from '../../features/forest/forest.ts';
import { Lookup, LOOKUP_TEXTURE, LOOKUP_UNIFORMS } from '../../features/forest/lookup.ts';
import type { DataTexture } from '../../core/texture.ts';
import { textures } from '../three-common/textures.ts';

export interface ForestLookup {
  /** Declares `vec4 forestLight(vec3 position, vec3 normal, vec3 sky)`. */
  glsl: string;
  /** Spread these into the material's. They keep themselves up to date. */
  uniforms: Record<string, IUniform>;
  dispose(): void;
}

/** The forest's light, for a `ShaderMaterial`. */
export function forestLookup(forest: Forest): ForestLookup {
  const lookup = new Lookup(forest);
  const held: DataTexture[] = [];
  const live = (get: () => unknown): IUniform => Object.defineProperty({}, 'value', { get }) as IUniform;
  return {
    glsl: lookup.glsl,
    uniforms: {
      [LOOKUP_UNIFORMS]: live(() => lookup.uniforms),
      [LOOKUP_TEXTURE]: live(() => textures.bind(held, 0, lookup.texture)),
    },
    dispose: () => textures.release(held),
  };
}
