/** Casters that keep their shape are drawn by a shader of our own: one instanced draw for each geometry and material. */
import type { SceneHost } from '../../scene/host.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { boundsOf, type Bounds } from '../../core/bounds.ts';
import type { Geometry } from '../../core/part.ts';
import { UnionFind } from '../../core/union-find.ts';

/** The three rows of an instance's matrix to clip space, and the phase of its dither. */
export const INSTANCE_FLOATS = 13;

/** `veil` is evenly translucent, and `cutout` takes its alpha from a texture. */
export type BatchKind = 'solid' | 'veil' | 'cutout';

type Four = [number, number, number, number];

/** For each vertex, its UV and a phase that it shares with the rest of its card. */
function cardCoordinates({ positions, uvs }: Geometry, indices: ArrayLike<number>): Float32Array {
  const pieces = new UnionFind(positions.length / 3).joinTriangles(indices);
  const cards = new Float32Array(positions.length);
  for (let i = 0; i < positions.length / 3; i++) {
    cards[3 * i] = uvs?.[2 * i] ?? 0;
    cards[3 * i + 1] = uvs?.[2 * i + 1] ?? 0;
    cards[3 * i + 2] = phaseOf(pieces.find(i));
  }
  return cards;
}

/** A scrambled share of 1, in whole steps of the dither and half a step off them, where rounding cannot tip it. */
export function phaseOf(index: number): number {
  const mixed = Math.imul(index + 1, 0x9e3779b1);
  return ((Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 26) + 0.25) / 64;
}

export class Batch {
  readonly kind: BatchKind;
  readonly positions: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
  /** Absent on a solid. */
  readonly cards: Float32Array | undefined;
  /** The engine's own. */
  readonly texture: object | undefined;
  /** The arguments of `cutoutCoverage`. */
  readonly channel: Four;
  readonly mask: Four;
  /** Those that the tile being drawn can see. It is replaced by a longer array when it is full. */
  instances: Float32Array = new Float32Array(4 * INSTANCE_FLOATS);
  count = 0;
  /** Meshes that draw through it. */
  users = 0;
  readonly #bounds: Bounds;

  constructor(geometry: Geometry, { facts }: SurveyedMaterial, host: SceneHost) {
    const { alphaMode, alphaCutoff, opacity, alphaMap, colorMap } = facts;
    const [texture, channel] = alphaMap ?? [colorMap, 3];
    const size = texture && geometry.uvs && host.describeTexture(texture);
    this.kind = alphaMode === 'opaque' ? 'solid' : size ? 'cutout' : alphaMode === 'blend' ? 'veil' : 'solid';
    this.#bounds = boundsOf(geometry);
    this.positions = geometry.positions;
    this.indices = geometry.indices ?? Uint32Array.from({ length: geometry.positions.length / 3 }, (_, i) => i);
    this.cards = this.kind === 'solid' ? undefined : cardCoordinates(geometry, this.indices);
    this.texture = this.kind === 'cutout' ? texture : undefined;
    this.channel = [0, 1, 2, 3].map((index) => +(index === channel)) as Four;
    this.mask = [size?.width ?? 0, size?.height ?? 0, alphaMode === 'blend' ? -1 : alphaCutoff, opacity];
  }

  /**
   * Adds the instance whose matrix starts at `m[at]`, unless its box lies off the map, as a tall tree's often does when
   * its sphere does not. The product is taken in doubles, so it holds far from the origin too.
   */
  add(toClip: Float64Array, m: Float32Array, at: number, phase: number): void {
    const first = this.count * INSTANCE_FLOATS;
    if (first === this.instances.length) {
      const longer = new Float32Array(2 * first);
      longer.set(this.instances);
      this.instances = longer;
    }
    const { instances } = this;
    for (let row = 0; row < 3; row++) {
      for (let column = 0; column < 4; column++) {
        const from = at + 4 * column;
        const turned = toClip[row] * m[from] + toClip[4 + row] * m[from + 1] + toClip[8 + row] * m[from + 2];
        instances[first + 4 * row + column] = column < 3 ? turned : turned + toClip[12 + row];
      }
    }
    instances[first + 12] = phase;
    if (this.#overlapsMap(first) && this.#overlapsMap(first + 4)) this.count++;
  }

  #overlapsMap(row: number): boolean {
    const { centre, high } = this.#bounds;
    let middle = this.instances[row + 3];
    let reach = 1;
    for (let i = 0; i < 3; i++) {
      middle += this.instances[row + i] * centre[i];
      reach += Math.abs(this.instances[row + i]) * (high[i] - centre[i]);
    }
    return Math.abs(middle) < reach;
  }
}
