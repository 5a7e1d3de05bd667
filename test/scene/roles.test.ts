import fc from 'fast-check';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { classifyParts, measurePart, repairsFor, roleNamed } from '../../src/scene/roles/classify.ts';
import { barkColor, crownCards, LEAF_GREEN, paint, trunkTube } from '../assets/fixtures.ts';
import {
  around,
  ball,
  box,
  BROWN,
  cutOut,
  GREEN,
  GREY,
  hills,
  part,
  rolesOf,
  sheet,
  tinted,
  tree,
  trunk,
} from './parts.ts';

test.each([
  ['cards on a stem', tree, 'bark leaf'],
  [
    'autumn cards on a white stem',
    () => [trunk({ color: [0.7, 0.7, 0.7] }), part(crownCards(), cutOut([200, 90, 20]))],
    'bark leaf',
  ],
  [
    'a green blob named roof',
    () => [trunk({ name: 'wood', color: BROWN }), part(ball(1.5, 3.8), { name: 'roof', color: GREEN })],
    'bark leaf',
  ],
  ['an orange blob on a brown stem', () => [trunk(), part(ball(1.5, 3.8), { color: [0.7, 0.25, 0.02] })], 'bark leaf'],
  [
    'a cone on a brown stem',
    () => [trunk(), part(new THREE.ConeGeometry(1.5, 5, 7).translate(0, 4.5, 0), { color: GREEN })],
    'bark leaf',
  ],
  ['cubes', () => [part(box(0.5, 3, 0.5), { color: BROWN }), part(box(3, 3, 3, 3), { color: GREEN })], 'bark leaf'],
  [
    'a forest merged into two meshes',
    () => [
      part(
        around((x, z) => trunkTube().translate(9 * x, 0, 9 * z)),
        { color: BROWN },
      ),
      part(
        around((x, z) => ball(1.5, 3.8).translate(9 * x, 0, 9 * z)),
        { color: GREEN },
      ),
    ],
    'bark leaf',
  ],
  [
    'one mesh with vertex colours',
    () => [part(mergeGeometries([tinted(trunkTube().toNonIndexed(), BROWN), tinted(ball(1.2, 3.8), GREEN)]))],
    'plant',
  ],
  [
    'a bush with pale green twigs',
    () => {
      const twig = (i) =>
        new THREE.CylinderGeometry(0.01, 0.02, 2.6, 5, 1, true)
          .rotateX(0.5 + i)
          .rotateY(2.4 * i)
          .translate(0, 3.4, 0);
      return [
        part(mergeGeometries(Array.from({ length: 12 }, (_, i) => twig(i))), { color: [0.5, 0.6, 0.4] }),
        tree()[1],
      ];
    },
    'bark leaf',
  ],
  ['a shrub', () => [part(crownCards(), cutOut(LEAF_GREEN))], 'leaf'],
  ['a dead tree', () => [trunk({ image: paint(barkColor), metalness: 1, roughness: 1 })], 'bark'],
  ['a chain-link fence', () => [part(new THREE.PlaneGeometry(10, 2), cutOut([150, 150, 150]))], 'other'],
  ['a green decal', () => [part(new THREE.PlaneGeometry(1, 1), cutOut(LEAF_GREEN))], 'other'],
  [
    'hair',
    () => [
      part(new THREE.CapsuleGeometry(0.2, 1.3).translate(0, 0.85, 0), { color: [0.6, 0.4, 0.3] }),
      part(crownCards().scale(0.08, 0.08, 0.08).translate(0, 1.35, 0), cutOut([90, 60, 30])),
    ],
    'other other',
  ],
  [
    'a green car',
    () => [
      part(
        around((x, z) =>
          new THREE.CylinderGeometry(0.3, 0.3, 0.2).rotateX(Math.PI / 2).translate(1.3 * x, 0.3, 0.8 * z),
        ),
        { color: [0.02, 0.02, 0.02] },
      ),
      part(ball(1, 0).scale(2.1, 0.6, 0.9).translate(0, 0.85, 0), { color: GREEN, roughness: 0.3 }),
    ],
    'other other',
  ],
  [
    'a green roof on brown walls',
    () => [
      part(box(5, 3, 5), { color: BROWN }),
      part(new THREE.ConeGeometry(4, 2, 4).translate(0, 4, 0), { name: 'roof', color: GREEN }),
    ],
    'other other',
  ],
  [
    'a brass globe on a wooden post',
    () => [
      trunk({ name: 'wood', color: BROWN }),
      part(ball(0.4, 3.3), { color: [0.9, 0.7, 0.3], metalness: 1, roughness: 0.3 }),
    ],
    'wood metal',
  ],
  [
    'a green sign on a steel pole',
    () => [
      trunk({ color: GREY, metalness: 1, roughness: 0.4 }),
      part(new THREE.PlaneGeometry(1, 1).translate(0, 3, 0), { color: GREEN }),
    ],
    'metal other',
  ],
  ['green hills', () => [...tree(), part(hills(), { color: GREEN })], 'bark leaf ground'],
  [
    'a slab named grass',
    () => [...tree(), part(box(12, 0.3, 12, -0.3), { name: 'grass', color: GREEN })],
    'bark leaf ground',
  ],
  [
    'a pond',
    () => [part(hills(), { color: BROWN }), part(sheet(30, -1), { color: [0, 0.05, 0.1], roughness: 0.05 })],
    'ground water',
  ],
  ['a pane', () => [part(new THREE.PlaneGeometry(1, 1), { refractive: true })], 'glass'],
  [
    'a dome',
    () => [...tree(), part(sheet(3000), { color: BROWN }), part(ball(200, 0), { unlit: true, color: [0.4, 0.6, 1] })],
    'bark leaf ground sky',
  ],
])('%s', (_, scene, roles) => {
  expect(rolesOf(scene())).toBe(roles);
});

