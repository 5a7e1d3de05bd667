import {
  type BufferAttribute,
  Matrix4,
  type BatchedMesh,
  type BufferGeometry,
  type DataTexture,
  type InstancedMesh,
  type InterleavedBufferAttribute,
  type Material,
  type Mesh,
  type MeshStandardMaterial,
} from 'three';
import { hashNumbers, placeInstances, transformUvs } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';

type Attribute = BufferAttribute | InterleavedBufferAttribute;
type Range = { start: number; count: number };

/** Unpacks interleaved and quantised attributes. Plain floats are shared, not copied. */
export function floats(attribute: Attribute, size: number): Float32Array {
  const { array, count, itemSize } = attribute;
  if (array instanceof Float32Array && itemSize === size && array.length === count * size) return array;
  const values = new Float32Array(count * size);
  for (let i = 0; i < count; i++) for (let k = 0; k < size; k++) values[i * size + k] = attribute.getComponent(i, k);
  return values;
}

const versionOf = (attribute: Attribute | undefined): number =>
  (attribute && ('data' in attribute ? attribute.data : attribute).version) ?? 0;

const geometries = new WeakMap<BufferGeometry, Map<string, Geometry>>();

/** The triangles in `ranges`, or all of them, with the UVs and colours that `material` reads. */
export function readGeometry(source: BufferGeometry, material?: Material, ranges?: readonly Range[]): Geometry {
  const { position, color } = source.attributes;
  const { map, alphaMap } = (material ?? {}) as Partial<MeshStandardMaterial>;
  const texture = map ?? alphaMap;
  if (texture?.matrixAutoUpdate) texture.updateMatrix();
  const uv = source.attributes[`uv${texture?.channel || ''}`];
  const uvTransform = [0, 1, 3, 4, 6, 7].map((i) => (texture?.matrix.elements ?? [1, 0, 0, 0, 1, 0, 0, 0])[i]);
  const tinted = color && material?.vertexColors;

  const key = JSON.stringify([position.count, versionOf(position), texture?.channel, uvTransform, tinted, ranges]);
  const known = remember(geometries, source, () => new Map<string, Geometry>());
  const version = `[${position.count},${versionOf(position)},`;
  for (const old of known.keys()) if (!old.startsWith(version)) known.delete(old);
  return remember(known, key, () => {
    const total = (source.index ?? position).count;
    const spans = (ranges ?? [{ start: 0, count: total }]).map(({ start, count }) => [
      start,
      Math.min(total, start + count),
    ]);
    const indices = new Uint32Array(spans.reduce((sum, [start, end]) => sum + Math.max(0, end - start), 0));
    let next = 0;
    for (const [start, end] of spans) for (let i = start; i < end; i++) indices[next++] = source.index?.array[i] ?? i;
    return {
      positions: floats(position, 3),
      indices,
      uvs: uv && transformUvs(floats(uv, 2), uvTransform),
      colors: tinted ? floats(color, 3) : undefined,
    };
  });
}

/** BatchedMesh has no public list of its instances. */
const batchedInstances = (mesh: BatchedMesh): { active: boolean }[] => {
  const internals = mesh as unknown as Record<string, { active: boolean }[]>;
  return internals._instanceInfo ?? internals._drawInfo;
};

export const batchedMatrices = (mesh: BatchedMesh): DataTexture =>
  (mesh as unknown as { _matricesTexture: DataTexture })._matricesTexture;

export function readInstances(mesh: Mesh, material: Material): { geometry: Geometry; transforms: Float32Array }[] {
  const { geometry, matrixWorld } = mesh;
  if (!geometry.attributes.position) return [];
  if ((mesh as BatchedMesh).isBatchedMesh) {
    const batch = mesh as BatchedMesh;
    const matrices = new Map<number, number[]>();
    const matrix = new Matrix4();
    batchedInstances(batch).forEach(({ active }, id) => {
      if (active)
        remember(matrices, batch.getGeometryIdAt(id), () => []).push(...batch.getMatrixAt(id, matrix).elements);
    });
    return [...matrices].map(([id, elements]) => {
      const { start, count } = batch.getGeometryRangeAt(id)!;
      return {
        geometry: readGeometry(geometry, material, [{ start, count }]),
        transforms: placeInstances(matrixWorld.elements, elements, elements.length / 16),
      };
    });
  }
  const materials = mesh.material;
  const ranges = Array.isArray(materials)
    ? geometry.groups.filter((group) => materials[group.materialIndex!] === material)
    : [geometry.drawRange];
  const { isInstancedMesh, instanceMatrix, count } = mesh as InstancedMesh;
  const transforms = isInstancedMesh
    ? placeInstances(matrixWorld.elements, instanceMatrix.array, Math.min(count, instanceMatrix.count))
    : new Float32Array(matrixWorld.elements);
  return [{ geometry: readGeometry(geometry, material, ranges), transforms }];
}

export function fingerprint(mesh: Mesh): number {
  const { geometry } = mesh;
  let hash = hashNumbers(
    geometry.id * 64 + versionOf(geometry.attributes.position) * 2 + +mesh.visible,
    mesh.matrixWorld.elements,
  );
  const { isInstancedMesh, instanceMatrix, count } = mesh as InstancedMesh;
  if (isInstancedMesh)
    hash = hashNumbers(hash + count, instanceMatrix.array, Math.min(count, instanceMatrix.count) * 16);
  if ((mesh as BatchedMesh).isBatchedMesh) {
    const batch = mesh as BatchedMesh;
    hash = hashNumbers(hash + batch.instanceCount, batchedMatrices(batch).image.data as Float32Array);
  }
  return hash;
}
