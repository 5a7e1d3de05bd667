/** Triangles with every vertex attribute that their material may read, and the recipes that derive coarser ones. */
import type { Simplified } from '../../core/part.ts';
import type { Geometry, Look } from '../../core/part.ts';

export interface Attribute {
  size: number;
  values: Float32Array;
}

/** The names are the engine's own. Both call the first three `position`, `normal` and `tangent`. */
export type Attributes = Record<string, Attribute>;

export interface Shape {
  attributes: Attributes;
  indices: Uint32Array;
  /** What it is a level of detail of. */
  simplified?: Simplified;
}

/** One material's share of a plant, with the plant's foot at the origin. */
export interface PlantPart {
  geometry: Geometry & { indices: Uint32Array };
  normals?: Float32Array;
  look: Look;
  /** It is lit as foliage. */
  leafy: boolean;
  /** For each vertex, 1 on foliage and 0 on wood, where it has both. */
  foliage?: Float32Array;
}

/** A coarser part. Each vertex blends three of the full part's, and is then shifted. */
export interface Recipe {
  sources: Uint32Array;
  weights: Float32Array;
  shifts: Float32Array;
  indices: Uint32Array;
}

export const unmoved = (): Float32Array => Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

export function blend({ sources, weights }: Recipe, values: Float32Array, size: number): Float32Array {
  const blended = new Float32Array((sources.length / 3) * size);
  for (let i = 0; i < sources.length; i++) {
    if (!weights[i]) continue;
    const at = Math.floor(i / 3) * size;
    for (let k = 0; k < size; k++) blended[at + k] += weights[i] * values[sources[i] * size + k];
  }
  return blended;
}

function positionsOf(recipe: Recipe, positions: Float32Array): Float32Array {
  const blended = blend(recipe, positions, 3);
  for (let i = 0; i < blended.length; i++) blended[i] += recipe.shifts[i];
  return blended;
}

export function derivePart(part: PlantPart, recipe: Recipe): PlantPart {
  const { positions, uvs } = part.geometry;
  const geometry = { positions: positionsOf(recipe, positions), uvs: uvs && blend(recipe, uvs, 2) };
  return { look: part.look, leafy: part.leafy, geometry: { ...geometry, indices: recipe.indices } };
}

export function deriveShape({ attributes }: Shape, recipe: Recipe): Shape {
  const derived = Object.entries(attributes).map(([name, { size, values }]) => [
    name,
    { size, values: name === 'position' ? positionsOf(recipe, values) : blend(recipe, values, size) },
  ]);
  return { attributes: Object.fromEntries(derived), indices: recipe.indices };
}

/** The cofactors of a matrix's upper 3×3, by columns. They turn normals. */
function cofactorsOf(m: ArrayLike<number>): number[] {
  return [0, 1, 2].flatMap((column) => {
    const [a, b] = [4 * ((column + 1) % 3), 4 * ((column + 2) % 3)];
    return [0, 1, 2].map(
      (row) => m[a + ((row + 1) % 3)] * m[b + ((row + 2) % 3)] - m[a + ((row + 2) % 3)] * m[b + ((row + 1) % 3)],
    );
  });
}

export function mirrors(m: ArrayLike<number>): boolean {
  const cofactors = cofactorsOf(m);
  return m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2] < 0;
}

/** A shape through a column-major matrix. It keeps its front faces if the matrix mirrors. */
export function transformShape({ attributes, indices }: Shape, m: ArrayLike<number>): Shape {
  const sign = mirrors(m) ? -1 : 1;
  const linear = [0, 1, 2, 4, 5, 6, 8, 9, 10].map((i) => m[i]);
  const turns: Record<string, number[]> = {
    position: linear,
    tangent: linear,
    normal: cofactorsOf(m).map((value) => value * sign),
  };
  const moved = Object.entries(attributes).map(([name, { size, values }]) => {
    const turn = turns[name];
    if (!turn) return [name, { size, values }];
    const out = values.map((value) => value * sign);
    for (let at = 0; at < values.length; at += size) {
      for (let k = 0; k < 3; k++)
        out[at + k] = turn[k] * values[at] + turn[3 + k] * values[at + 1] + turn[6 + k] * values[at + 2];
      const length = Math.sqrt(out[at] ** 2 + out[at + 1] ** 2 + out[at + 2] ** 2) || 1;
      for (let k = 0; k < 3; k++) out[at + k] = name === 'position' ? out[at + k] + m[12 + k] : out[at + k] / length;
    }
    return [name, { size, values: out }];
  });
  return { attributes: Object.fromEntries(moved), indices: sign > 0 ? indices : reversed(indices) };
}

export const reversed = (indices: Uint32Array): Uint32Array => indices.map((_, i) => indices[i + [0, 1, -1][i % 3]]);

export interface Extent {
  bottom: number;
  top: number;
  /** From the upright through the foot. */
  radius: number;
  /** The greater of its height and its width. */
  size: number;
}

export function extentOf(parts: readonly PlantPart[]): Extent {
  let [bottom, top, squared] = [Infinity, -Infinity, 0];
  for (const { positions, indices } of parts.map(({ geometry }) => geometry)) {
    for (let i = 0; i < indices.length; i++) {
      const at = 3 * indices[i];
      bottom = Math.min(bottom, positions[at + 1]);
      top = Math.max(top, positions[at + 1]);
      squared = Math.max(squared, positions[at] * positions[at] + positions[at + 2] * positions[at + 2]);
    }
  }
  const radius = Math.sqrt(squared);
  return { bottom, top, radius, size: Math.max(top - bottom, 2 * radius) };
}

/** The inverse of a matrix's upper 3×3, as a 4×4. */
export function invertLinear(m: ArrayLike<number>): number[] {
  const cofactors = cofactorsOf(m);
  const determinant = m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2];
  return Array.from({ length: 16 }, (_, i) =>
    i < 12 && i % 4 < 3 ? cofactors[3 * (i % 4) + (i >> 2)] / determinant : +(i === 15),
  );
}