test('cards are thin, and a low-poly crown is not', () => {
  const parts = [part(crownCards(), { color: GREEN }), part(ball(1.5, 3.8), { color: GREEN }), trunk()];
  const found = classifyParts(parts);
  expect(parts.map(({ look }) => found.get(look).thin)).toEqual([true, false, false]);
});

test('a tree is a tree wherever it stands, at any size, turned or mirrored', () => {
  const range = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(
      range(-500, 500),
      range(0.05, 20),
      range(0, 7),
      fc.constantFrom(1, -1),
      (offset, size, turn, mirror) => {
        const place = new THREE.Matrix4()
          .makeRotationY(turn)
          .scale(new THREE.Vector3(mirror * size, size, size))
          .setPosition(offset, offset, -offset);
        expect(rolesOf(tree().map((own) => ({ ...own, transforms: Float32Array.from(place.elements) })))).toBe(
          'bark leaf',
        );
      },
    ),
    { seed: 5, numRuns: 25 },
  );
});

test('a part is measured from a bounded sample, and an empty one does no harm', () => {
  const { geometry, ...rest } = part(new THREE.SphereGeometry(1, 300, 300));
  let reads = 0;
  const indices = new Proxy(geometry.indices, { get: (target, key) => (reads++, target[key]) });
  expect(measurePart({ ...rest, geometry: { ...geometry, indices } }).area / (4 * Math.PI)).toBeCloseTo(1, 1);
  expect(reads).toBeLessThan(6000);
  expect(rolesOf([{ ...rest, geometry: { positions: new Float32Array() } }, ...tree()])).toBe('other bark leaf');
});

test.each([
  ['leafsGreen', 'leaf'],
  ['M_PineNeedles_01', 'leaf'],
  ['Blätter', 'leaf'],
  ['Листья', 'leaf'],
  ['Écorce.001', 'bark'],
  ['ironwood_bark', 'bark'],
  ['DarkWood', 'wood'],
  ['gold leaf', 'metal'],
  ['silver birch', 'plant'],
  ['oak_metallicRoughness.png', 'plant'],
  ['street', undefined],
  ['system', undefined],
])('"%s" names %s', (name, role) => {
  expect(roleNamed(name)).toBe(role);
});

test('only plants and ground are repaired, and a repaired one needs no more', () => {
  const shiny = { metalness: 1, roughness: 0 };
  for (const role of ['metal', 'water', 'glass', 'sky', 'other']) expect(repairsFor(role, shiny)).toEqual({});
  for (const role of ['leaf', 'bark', 'wood', 'plant', 'ground']) {
    expect(repairsFor(role, shiny)).toEqual({ metalness: 0, roughness: expect.any(Number) });
    expect(repairsFor(role, repairsFor(role, shiny))).toEqual({});
  }
});
