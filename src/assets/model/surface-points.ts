import type { TextureInfo } from '@gltf-transform/core';
import { cross, dot, length, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { MeshPart } from '../../core/part.ts';
import type { ModelPart } from './parts.ts';
import { readFloats, readUvs } from './sampling.ts';
import { evenPoints } from '../image/stats.ts';

/** A point on one triangle. */
export interface SurfacePoint {
  part: ModelPart;
  vertices: number[];
  /** Barycentric. */
  mix: number[];
  /** The triangle's two edges from its first vertex, in the mesh's space and in the first instance's metres. */
  localEdges: [Vec3, Vec3];
  edges: [Vec3, Vec3];
  /** The surface that the point stands for, over all instances. */
  area: number;
}

const POINTS = 1536;
const PLACES = evenPoints(POINTS);

export const triangleCount = ({ geometry }: MeshPart): number =>
  Math.floor((geometry.indices?.length ?? geometry.positions.length / 3) / 3);

const vectorAt = (values: Float32Array, at: number): Vec3 => vec3(values[at], values[at + 1], values[at + 2]);

/** Spreads a few thousand points over the parts of one material, however many triangles they have. */
export function scatterPoints(parts: readonly ModelPart[]): SurfacePoint[] {
  const count = Math.max(8, Math.floor(POINTS / parts.length));
  return parts.flatMap((part) => {
    const { positions, indices } = part.geometry;
    const triangles = triangleCount(part);
    const axes = [0, 4, 8].map((at) => vectorAt(part.transforms, at));
    const toWorld = ({ x, y, z }: Vec3): Vec3 => axes[0].mul(x).add(axes[1].mul(y)).add(axes[2].mul(z));
    const points: SurfacePoint[] = [];
    for (let i = 0; triangles && i < count; i++) {
      const triangle = Math.floor(((i + ((i * 0.618034) % 1)) * triangles) / count);
      const vertices = [0, 1, 2].map((k) => indices?.[3 * triangle + k] ?? 3 * triangle + k);
      const [a, b, c] = vertices.map((vertex) => vectorAt(positions, 3 * vertex));
      const localEdges: [Vec3, Vec3] = [b.sub(a), c.sub(a)];
      const edges: [Vec3, Vec3] = [toWorld(localEdges[0]), toWorld(localEdges[1])];
      const area = (length(cross(...edges)) * triangles * part.transforms.length) / (32 * count);
      const [s, t] = [PLACES[2 * i], PLACES[2 * i + 1]];
      const mix = s + t > 1 ? [s + t - 1, 1 - s, 1 - t] : [1 - s - t, s, t];
      if (area > 0 && area < Infinity) points.push({ part, vertices, mix, localEdges, edges, area });
    }
    return points;
  });
}

/** Reads a vertex attribute once a part. */
export function perPart<T>(read: (part: ModelPart) => T): (point: SurfacePoint) => T {
  const known = new Map<ModelPart, T>();
  return ({ part }) => (known.has(part) ? known : known.set(part, read(part))).get(part)!;
}

export const interpolate = ({ vertices, mix }: SurfacePoint, values: Float32Array, size: number, c: number): number =>
  values[vertices[0] * size + c] * mix[0] +
  values[vertices[1] * size + c] * mix[1] +
  values[vertices[2] * size + c] * mix[2];

/** How a slot lies on a surface. */
export class Mapping {
  private readonly uvsOf: (point: SurfacePoint) => Float32Array | undefined;
  private readonly tangentsOf = perPart(({ primitive }) => {
    const [normals, tangents] = [primitive.getAttribute('NORMAL'), primitive.getAttribute('TANGENT')];
    return normals && tangents && { normals: readFloats(normals, 3), tangents: readFloats(tangents, 4) };
  });

  constructor(info: TextureInfo) {
    this.uvsOf = perPart(({ primitive }) => readUvs(primitive, info));
  }

  /** A pair for each point. */
  coordinates(points: readonly SurfacePoint[]): Float32Array {
    const pairs = new Float32Array(2 * points.length);
    for (let i = 0; i < points.length; i++) {
      const uvs = this.uvsOf(points[i]);
      for (let c = 0; uvs && c < 2; c++) pairs[2 * i + c] = interpolate(points[i], uvs, 2, c);
    }
    return pairs;
  }

  /** The steps along `edges` that move by one unit of u and of v, unless the triangle has no area in the texture. */
  private axes(point: SurfacePoint, [first, second]: [Vec3, Vec3]): [Vec3, Vec3] | undefined {
    const uvs = this.uvsOf(point);
    if (!uvs) return undefined;
    const step = (k: number, c: number): number => uvs[2 * point.vertices[k] + c] - uvs[2 * point.vertices[0] + c];
    const determinant = step(1, 0) * step(2, 1) - step(2, 0) * step(1, 1);
    if (!(Math.abs(determinant) > 1e-14)) return undefined;
    return [
      first
        .mul(step(2, 1))
        .sub(second.mul(step(1, 1)))
        .div(determinant),
      second
        .mul(step(1, 0))
        .sub(first.mul(step(2, 0)))
        .div(determinant),
    ];
  }

  /** Texels a metre, in the directions where they are fewest and most. */
  density(point: SurfacePoint, size: { width: number; height: number }): [number, number] | undefined {
    const axes = this.axes(point, point.edges);
    if (!axes) return undefined;
    const [u, v] = [axes[0].div(size.width), axes[1].div(size.height)];
    const mean = (dot(u, u) + dot(v, v)) / 2;
    const longest = Math.sqrt(mean + Math.hypot(mean - dot(v, v), dot(u, v)));
    return [1 / longest, longest / length(cross(u, v))];
  }

  /** Whether the mesh's own tangents make green point down the image, as a DirectX map needs. */
  greenPointsDown(point: SurfacePoint): boolean {
    const frame = this.tangentsOf(point);
    const axes = frame && this.axes(point, point.localEdges);
    if (!axes) return false;
    const [vertex] = point.vertices;
    const bitangent = cross(vectorAt(frame.normals, 3 * vertex), vectorAt(frame.tangents, 4 * vertex));
    return dot(bitangent, axes[1]) * frame.tangents[4 * vertex + 3] > 0;
  }
}
