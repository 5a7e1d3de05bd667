import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { scaleOf } from '../../core/maths.ts';
import { identityOf } from '../../patch/identity.ts';
import { ATTRIBUTES, type Patch } from '../../patch/patch.ts';
import { readGeometry, sourceOf } from './geometry.ts';
import { INSTANCE_IDENTITY } from './shader.ts';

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
