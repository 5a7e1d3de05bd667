/** Draws a plant on the CPU, without perspective, so that levels are made alike on every engine and in Node. */
import type { Look, Point } from '../../core/part.ts';
import { rasteriseTriangle } from '../../core/raster.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';
import { texelAt } from '../../core/texels.ts';
import type { PlantPart } from './shape.ts';

export interface Basis {
  right: Point;
  up: Point;
  /** Towards the viewer. */
  toward: Point;
}

/** A rectangle across a basis, centred on the plant's upright. Row 0 is at the bottom. */
export interface Window extends Basis {
  halfWidth: number;
  bottom: number;
  top: number;
  columns: number;
  rows: number;
}

/** What is nearest in each pixel. */
export interface Raster {
  /** Towards the viewer; −∞ where there is nothing. */
  depths: Float32Array;
  parts: Uint16Array;
  /** Where the triangle starts in its part's indices. */
  triangles: Uint32Array;
  /** The weights of its second and third corners. */
  weights: Float32Array;
}

export function basisOf(azimuth: number, elevation: number): Basis {
  const [sin, cos, rise, level] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)];
  return { right: [cos, 0, -sin], up: [-sin * rise, level, -cos * rise], toward: [sin * level, rise, cos * level] };
}

export const isCutOut = ({ alphaMode, image }: Look): boolean => alphaMode !== 'opaque' && !!image;

/** The least alpha byte that is drawn. */
export const cutoffOf = (look: Look): number =>
  (255 * (look.alphaMode === 'mask' ? look.alphaCutoff : 0.5)) / look.opacity;

function project(
  positions: Float32Array,
  { right, up, toward, halfWidth, bottom, top, columns, rows }: Window,
): Float32Array {
  const projected = new Float32Array(positions.length);
  const [across, upwards] = [columns / (2 * halfWidth), rows / (top - bottom)];
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    projected[at] = (x * right[0] + z * right[2] + halfWidth) * across - 0.5;
    projected[at + 1] = (x * up[0] + y * up[1] + z * up[2] - bottom) * upwards - 0.5;
    projected[at + 2] = x * toward[0] + y * toward[1] + z * toward[2];
  }
  return projected;
}

function drawPart({ geometry, look }: PlantPart, part: number, window: Window, raster: Raster): Work {
  const { indices, uvs } = geometry;
  const { columns, rows } = window;
  const { depths, parts, triangles, weights } = raster;
  const p = project(geometry.positions, window);
  const image = uvs && isCutOut(look) ? look.image : undefined;
  const cutoff = cutoffOf(look);
  let [first, a, b, c] = [0, 0, 0, 0];
  const visit = (pixel: number, s: number, t: number): void => {
    const r = 1 - s - t;
    const depth = r * p[3 * a + 2] + s * p[3 * b + 2] + t * p[3 * c + 2];
    if (depth <= depths[pixel]) return;
    if (image) {
      const u = r * uvs![2 * a] + s * uvs![2 * b] + t * uvs![2 * c];
      const v = r * uvs![2 * a + 1] + s * uvs![2 * b + 1] + t * uvs![2 * c + 1];
      if (image.data[texelAt(image, u, v) + 3] < cutoff) return;
    }
    depths[pixel] = depth;
    parts[pixel] = part;
    triangles[pixel] = first;
    weights[2 * pixel] = s;
    weights[2 * pixel + 1] = t;
  };
  return eachIndex(indices.length / 3, (triangle) => {
    first = 3 * triangle;
    a = indices[first];
    b = indices[first + 1];
    c = indices[first + 2];
    rasteriseTriangle(p[3 * a], p[3 * a + 1], p[3 * b], p[3 * b + 1], p[3 * c], p[3 * c + 1], columns, rows, visit);
  });
}

export function* rasterise(parts: readonly PlantPart[], window: Window): Work<Raster> {
  const count = window.columns * window.rows;
  const raster = {
    depths: new Float32Array(count).fill(-Infinity),
    parts: new Uint16Array(count),
    triangles: new Uint32Array(count),
    weights: new Float32Array(2 * count),
  };
  for (const [i, part] of parts.entries()) yield* drawPart(part, i, window, raster);
  return raster;
}

/** The mean area of a plant's silhouette from the side and from above, in its own units. */
export function* silhouetteArea(
  parts: readonly PlantPart[],
  { bottom, top, radius }: { bottom: number; top: number; radius: number },
): Work<number> {
  const VIEWS = [
    [0.3, 0],
    [2.4, -0.3],
    [4.5, 0.8],
  ];
  // Room for cards that have grown past the outline.
  const halfWidth = 1.3 * radius;
  let area = 0;
  for (const [azimuth, elevation] of VIEWS) {
    const margin = radius * (0.3 + Math.abs(Math.sin(elevation)));
    const span = { bottom: bottom * Math.cos(elevation) - margin, top: top * Math.cos(elevation) + margin };
    const { depths } = yield* rasterise(parts, {
      ...basisOf(azimuth, elevation),
      ...span,
      halfWidth,
      columns: 64,
      rows: 96,
    });
    const covered = depths.reduce((sum, depth) => sum + +(depth > -Infinity), 0);
    area += (covered / depths.length) * 2 * halfWidth * (span.top - span.bottom);
  }
  return area / VIEWS.length;
}
