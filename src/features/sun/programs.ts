/** The text of the passes that draw the maps. An adapter declares the names in it, and binds them. */
import * as code from '../../generated/sun/casting.ts';
import type { Language, ShaderCode } from '../../patch/code.ts';
import type { BatchKind } from './batches.ts';
import { CELL } from './cascades.ts';

/** Each instance attribute, with its size and its offset in `Batch.instances`. */
export const INSTANCE_ATTRIBUTES = [
  ['rowX', 4, 0],
  ['rowY', 4, 4],
  ['rowZ', 4, 8],
  ['phase', 1, 12],
] as const;

/** Shader expressions, by the name that the shading functions give them. */
type Names<Name extends string> = Record<Name, string>;

export const CASTER_VERTEX_CODE: readonly ShaderCode[] = [code.casterPosition];
export const CASTER_FRAGMENT_CODE: readonly ShaderCode[] = [code.coversTexel, code.cutoutCoverage];

export const casterPosition = (attribute: (name: string) => string): string =>
  `${code.casterPosition.name}(${['position', 'rowX', 'rowY', 'rowZ'].map(attribute)})`;

/** What the vertex shader hands on as `card`. */
export const casterCard = (attribute: (name: string) => string): string =>
  `${attribute('card')}+vec3(0.,0.,${attribute('phase')})`;

/** In WGSL, `map` is a texture and its sampler. */
export function casterDiscard(
  kind: BatchKind,
  { card, texel, map, channel, mask }: Names<'card' | 'texel' | 'map' | 'channel' | 'mask'>,
): string {
  if (kind === 'solid') return '';
  const coverage = kind === 'veil' ? `${mask}.w` : `${code.cutoutCoverage.name}(${map},${card}.xy,${channel},${mask})`;
  return `if(!${code.coversTexel.name}(${coverage},${texel},${card}.z)){discard;}`;
}

/**
 * Sixteen of a cell's texels, staggered so that every row and column has two. What they miss over the 25 cells that
 * are taken together is too small to show.
 */
function rangeOfCell(depths: string, cell: string, language: Language): string {
  const whole = language === 'glsl' ? 'ivec2' : 'vec2i';
  let range = 'vec2(1.,0.)';
  for (let i = 0; i < 16; i++) {
    const [x, y] = [i & 3, i >> 2];
    const texel = `${whole}(${cell})*${CELL}+${whole}(${2 * x + (y & 1)},${2 * y + (x >> 1)})`;
    // WGSL loads one number from a depth texture and four from a plain one. `vec4` takes either.
    const depth = `vec4(${language === 'glsl' ? 'texelFetch' : 'textureLoad'}(${depths},${texel},0)).x`;
    range = `${code.widenRange.name}(${range},vec2(${depth}))`;
  }
  return `${code.packRange.name}(${range})`;
}

/** The two passes from a tile's depths to its ranges. Each gives the colour of the pixel at `cell`. */
export interface RangePass {
  uses: readonly ShaderCode[];
  /**
   * It reads the depth map as numbers, which shading functions cannot, and in WGSL with no sampler. WebGPU's
   * compatibility mode allows that only if the map is declared as a plain texture. The other reads the first's result.
   */
  readsDepths: boolean;
  call(source: string, cell: string, language: Language): string;
}

export function rangePasses(size: number, tiles: number): RangePass[] {
  const cells = `vec2(${(tiles * size) / CELL}.,${size / CELL}.)`;
  return [
    { uses: [code.widenRange, code.packRange], readsDepths: true, call: rangeOfCell },
    {
      uses: [code.spreadRange],
      readsDepths: false,
      call: (source, cell) => `${code.spreadRange.name}(${source},${cell},${cells})`,
    },
  ];
}

/** Lets a WebGL pass read the depth map as numbers. A sampler object overrides the texture's own comparison. */
export class PlainSampler {
  readonly #gl: WebGL2RenderingContext;
  readonly #sampler: WebGLSampler;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#sampler = gl.createSampler();
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.samplerParameteri(this.#sampler, filter, gl.NEAREST);
  }

  /** The pass has one texture, which is on unit 0. */
  use(on: boolean): void {
    this.#gl.bindSampler(0, on ? this.#sampler : null);
  }

  dispose(): void {
    this.#gl.deleteSampler(this.#sampler);
  }
}
