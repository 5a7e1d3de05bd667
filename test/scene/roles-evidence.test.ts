import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import { atOnce } from '../../src/core/slices.ts';
import { classifyMeasured, measurePart } from '../../src/scene/roles/classify.ts';
import { findingFoliage } from '../../src/scene/roles/foliage.ts';
import { barkColor, crownCards, LEAF_GREEN, paint, speckle, trunkTube } from '../assets/fixtures.ts';
import { ball, box, BROWN, cutOut, GREEN, GREY, hills, part, rolesOf, sheet, tinted, tree, trunk } from './parts.ts';

const [RED, GOLD, ORANGE] = [
  [0.6, 0.02, 0.02],
  [1, 0.77, 0.34],
  [0.7, 0.25, 0.02],
];
const STEEL = { color: [0.56, 0.57, 0.58], metalness: 1, roughness: 0.35 };
const foliageOf = (geometry, look) => atOnce(findingFoliage(geometry, look));
const rod = () => new THREE.CylinderGeometry(0.02, 0.02, 1, 14);
const inCentimetres = (parts) =>
  parts.map((own) => ({ ...own, transforms: own.transforms.map((value, i) => (i % 16 === 15 ? 1 : value * 100)) }));
const inBothUnits = (scene) => [rolesOf(scene()), rolesOf(inCentimetres(scene()))];

function fern() {
  const frond = (i) =>
    new THREE.PlaneGeometry(0.2, 0.7)
      .translate(0, 0.35, 0)
      .rotateX(-1.1)
      .rotateY(0.9 * i);
  return mergeGeometries(Array.from({ length: 7 }, (_, i) => frond(i)));
}

function bareTree() {
  const limb = (i) =>
    new THREE.CylinderGeometry(0.03, 0.06, 2.5, 5)
      .translate(0, 1.25, 0)
      .rotateX(0.8)
      .rotateY(2.4 * i)
      .translate(0, 2.6, 0);
  return mergeGeometries([
    new THREE.CylinderGeometry(0.1, 0.15, 3, 7).translate(0, 1.5, 0),
    ...[0, 1, 2, 3, 4].map(limb),
  ]);
}

describe('a name does not outvote the look', () => {
  test.each([
    ['Trunk', box(1.4, 0.4, 1), { ...STEEL, color: RED }, 'metal'],
    ['Trunk', ball(0.7, 0), { color: RED, metalness: 1, roughness: 1 }, 'metal'],
    ['trunk_large', box(1.4, 0.8, 1), { color: BROWN, roughness: 0.4 }, 'other'],
    ['Stem', rod(), STEEL, 'metal'],
    ['Stem', rod(), { refractive: true, roughness: 0 }, 'glass'],
    ['DoorLeaf', box(1, 2, 0.05), STEEL, 'metal'],
    ['DoorLeaf', box(1, 2, 0.05), { ...STEEL, color: GREEN }, 'metal'],
    ['Needle', rod(), STEEL, 'metal'],
    ['Needle', rod(), { ...STEEL, roughness: 1 }, 'metal'],
    ['Armor_Palm', ball(0.1, 0), STEEL, 'metal'],
    ['Hollywood_Trophy', rod(), { ...STEEL, color: GOLD }, 'metal'],
    ['Hull_Plating', sheet(30), STEEL, 'metal'],
    ['Hull_Plating', box(30, 0.2, 10), { ...STEEL, roughness: 1 }, 'metal'],
    ['M_GroundCover', fern(), cutOut(LEAF_GREEN), 'leaf'],
    ['M_GroundCover', fern(), { ...cutOut(LEAF_GREEN), alphaMode: 'blend' }, 'leaf'],
    ['RedwoodSorrel', fern(), cutOut(LEAF_GREEN), 'leaf'],
    ['Rock_02', ball(1, 0), { color: GREY }, 'rock'],
    ['stone', box(3, 2, 0.5), { color: GREY }, 'other'],
    ['Rocket', ball(1, 0), { color: GREY }, 'other'],
  ])('%s, case %#', (name, geometry, look, role) => {
    expect(inBothUnits(() => [part(geometry, { name, ...look })])).toEqual([role, role]);
  });

  test('a metallic tree is still a tree', () => {
    const scene = () => [
      trunk({ color: BROWN, metalness: 1, roughness: 1 }),
      part(ball(1.5, 3.8), { color: GREEN, metalness: 1, roughness: 1 }),
    ];
    expect(inBothUnits(scene)).toEqual(['bark leaf', 'bark leaf']);
  });

  test('a pot is not a trunk', () => {
    const pot = new THREE.CylinderGeometry(0.3, 0.2, 0.4, 14).translate(0, -0.2, 0);
    expect(rolesOf([part(pot, { color: BROWN, roughness: 0.2 }), part(fern(), cutOut(LEAF_GREEN))])).toBe('other leaf');
  });
});

