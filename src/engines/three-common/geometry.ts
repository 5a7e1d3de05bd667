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
  type Object3D,
} from 'three';
import { hashNumbers, indicesIn, placeInstances, transformUvs } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';
import type { Instances } from '../../scene/host.ts';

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

export const versionOf = (attribute: Attribute | undefined): number =>
  (attribute && ('data' in attribute ? attribute.data : attribute).version) ?? 0;

/** Changes when an attribute is replaced or rewritten. */
const stampOf = (attribute: Attribute | null | undefined): number =>
  attribute ? Math.imul((attribute as BufferAttribute).id ?? attribute.count, 1021) + versionOf(attribute) : 0;

const contentVersion = ({ attributes, index }: BufferGeometry): number =>
  (Math.imul(stampOf(attributes.position), 8191) + stampOf(index)) | 0;

const geometries = new WeakMap<BufferGeometry, { version: number; read: Map<string, Geometry> }>();

/** The triangles in `ranges`, or all of them, with the UVs and colours that `material` reads. */
export function readGeometry(source: BufferGeometry, material?: Material, ranges?: readonly Range[]): Geometry {
  const { position, color } = source.attributes;
  const { map, alphaMap } = (material ?? {}) as Partial<MeshStandardMaterial>;
  const texture = map ?? alphaMap;
  if (texture?.matrixAutoUpdate) texture.updateMatrix();
  const uv = source.attributes[`uv${texture?.channel || ''}`];
  const uvTransform = [0, 1, 3, 4, 6, 7].map((i) => (texture?.matrix.elements ?? [1, 0, 0, 0, 1, 0, 0, 0])[i]);
  const tinted = color && material?.vertexColors;

  const key = [texture?.channel, uvTransform, !!tinted, ranges?.map(({ start, count }) => [start, count])].join('|');
  const version = contentVersion(source);
  if (geometries.get(source)?.version !== version) geometries.set(source, { version, read: new Map() });
  return remember(geometries.get(source)!.read, key, () => {
    const total = (source.index ?? position).count;
    const runs = (ranges ?? [{ start: 0, count: total }]).map(
      ({ start, count }) => [start, Math.max(Math.min(count, total - start), 0)] as const,
    );
    const indices = indicesIn(source.index?.array as Uint32Array | undefined, runs);
    return {
      positions: floats(position, 3),
      indices,
      uvs: uv && transformUvs(floats(uv, 2), uvTransform),
      colors: tinted ? floats(color, 3) : undefined,
    };
  });
}

interface BatchedInstance {
  active: boolean;
  visible: boolean;
  geometryIndex: number;
}

/** BatchedMesh has no public list of its instances. */
const batchedInstances = (mesh: BatchedMesh): BatchedInstance[] => {
  const internals = mesh as unknown as Record<string, BatchedInstance[]>;
  return internals._instanceInfo ?? internals._drawInfo;
};

export const batchedMatrices = (mesh: BatchedMesh): DataTexture =>
  (mesh as unknown as { _matricesTexture: DataTexture })._matricesTexture;

export function readInstances(mesh: Mesh, material: Material): Instances[] {
  const { geometry, matrixWorld } = mesh;
  if (!geometry.attributes.position) return [];
  if ((mesh as BatchedMesh).isBatchedMesh) {
    const batch = mesh as BatchedMesh;
    const matrices = new Map<number, number[]>();
    const matrix = new Matrix4();
    batchedInstances(batch).forEach(({ active, visible, geometryIndex }, id) => {
      if (active)
        remember(matrices, 2 * geometryIndex + +!visible, () => []).push(...batch.getMatrixAt(id, matrix).elements);
    });
    return [...matrices].map(([slot, elements]) => {
      const { start, count } = batch.getGeometryRangeAt(slot >> 1)!;
      return {
        slot,
        hidden: !!(slot & 1),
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
  return [{ slot: 0, geometry: readGeometry(geometry, material, ranges), transforms }];
}

/** A level of detail that is not the one in view is hidden, but the finest stands in for them all. */
export function isShown(mesh: Mesh): boolean {
  for (let object: Object3D = mesh; object.parent; object = object.parent)
    if (!object.visible && !('isLOD' in object.parent)) return false;
  return Array.isArray(mesh.material) || mesh.material.visible;
}

export function shapeVersion({ geometry }: Mesh): number {
  const { start, count } = geometry.drawRange;
  return (Math.imul(contentVersion(geometry), 31) + Math.imul(geometry.id, 524_287) + start + 7 * (count | 0)) | 0;
}

/** At least 1 for a mesh that is instanced, and 0 for any other. */
export function instanceCount(mesh: Mesh): number {
  if ((mesh as BatchedMesh).isBatchedMesh) return batchedInstances(mesh as BatchedMesh).length || 1;
  return (mesh as InstancedMesh).isInstancedMesh ? (mesh as InstancedMesh).count || 1 : 0;
}

export function fingerprint(mesh: Mesh): number {
  let hash = hashNumbers(+isShown(mesh), mesh.matrixWorld.elements);
  const { isInstancedMesh, instanceMatrix, count } = mesh as InstancedMesh;
  if (isInstancedMesh)
    hash = hashNumbers(hash + count, instanceMatrix.array, Math.min(count, instanceMatrix.count) * 16);
  if (!(mesh as BatchedMesh).isBatchedMesh) return hash;
  const instances = batchedInstances(mesh as BatchedMesh);
  for (let i = 0; i < instances.length; i++) {
    const { active, visible, geometryIndex } = instances[i];
    hash = (Math.imul(hash, 31) + 4 * geometryIndex + 2 * +active + +visible) | 0;
  }
  return hashNumbers(hash, batchedMatrices(mesh as BatchedMesh).image.data as Float32Array, 16 * instances.length);
}
