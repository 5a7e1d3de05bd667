import {
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type BatchedMesh,
  type BufferAttribute,
  type BufferGeometry,
  type Material,
  type Mesh,
} from 'three';
import type { Channel } from '../../patch/channels.ts';
import { scaleOf } from '../../core/maths.ts';
import { identityOf } from '../../patch/identity.ts';
import { remember } from '../../core/remember.ts';
import { serialOf } from '../../core/serial.ts';
import { addUnlisted, VertexValues, type VertexReader } from '../../patch/vertex-values.ts';
import { floats, readGeometry } from './geometry.ts';

export const meshIdentity = (mesh: Mesh, material: Material): number =>
  identityOf(mesh, material, mesh.matrixWorld.elements, mesh.geometry.attributes.position.count);

/** More than an attribute is written before it is replaced, or often enough that a coincidence soon passes. */
const VERSIONS = 4099;

const editionOf = (attribute: BufferAttribute | InterleavedBufferAttribute | null): number =>
  attribute ? serialOf(attribute) * VERSIONS + ('data' in attribute ? attribute.data : attribute).version : 0;

interface BatchedRange {
  active: boolean;
  vertexStart: number;
  vertexCount: number;
  start: number;
  count: number;
}

/** BatchedMesh has no public list of its geometries. */
function batchedShapes(mesh: BatchedMesh, material?: Material): ReturnType<VertexReader<Mesh, Material>['shapes']> {
  const { index, attributes } = mesh.geometry;
  const positions = floats(attributes.position, 3);
  const painted = material && readGeometry(mesh.geometry, material, []);
  const ranges = (mesh as unknown as { _geometryInfo: BatchedRange[] })._geometryInfo;
  return ranges
    .filter(({ active }) => active)
    .map(({ vertexStart, vertexCount, start, count }) => ({
      first: vertexStart,
      geometry: {
        positions: positions.slice(3 * vertexStart, 3 * (vertexStart + vertexCount)),
        indices: new Uint32Array(count).map((_, i) => (index ? index.array[start + i] - vertexStart : i)),
        uvs: painted?.uvs?.slice(2 * vertexStart, 2 * (vertexStart + vertexCount)),
        colors: painted?.colors?.slice(3 * vertexStart, 3 * (vertexStart + vertexCount)),
      },
    }));
}

const isBatch = (mesh: Mesh): mesh is BatchedMesh => 'isBatchedMesh' in mesh;

const READER: VertexReader<Mesh, Material> = {
  vertexCount: ({ geometry }) => geometry.attributes.position.count,
  edition: ({ geometry }) => editionOf(geometry.attributes.position) + editionOf(geometry.index),
  isBatch,
  shapes: (mesh, material) =>
    isBatch(mesh) ? batchedShapes(mesh, material) : [{ first: 0, geometry: readGeometry(mesh.geometry, material) }],
  scale: ({ matrixWorld }) => scaleOf(matrixWorld.elements),
};

export interface ChannelBuffer {
  readonly values: VertexValues;
  buffer: InterleavedBuffer;
  attributes: InterleavedBufferAttribute[];
}

const buffers = new WeakMap<BufferGeometry, WeakMap<Channel, ChannelBuffer>>();

const noBuffers = (): WeakMap<Channel, ChannelBuffer> => new WeakMap();
const emptyBuffer = (channel: Channel): ChannelBuffer => ({
  values: new VertexValues(channel),
  buffer: new InterleavedBuffer(new Float32Array(0), channel.stride),
  attributes: [],
});

/** Gives a mesh's geometry a channel's attributes, up to date. Nothing if it has no vertices yet. */
export function ensureChannel(mesh: Mesh, material: Material, channel: Channel): ChannelBuffer | undefined {
  const { geometry } = mesh;
  if (!geometry.attributes.position?.count) return undefined;
  const held = remember(remember(buffers, geometry, noBuffers), channel, emptyBuffer);
  const { values } = held;
  values.follow(READER, mesh, material);
  if (held.buffer.array !== values.array) {
    held.buffer = new InterleavedBuffer(values.array, channel.stride);
    held.attributes = channel.attributes.map(
      ({ size, offset }) => new InterleavedBufferAttribute(held.buffer, size, offset),
    );
  }
  held.buffer.version = values.version;
  for (let i = 0; i < held.attributes.length; i++) {
    const { name } = channel.attributes[i];
    if (geometry.attributes[name] !== held.attributes[i]) addUnlisted(geometry.attributes, name, held.attributes[i]);
  }
  return held;
}