test('a declared role is taken, unless it is no role', () => {
  const declared = (declaredRole) => rolesOf([part(box(1, 1, 1), { ...STEEL, declaredRole })]);
  expect(['leaf', 'rock', 'ground', 'tree', 'constructor', 3, null, ['bark']].map(declared).join(' ')).toBe(
    'leaf rock ground metal metal metal metal metal',
  );
});

test('a bare, unlit tree in centimetres is not the sky', () => {
  expect(rolesOf(inCentimetres([part(bareTree(), { color: BROWN, unlit: true })]))).toBe('bark');
});

describe('signs add up', () => {
  const fir = () => new THREE.ConeGeometry(1.5, 3, 7).translate(0, 1.9, 0);
  const stub = () => new THREE.CylinderGeometry(0.25, 0.25, 0.45, 6).translate(0, 0.22, 0);
  const panels = () =>
    mergeGeometries([0, 1, 2, 3, 4, 5].map((i) => new THREE.SphereGeometry(1, 4, 4, i, 0.9, 0.4, 1)));
  const sharing = (...parts) => parts.map((own) => ({ ...own, look: parts[0].look }));
  test.each([
    ['a fir on a stub', () => [part(stub(), { color: BROWN }), part(fir(), { color: GREEN })], 'bark leaf'],
    ['bare limbs', () => [part(bareTree(), { color: BROWN, roughness: 0.5 })], 'bark'],
    [
      'a tree of one material in two meshes',
      () => sharing(part(tinted(trunkTube(), BROWN)), part(tinted(ball(1.5, 3.8), GREEN))),
      'plant plant',
    ],
    [
      'an uncoloured tree with telling names',
      () => [
        trunk({ name: 'Log', metalness: 1, roughness: 1 }),
        part(ball(1.5, 3.8), { name: 'Leaf', metalness: 1, roughness: 1 }),
      ],
      'bark leaf',
    ],
    [
      'a yellow clump among green ones',
      () => [part(ball(1, 1), { color: GREEN }), part(ball(0.8, 1.6), { color: [0.8, 0.5, 0.15] })],
      'leaf leaf',
    ],
    ['the same clump alone', () => [part(ball(0.8, 1.6), { color: [0.8, 0.5, 0.15] })], 'other'],
    ['panels of green metal', () => [part(panels(), { color: GREEN, metalness: 0.7, roughness: 0.2 })], 'metal'],
    ['panels of green gloss', () => [part(panels(), { color: GREEN, roughness: 0.1 })], 'other'],
    ['half a sphere of sky', () => [part(new THREE.SphereGeometry(300, 16, 8, 0, 7, 0, 1.4), { name: 'sky' })], 'sky'],
    ['a dark hat on a staff', () => [trunk(), part(ball(1.5, 3.8), { color: [0.02, 0.03, 0.12] })], 'other other'],
  ])('%s', (_, scene, roles) => {
    expect(inBothUnits(scene)).toEqual([roles, roles]);
  });
});

describe('ground has nothing walkable under it', () => {
  test.each([
    [
      'a roof wider than its floor',
      () => [part(sheet(60)), part(box(70, 0.3, 70, 4), { name: 'ground' })],
      'ground other',
    ],
    ['a roof of one sheet', () => [part(sheet(200)), part(sheet(40, 5), { color: GREEN })], 'ground other'],
    [
      'a bridge over a valley',
      () => [part(hills(), { color: GREEN }), part(box(40, 0.5, 4, 1), { name: 'dirt' })],
      'ground other',
    ],
    ['a field over a cellar', () => [part(sheet(100)), part(box(6, 3, 6, -3.2))], 'ground other'],
    ['a meadow above a sea bed', () => [part(sheet(100), { color: GREEN }), part(sheet(900, -8))], 'ground ground'],
  ])('%s', (_, scene, roles) => {
    expect(inBothUnits(() => [...scene(), ...tree()])).toEqual(Array(2).fill(`${roles} bark leaf`));
  });

  test('a floor of small tiles is ground', () => {
    const places = Array.from({ length: 400 }, (_, i) =>
      new THREE.Matrix4().setPosition(2 * (i % 20) - 19, 0, 2 * Math.floor(i / 20) - 19),
    );
    expect(rolesOf([part(sheet(2), { color: BROWN }, places), ...tree()])).toBe('ground bark leaf');
  });
});

