import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { Forest } from '../../features/forest/forest.ts';
import { Lookup, LOOKUP_TEXTURE, LOOKUP_UNIFORMS } from '../../features/forest/lookup.ts';
import type { DataTexture } from '../../core/texture.ts';
import type { BabylonHost } from './host.ts';

export interface ForestLookup {
  /** Each declares `forestLight(position, normal, sky)`, which returns four numbers. */
  glsl: string;
  wgsl: string;
  /** Add these names to the material's options. */
  uniforms: string[];
  samplers: string[];
  /** Call it from the material's `onBindObservable`. */
  bind(effect: Effect): void;
  dispose(): void;
}

/** The forest's light, for a `ShaderMaterial` or a node material's custom block. */
export function forestLookup(forest: Forest): ForestLookup {
  const lookup = new Lookup(forest);
  const { textures } = lookup.host as BabylonHost;
  const held: DataTexture[] = [];
  const call = lookup.call('wgsl', 'position', 'normal', 'sky').replaceAll(LOOKUP_UNIFORMS, 'uniforms.$&');
  return {
    glsl: lookup.glsl,
    wgsl: `uniform ${LOOKUP_UNIFORMS}: array<vec4f, ${lookup.uniforms.length / 4}>;
var ${LOOKUP_TEXTURE}: texture_3d<f32>;
var ${LOOKUP_TEXTURE}Sampler: sampler;
${lookup.functions('wgsl')}
fn forestLight(position: vec3f, normal: vec3f, sky: vec3f) -> vec4f { return ${call}; }\n`,
    uniforms: [LOOKUP_UNIFORMS],
    samplers: [LOOKUP_TEXTURE],
    bind(effect) {
      const atlas = textures.bind(held, 0, lookup.texture);
      effect.setFloatArray4(LOOKUP_UNIFORMS, lookup.uniforms);
      effect.setTexture(LOOKUP_TEXTURE, atlas);
    },
    dispose: () => textures.release(held),
  };
}
