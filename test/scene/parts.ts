/** Small parts, as the classifier takes them. */
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { classifyParts } from '../../src/scene/roles/classify.ts';
import { crownCards, LEAF_GREEN, paint, speckle, trunkTube } from '../assets/fixtures.ts';

export const [GREEN, BROWN, GREY] = [
  [0.08, 0.25, 0.04],
  [0.2, 0.1, 0.05],
  [0.3, 0.3, 0.3],
];

export function part(geometry, look = {}, places = [new THREE.Matrix4()]) {
  const { position, uv, color } = geometry.attributes;
  const plain = { name: '', textureNames: [], color: [1, 1, 1], opacity: 1, alphaMode: 'opaque', alphaCutoff: 0.5 };
  return {
    name: '',
    geometry: { positions: position.array, indices: geometry.index?.array, uvs: uv.array, colors: color?.array },
    look: { ...plain, doubleSided: false, metalness: 0, roughness: 0.8, refractive: false, unlit: false, ...look },
    transforms: Float32Array.from(places.flatMap(({ elements }) => elements)),
  };
}

export const cutOut = (rgb) => ({
  alphaMode: 'mask',
  image: paint((u, v) => [...rgb, speckle(u, v) < 0.4 ? 255 : 0], 32),
});
export const sheet = (side, y = 0) =>
  new THREE.PlaneGeometry(side, side, 8, 8).rotateX(-Math.PI / 2).translate(0, y, 0);
export const ball = (radius, y) => new THREE.IcosahedronGeometry(radius, 1).translate(0, y, 0);
export const box = (x, y, z, lift = 0) => new THREE.BoxGeometry(x, y, z).translate(0, y / 2 + lift, 0);
export const trunk = (look = { color: BROWN }) => part(trunkTube(), look);
export const tree = () => [trunk(), part(crownCards(), cutOut(LEAF_GREEN))];
export const rolesOf = (parts) => {
  const found = classifyParts(parts);
  return parts.map(({ look }) => found.get(look).role).join(' ');
};
export const around = (make) =>
  mergeGeometries(
    [
      [-1, -1],
      [-1, 1],
      [1, -1],
      [1, 1],
    ].map(([x, z]) => make(x, z)),
  );
export const tinted = (geometry, rgb) =>
  geometry.setAttribute(
    'color',
    new THREE.BufferAttribute(
      geometry.attributes.position.array.map((_, i) => rgb[i % 3]),
      3,
    ),
  );

export function hills() {
  const geometry = new THREE.PlaneGeometry(80, 80, 60, 60).rotateX(-Math.PI / 2);
  geometry.attributes.position.array.forEach(
    (_, i, all) => i % 3 === 1 && (all[i] = 3 * Math.sin(all[i - 1] / 7) * Math.cos(all[i + 1] / 9)),
  );
  return geometry;
}
