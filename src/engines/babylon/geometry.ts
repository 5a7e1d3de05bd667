import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { identityOf } from '../../patch/identity.ts';
import { hashNumbers, placeInstances, scaleOf, transformUvs } from '../../core/maths.ts';
import { ATTRIBUTES, type Patch } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';
import { colorMapOf } from './materials.ts';
import { INSTANCE_IDENTITY } from './shader.ts';

const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh).sourceMesh ?? mesh;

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

export const meshIdentity = (mesh: AbstractMesh, material: Material): number =>
  identityOf(mesh, material, mesh.getWorldMatrix().m, mesh.getTotalVertices());

/** Gives a mesh and each of its instances its number in an instanced buffer. False if it has no instances. */
export function identifyInstances(mesh: AbstractMesh, material: Material): boolean {
  const source = sourceOf(mesh);
  if (!source.instances.length) return false;
  if (!(INSTANCE_IDENTITY in (source.instancedBuffers ?? {}))) source.registerInstancedBuffer(INSTANCE_IDENTITY, 1);
  source.instancedBuffers[INSTANCE_IDENTITY] = meshIdentity(source, material);
  for (const instance of source.instances)
    instance.instancedBuffers[INSTANCE_IDENTITY] = meshIdentity(instance, material);
  return true;
}

const computedBy = new WeakMap<object, Patch['attributes']>();

/** Gives a mesh's geometry the attributes that a patch reads. */
export function ensureAttributes(mesh: AbstractMesh, patch: Patch): void {
  const source = sourceOf(mesh);
  const { geometry } = source;
  if (!patch.attributes || !geometry || computedBy.get(geometry) === patch.attributes) return;
  computedBy.set(geometry, patch.attributes);
  const arrays = patch.attributes(readGeometry(source), scaleOf(mesh.computeWorldMatrix().m));
  ATTRIBUTES.forEach((name, i) => source.setVerticesData(name, arrays[i] ?? arrays[0], false, 4));
}
