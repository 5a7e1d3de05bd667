/** The forest's light for shaders that are not stock materials. Each engine's `forestLookup` binds this. */
import { forestLight } from '../../generated/light/forest.ts';
import { shaderText, type Language, type PlainType } from '../../patch/code.ts';
import type { SceneHost } from '../../scene/host.ts';
import type { DataTexture } from '../../core/texture.ts';
import { UniformLayout, UNIFORMS } from '../../patch/uniforms.ts';
import type { SceneField } from '../../light/scene-field.ts';
import { Forest } from './forest.ts';

export const LOOKUP_UNIFORMS = 'forestUniforms';
export const LOOKUP_TEXTURE = 'forestAtlas';

export class Lookup {
  readonly host: SceneHost;
  readonly #field: SceneField;
  readonly #uniforms: Float32Array;
  readonly #layout = new UniformLayout();
  readonly #arguments: string;

  constructor(forest: Forest) {
    if (!(forest instanceof Forest)) throw new TypeError('forestLookup: pass what lightForest resolved to.');
    const [host, { field, eye, context }] = Forest.inputsOf(forest);
    const inputs = field.inputs({ eye, world: context.world }) as Record<string, unknown>;
    this.host = host;
    this.#field = field;
    const bound = forestLight.members.slice(3).map(([name, type]) => {
      if (type !== 'Texture3D') return this.#layout.add(type as PlainType, () => inputs[name], name);
      return `${LOOKUP_TEXTURE},${LOOKUP_TEXTURE}Sampler`;
    });
    this.#arguments = bound.join(',').replaceAll(UNIFORMS, LOOKUP_UNIFORMS);
    this.#uniforms = new Float32Array(this.#layout.vectorCount * 4);
  }

  get texture(): DataTexture {
    return this.#field.shown.texture;
  }

  /** This frame's values of `forestUniforms`. */
  get uniforms(): Float32Array {
    this.#layout.write(this.#uniforms);
    return this.#uniforms;
  }

  functions(language: Language): string {
    return shaderText([forestLight], language);
  }

  call(language: Language, position: string, normal: string, sky: string): string {
    const rest = language === 'glsl' ? this.#arguments.replace(/,\w+Sampler/g, '') : this.#arguments;
    return `${forestLight.name}(${position},${normal},${sky},${rest})`;
  }

  /** Declares its uniforms, and `vec4 forestLight(vec3 position, vec3 normal, vec3 sky)`. */
  get glsl(): string {
    return `uniform vec4 ${LOOKUP_UNIFORMS}[${this.#layout.vectorCount}];
uniform highp sampler3D ${LOOKUP_TEXTURE};
${this.functions('glsl')}
vec4 forestLight(vec3 position,vec3 normal,vec3 sky){return ${this.call('glsl', 'position', 'normal', 'sky')};}\n`;
  }
}
