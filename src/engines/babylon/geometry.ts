import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { hashNumbers, placeInstances, transformUvs } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';
import { colorMapOf } from './materials.ts';

export const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh).sourceMesh ?? mesh;

function floats(mesh: Mesh, kind: string): Float32Array | undefined {
  const data = mesh.getVerticesData(kind);
  return data instanceof Float32Array ? data : data ? Float32Array.from(data) : undefined;
}

const geometries = new WeakMap<object, Map<string, Geometry>>();

/** The triangles that `material` draws, or all of them. */
export function readGeometry(mesh: Mesh, material?: Material): Geometry {
  const texture = material && (colorMapOf(material) as Texture | undefined);
  const uvTransform = texture ? [0, 1, 4, 5, 8, 9].map((i) => texture.getTextureMatrix().m[i]) : [1, 0, 0, 1, 0, 0];
  const drawn = mesh.subMeshes.filter((subMesh) => !material || subMesh.getMaterial() === material);
  const spans = drawn.map(({ indexStart, indexCount, verticesStart, verticesCount }) =>
    mesh.getTotalIndices() ? [indexStart, indexCount] : [verticesStart, verticesCount],
  );
  const key = JSON.stringify([texture?.coordinatesIndex, uvTransform, spans, mesh.useVertexColors]);
  const known = remember(geometries, mesh.getVertexBuffer('position')!, () => new Map<string, Geometry>());
  return remember(known, key, () => {
    const positions = floats(mesh, 'position')!;
    const all = mesh.getIndices();
    const indices = new Uint32Array(spans.reduce((sum, [, count]) => sum + count, 0));
    let next = 0;
    for (const [start, count] of spans) for (let i = start; i < start + count; i++) indices[next++] = all?.[i] ?? i;
    const uvs = floats(mesh, texture?.coordinatesIndex ? `uv${texture.coordinatesIndex + 1}` : 'uv');
    const colors = mesh.useVertexColors ? floats(mesh, 'color') : undefined;
    return {
      positions,
      indices,
      uvs: uvs && transformUvs(uvs, uvTransform),
      colors: colors?.length === positions.length ? colors : colors?.filter((_, i) => i % 4 < 3),
    };
  });
}

/** The public `thinInstanceGetWorldMatrices` keeps its first answer, whatever the buffer holds later. */
const thinMatrices = (mesh: AbstractMesh): Float32Array | null =>
  mesh.hasThinInstances ? (mesh as Mesh)._thinInstanceDataStorage.matrixData : null;
const thinCount = (mesh: AbstractMesh): number => (mesh as Mesh)._thinInstanceDataStorage.instancesCount;

export function readInstances(
  mesh: AbstractMesh,
  material: Material,
): { geometry: Geometry; transforms: Float32Array }[] {
  const world = mesh.computeWorldMatrix().m;
  const thin = thinMatrices(mesh);
  const transforms = thin ? placeInstances(world, thin, thinCount(mesh)) : Float32Array.from(world);
  return [{ geometry: readGeometry(sourceOf(mesh), material), transforms }];
}

export function fingerprint(mesh: AbstractMesh): number {
  const buffer = sourceOf(mesh).getVertexBuffer('position');
  const hash = hashNumbers(
    (buffer?.uniqueId ?? 0) * 2 + +(mesh.isVisible && mesh.isEnabled()),
    mesh.computeWorldMatrix().m,
  );
  const thin = thinMatrices(mesh);
  return thin ? hashNumbers(hash + thinCount(mesh), thin, thinCount(mesh) * 16) : hash;
}
