import { Buffer } from '@babylonjs/core/Buffers/buffer.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Channel } from '../../patch/channels.ts';
import { interpose } from '../../core/interpose.ts';
import { scaleOf } from '../../core/maths.ts';
import { identityOf } from '../../patch/identity.ts';
import { remember } from '../../core/remember.ts';
import { addUnlisted, VertexValues, type VertexReader } from '../../patch/vertex-values.ts';
import { readGeometry, sourceOf } from './geometry.ts';
import { INSTANCE_IDENTITY } from './shader/vertex.ts';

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

interface ChannelBuffer {
  values: VertexValues;
  buffer?: Buffer;
  version: number;
}

interface Supplied {
  edition: number;
  channels: Map<Channel, ChannelBuffer>;
}

type Notifying = { _notifyUpdate(kind?: string): void };

const supplies = new WeakMap<Geometry, Supplied>();

/** A geometry updates, rebuilds and frees only the buffers that it lists, so ours follow it by these hooks. */
function watch(geometry: Geometry): Supplied {
  const supplied: Supplied = { edition: 0, channels: new Map() };
  interpose(geometry as unknown as Notifying, '_notifyUpdate', (inner) => (kind) => {
    // Indices have no kind.
    if (!kind || kind === 'position') supplied.edition++;
    inner.call(geometry, kind);
  });
  interpose(geometry, '_rebuild', (inner) => () => {
    inner.call(geometry);
    for (const { buffer } of supplied.channels.values()) buffer?._rebuild();
  });
  interpose(geometry, 'dispose', (inner) => () => {
    inner.call(geometry);
    for (const { buffer } of supplied.channels.values()) buffer?.dispose();
    supplied.channels.clear();
  });
  return supplied;
}

const READER: VertexReader<Mesh, Material> = {
  vertexCount: (mesh) => mesh.getTotalVertices(),
  edition: ({ geometry }) => supplies.get(geometry!)!.edition,
  isBatch: () => false,
  shapes: (mesh, material) => [{ first: 0, geometry: readGeometry(mesh, material) }],
  scale: (mesh) => scaleOf(mesh.computeWorldMatrix().m),
};

const emptyBuffer = (channel: Channel): ChannelBuffer => ({ values: new VertexValues(channel), version: 0 });

function replaceBuffer(mesh: Mesh, channel: Channel, held: ChannelBuffer): void {
  const geometry = mesh.geometry!;
  const buffer = new Buffer(mesh.getEngine(), held.values.array, true, channel.stride);
  for (const { name, offset, size } of channel.attributes) {
    const attribute = buffer.createVertexBuffer(name, offset, size);
    addUnlisted(geometry.getVertexBuffers()!, name, null);
    // The property stays unlisted, and Babylon forgets what it had bound.
    geometry.setVerticesBuffer(attribute);
  }
  for (const user of geometry.meshes) user._invalidateInstanceVertexArrayObject();
  held.buffer?.dispose();
  held.buffer = buffer;
}

/** Gives a mesh's geometry a channel's attributes, up to date. */
export function ensureChannel(mesh: AbstractMesh, material: Material, channel: Channel): void {
  const source = sourceOf(mesh);
  const { geometry } = source;
  if (!geometry?.getTotalVertices() || !source.subMeshes?.length) return;
  const held = remember(remember(supplies, geometry, watch).channels, channel, emptyBuffer);
  const { values } = held;
  values.follow(READER, source, material);
  if (held.version === values.version) return;
  held.version = values.version;
  if (held.buffer?.getData() === values.array) held.buffer.update(values.array);
  else replaceBuffer(source, channel, held);
}
