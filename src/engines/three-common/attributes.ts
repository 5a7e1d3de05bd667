import { BufferAttribute, type BufferGeometry, type Material, type Mesh } from 'three';
import { scaleOf } from '../../core/maths.ts';
import { identityOf } from '../../patch/identity.ts';
import { ATTRIBUTES, type Patch } from '../../patch/patch.ts';
import { readGeometry } from './geometry.ts';

export const meshIdentity = (mesh: Mesh, material: Material): number =>
  identityOf(mesh, material, mesh.matrixWorld.elements, mesh.geometry.attributes.position.count);

const computedBy = new WeakMap<BufferGeometry, Patch['attributes']>();

/** Gives a mesh's geometry the attributes that a patch reads. True if they are new. */
export function ensureAttributes(mesh: Mesh, patch: Patch): boolean {
  const { geometry } = mesh;
  if (!patch.attributes || computedBy.get(geometry) === patch.attributes) return false;
  computedBy.set(geometry, patch.attributes);
  const arrays = patch.attributes(readGeometry(geometry), scaleOf(mesh.matrixWorld.elements));
  ATTRIBUTES.forEach((name, i) => geometry.setAttribute(name, new BufferAttribute(arrays[i] ?? arrays[0], 4)));
  return true;
}
