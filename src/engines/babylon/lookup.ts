import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { Forest } from '../../features/forest/forest.ts';
import { Lookup, LOOKUP_TEXTURES, LOOKUP_UNIFORMS } from '../../features/forest/lookup.ts';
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
${LOOKUP_TEXTURES.map((name) => `var ${name}: texture_3d<f32>;\nvar ${name}Sampler: sampler;`).join('\n')}
${lookup.functions('wgsl')}
fn forestLight(position: vec3f, normal: vec3f, sky: vec3f) -> vec4f { return ${call}; }\n`,
    uniforms: [LOOKUP_UNIFORMS],
    samplers: [...LOOKUP_TEXTURES],
    bind(effect) {
      const first = textures.bind(held, 0, lookup.textures[0]);
      const second = textures.bind(held, 1, lookup.textures[1]);
      effect.setFloatArray4(LOOKUP_UNIFORMS, lookup.uniforms);
      effect.setTexture(LOOKUP_TEXTURES[0], first);
      effect.setTexture(LOOKUP_TEXTURES[1], second);
    },
    dispose: () => textures.release(held),
  };
}
