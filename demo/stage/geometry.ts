import { cross, normalise, subtract } from './maths.ts';
import type { Geometry, Shape, Vec3 } from './types.ts';

/** A grid over u and v from 0 to 1. It faces you when u runs right and v runs down. */
export function surface(columns: number, rows: number, pointAt: (u: number, v: number) => Vec3): Geometry {
  const positions: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const corner = row * (columns + 1) + column;
      const below = corner + columns + 1;
      positions.push(...pointAt(column / columns, row / rows));
      uvs.push(column / columns, row / rows);
      if (row < rows && column < columns) indices.push(corner, below, corner + 1, corner + 1, below, below + 1);
    }
  }
  return { positions, uvs, indices };
}

/** Joins geometries. An attribute is kept if the first has it, and then all must. */
export function merge(parts: readonly Geometry[]): Geometry {
  const join = (key: 'positions' | 'normals' | 'uvs' | 'colours') =>
    parts[0][key] && parts.flatMap((part) => Array.from(part[key]!));
  let vertexCount = 0;
  const indices = parts.flatMap((part) => {
    const first = vertexCount;
    vertexCount += part.positions.length / 3;
    return Array.from(part.indices, (index) => index + first);
  });
  return {
    positions: join('positions')!,
    normals: join('normals'),
    uvs: join('uvs'),
    colours: join('colours'),
    indices,
  };
}

export const vertexOf = (values: ArrayLike<number>, index: number): Vec3 => [
  values[3 * index],
  values[3 * index + 1],
  values[3 * index + 2],
];

function smoothNormals({ positions, indices }: Geometry): Float32Array {
  const normals = new Float32Array(positions.length);
  for (let i = 0; i < indices.length; i += 3) {
    const corners = [indices[i], indices[i + 1], indices[i + 2]];
    const [a, b, c] = corners.map((corner) => vertexOf(positions, corner));
    const face = cross(subtract(b, a), subtract(c, a));
    for (const corner of corners) face.forEach((value, axis) => (normals[3 * corner + axis] += value));
  }
  for (let i = 0; i < normals.length / 3; i++) normals.set(normalise(vertexOf(normals, i)), 3 * i);
  return normals;
}

function box(size: Vec3): Geometry {
  const face = (axis: number, side: number) =>
    surface(1, 1, (u, v) => {
      const unit = [side / 2, v - 0.5, side * (u - 0.5)];
      return vertexOf(
        size.map((length, i) => length * unit[(i + 3 - axis) % 3]),
        0,
      );
    });
  return merge([0, 1, 2].flatMap((axis) => [face(axis, 1), face(axis, -1)]));
}

const around = (turns: number, radius: number, y: number): Vec3 => [
  radius * Math.sin(2 * Math.PI * turns),
  y,
  radius * Math.cos(2 * Math.PI * turns),
];

function shapeGeometry(shape: Shape): Geometry {
  switch (shape.shape) {
    case 'ground': {
      const { size, segments = 1 } = shape;
      return surface(segments, segments, (u, v) => [(u - 0.5) * size, 0, (v - 0.5) * size]);
    }
    case 'card':
      return surface(1, 1, (u, v) => [(u - 0.5) * shape.width, (0.5 - v) * shape.height, 0]);
    case 'box':
      return box(shape.size);
    case 'sphere': {
      const { radius, segments = 32 } = shape;
      const unit = surface(segments, Math.ceil(segments / 2), (u, v) =>
        around(u, Math.sin(Math.PI * v), Math.cos(Math.PI * v)),
      );
      return { ...unit, normals: unit.positions, positions: Array.from(unit.positions, (value) => value * radius) };
    }
    case 'cylinder': {
      const { radius, height, topRadius = radius, segments = 24 } = shape;
      const tube = surface(segments, 1, (u, v) => around(u, v ? radius : topRadius, (1 - v) * height));
      const normals = surface(segments, 1, (u) => normalise(around(u, height, radius - topRadius))).positions;
      return { ...tube, normals };
    }
  }
}

export interface GeometryArrays {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
  uvs?: Float32Array;
  colours?: Float32Array;
}

/** Fresh typed arrays, with normals, which the caller may change. */
export function geometryArrays(source: Geometry | Shape): GeometryArrays {
  const geometry = 'shape' in source ? shapeGeometry(source) : source;
  return {
    positions: Float32Array.from(geometry.positions),
    normals: geometry.normals ? Float32Array.from(geometry.normals) : smoothNormals(geometry),
    indices: Uint32Array.from(geometry.indices),
    uvs: geometry.uvs && Float32Array.from(geometry.uvs),
    colours: geometry.colours && Float32Array.from(geometry.colours),
  };
}
