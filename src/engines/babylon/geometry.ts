import type { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { hashNumbers, indicesIn, placeInstances, transformUvs } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';
import { interpose } from '../../core/interpose.ts';
import type { Instances } from '../../scene/host.ts';
import { colorMapOf } from './materials.ts';

export const sourceOf = (mesh: AbstractMesh): Mesh => (mesh as InstancedMesh).sourceMesh ?? mesh;

function floats(mesh: Mesh, kind: string): Float32Array | undefined {
  const data = mesh.getVerticesData(kind);
  return data instanceof Float32Array ? data : data ? Float32Array.from(data) : undefined;
}

interface Content {
  /** Goes up when the positions or the indices are written. */
  version: number;
  indices?: unknown;
  indexBuffer?: unknown;
  read: Map<string, Geometry>;
}

const contents = new WeakMap<VertexBuffer, Content>();

/** Babylon keeps no version of a buffer, so its two ways of writing one are counted. */
function watchContent(positions: VertexBuffer): Content {
  const content: Content = { version: 0, read: new Map() };
  const buffer = positions.getWrapperBuffer();
  for (const method of positions.isUpdatable() ? (['create', 'updateDirectly'] as const) : []) {
    interpose(buffer, method, (inner) => (...given: unknown[]) => {
      // Without data, `create` only restores the buffer.
      if (given[0]) outdate(content);
      Reflect.apply(inner, buffer, given);
    });
  }
  return content;
}

function outdate(content: Content): void {
  content.version++;
  content.read.clear();
}

function contentOf(mesh: Mesh): Content {
  const content = remember(contents, mesh.getVertexBuffer('position')!, watchContent);
  const indexBuffer = mesh.geometry?.getIndexBuffer();
  const indices = indexBuffer && mesh.getIndices();
  if (indices !== content.indices || indexBuffer !== content.indexBuffer)
    outdate(Object.assign(content, { indices, indexBuffer }));
  return content;
}

/** The triangles that `material` draws, or all of them. */
export function readGeometry(mesh: Mesh, material?: Material): Geometry {
  const texture = material && (colorMapOf(material) as Texture | undefined);
  const uvTransform = texture ? [0, 1, 4, 5, 8, 9].map((i) => texture.getTextureMatrix().m[i]) : [1, 0, 0, 1, 0, 0];
  const drawn = mesh.subMeshes.filter((subMesh) => !material || subMesh.getMaterial() === material);
  const spans = drawn.map(({ indexStart, indexCount, verticesStart, verticesCount }): [number, number] =>
    mesh.getTotalIndices() ? [indexStart, indexCount] : [verticesStart, verticesCount],
  );
  const key = [texture?.coordinatesIndex, uvTransform, spans, mesh.useVertexColors].join('|');
  return remember(contentOf(mesh).read, key, () => {
    const positions = floats(mesh, 'position') ?? new Float32Array(0);
    const indices = indicesIn(mesh.getIndices(), spans);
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

/**
 * The public `thinInstanceGetWorldMatrices` keeps its first answer, whatever the buffer holds later. A mesh whose
 * buffer is empty has no instances, although Babylon would draw it once.
 */
const thinMatrices = (mesh: AbstractMesh): Float32Array | null | undefined =>
  (mesh as Mesh)._thinInstanceDataStorage?.matrixData;
const thinCount = (mesh: AbstractMesh): number => (mesh as Mesh)._thinInstanceDataStorage.instancesCount;

export function readInstances(mesh: AbstractMesh, material: Material): Instances[] {
  if (!sourceOf(mesh).getVertexBuffer('position')) return [];
  const world = mesh.computeWorldMatrix().m;
  const thin = thinMatrices(mesh);
  const transforms = thin ? placeInstances(world, thin, thinCount(mesh)) : Float32Array.from(world);
  return [{ slot: 0, geometry: readGeometry(sourceOf(mesh), material), transforms }];
}

export const isShown = (mesh: AbstractMesh): boolean => mesh.isVisible && mesh.visibility > 0 && mesh.isEnabled();

/** At least 1 for a mesh with thin instances, and 0 for any other. */
export const instanceCount = (mesh: AbstractMesh): number => (thinMatrices(mesh) ? thinCount(mesh) || 1 : 0);

export function shapeVersion(mesh: AbstractMesh): number {
  const source = sourceOf(mesh);
  const positions = source.getVertexBuffer('position');
  return positions ? (Math.imul(positions.uniqueId, 8191) + contentOf(source).version) | 0 : 0;
}

export function fingerprint(mesh: AbstractMesh): number {
  const hash = hashNumbers(+isShown(mesh), mesh.computeWorldMatrix().m);
  const thin = thinMatrices(mesh);
  return thin ? hashNumbers(hash + thinCount(mesh), thin, thinCount(mesh) * 16) : hash;
}
