import { code, Fn, normalWorld, positionWorld, texture3D, uniform } from 'three/tsl';
import { Vector4, type Node, type NodeBuilder } from 'three/webgpu';
import type { Forest } from '../../features/forest/forest.ts';
import { Lookup, LOOKUP_TEXTURE, LOOKUP_UNIFORMS } from '../../features/forest/lookup.ts';
import { remember } from '../../core/remember.ts';
import type { DataTexture } from '../../core/texture.ts';
import { textures } from '../three-common/textures.ts';
import { languageOf, Snippet } from './snippet.ts';

export interface ForestLookup {
  /** Ambient light in RGB and the sun's transmittance in W. By default at the pixel's own position and normal. */
  light(sky: Node<'vec3'>, position?: Node<'vec3'>, normal?: Node<'vec3'>): Node<'vec4'>;
  dispose(): void;
}

/** The forest's light, for a node material. */
export function forestLookup(forest: Forest): ForestLookup {
  const lookup = new Lookup(forest);
  const held: DataTexture[] = [];
  const bind = (): never => textures.bind(held, 0, lookup.texture) as never;
  const atlas = texture3D(bind()).onObjectUpdate(bind);
  const vectors = Array.from({ length: lookup.uniforms.length / 4 }, (_, slot) => {
    const vector = new Vector4();
    return uniform(vector).onRenderUpdate(() => vector.fromArray(lookup.uniforms, slot * 4));
  });
  const functions = new Map<string, Node>();

  const call = (builder: NodeBuilder, inputs: Node[]): Node<'vec4'> => {
    const language = languageOf(builder);
    const snippet = new Snippet('vec4');
    snippet.use(
      remember(functions, language, () => code(lookup.functions(language))),
      'code',
    );
    const [position, normal, sky] = inputs.map((node) => snippet.use(node, 'vec3'));
    snippet.text = lookup
      .call(language, position, normal, sky)
      .replace(new RegExp(`${LOOKUP_UNIFORMS}\\[(\\d+)]`, 'g'), (_, slot) => snippet.use(vectors[slot]))
      .replace(new RegExp(`${LOOKUP_TEXTURE}(Sampler)?`, 'g'), (_, sampler) =>
        snippet.use(atlas, sampler ? 'sampler' : 'property'),
      );
    return (snippet as unknown as Node<'vec4'>).toVar();
  };
  return {
    light: (sky, position = positionWorld, normal = normalWorld) =>
      Fn((builder: NodeBuilder) => call(builder, [position, normal, sky]))(),
    dispose: () => textures.release(held),
  };
}