describe('trunk and foliage in one material', () => {
  const half = (geometry, side) => {
    const most = Math.max(...geometry.attributes.uv.array);
    geometry.attributes.uv.array.forEach((u, i, all) => i % 2 || (all[i] = 0.02 + (0.46 * u) / most + side / 2));
    return geometry.index ? geometry.toNonIndexed() : geometry;
  };
  const atlas = (leaf, bark = barkColor) =>
    paint((u, v) => (u < 0.5 ? [...bark(u, v).slice(0, 3), 255] : [...leaf, speckle(u, v) < 0.4 ? 255 : 0]), 64);
  const mossy = (u, v) => (speckle(v, u) < 0.2 ? LEAF_GREEN : barkColor(u, v));
  const palette = paint((u) => (u < 0.5 ? [110, 70, 40, 255] : [...LEAF_GREEN, 255]), 8);
  const cone = () => new THREE.ConeGeometry(1.5, 5, 7).translate(0, 4.5, 0);
  const painted = (crown, rgb) => [
    tinted(trunkTube().toNonIndexed(), BROWN),
    tinted(crown.index ? crown.toNonIndexed() : crown, rgb),
  ];
  const mapped = (crown) => [half(trunkTube(), 0), half(crown, 1)];

  test.each([
    ['an atlas', mapped(crownCards()), { alphaMode: 'mask', image: atlas(LEAF_GREEN) }],
    ['a blended atlas in autumn', mapped(crownCards()), { alphaMode: 'blend', image: atlas([150, 90, 40]) }],
    ['an atlas with mossy bark', mapped(crownCards()), { alphaMode: 'mask', image: atlas(LEAF_GREEN, mossy) }],
    ['a palette', mapped(cone()), { image: palette }],
    ['vertex colours', painted(ball(1.5, 3.8), GREEN), {}],
    ['vertex colours in autumn', painted(cone(), ORANGE), {}],
    ['blossom', painted(ball(1.5, 3.8), [0.9, 0.4, 0.6]), {}],
  ])('%s', (_, [wood, crown], look) => {
    const whole = () => [part(mergeGeometries([wood, crown]), look)];
    expect(inBothUnits(whole)).toEqual(['plant', 'plant']);
    const [{ geometry, look: its }] = whole();
    const foliage = foliageOf(geometry, its);
    const woodVertices = wood.attributes.position.count;
    expect(foliage.length).toBe(geometry.positions.length / 3);
    expect([new Set(foliage.subarray(0, woodVertices)), new Set(foliage.subarray(woodVertices))]).toEqual([
      new Set([0]),
      new Set([1]),
    ]);
  });

  test('a crown that is welded to its trunk is told apart by triangle', () => {
    const lathe = new THREE.LatheGeometry(
      [
        [0.2, 0],
        [0.2, 2],
        [1.5, 2],
        [0, 6],
      ].map(([x, y]) => new THREE.Vector2(x, y)),
      7,
    ).toNonIndexed();
    const { array } = lathe.attributes.position;
    const isTrunk = (vertex) => [1, 4, 7].some((y) => array[9 * Math.floor(vertex / 3) + y] < 1);
    lathe.setAttribute(
      'color',
      new THREE.BufferAttribute(
        array.map((_, i) => (isTrunk(Math.floor(i / 3)) ? BROWN : GREEN)[i % 3]),
        3,
      ),
    );
    const { geometry, look } = part(lathe);
    const foliage = foliageOf(geometry, look);
    const hasArea = (vertex) => [1, 4, 7].filter((y) => array[9 * Math.floor(vertex / 3) + y] === 6).length < 2;
    expect([...foliage.keys()].filter((vertex) => hasArea(vertex) && foliage[vertex] !== +!isTrunk(vertex))).toEqual(
      [],
    );
  });

  test('an empty or faulty mesh does no harm', () => {
    const { look } = trunk();
    expect(foliageOf({ positions: new Float32Array() }, look)).toHaveLength(0);
    const positions = Float32Array.of(0, 0, 0, 1, 0, 0, NaN, 1, 0);
    expect([...foliageOf({ positions, indices: Uint16Array.of(0, 1, 2, 0, 1, 9) }, look)]).toEqual([0, 0, 0]);
  });
});

test('the work of classifying grows no faster than the scene', () => {
  const kinds = [...tree(), part(box(8, 0.2, 8), { color: GREY }), part(ball(1, 1), { color: RED })].map(measurePart);
  const readsFor = (materials) => {
    let reads = 0;
    const looks = Array.from({ length: materials }, (_, i) => ({ ...kinds[i % 4].part.look }));
    const measures = Array.from({ length: 10 * materials }, (_, i) => {
      const kind = kinds[i % 4];
      const shift = (corner) => [corner[0] + 10 * (i >> 2), corner[1], corner[2]];
      const m = {
        ...kind,
        low: shift(kind.low),
        high: shift(kind.high),
        part: { ...kind.part, look: looks[i % materials] },
      };
      return new Proxy(m, { get: (target, key) => (reads++, target[key]) });
    });
    const roles = classifyMeasured(measures);
    expect(looks.filter((look) => roles.get(look).role === 'bark')).toHaveLength(materials / 4);
    return reads;
  };
  expect(readsFor(2000) / readsFor(500)).toBeLessThan(4);
});
