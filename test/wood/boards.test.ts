import fc from 'fast-check';
import { BoxGeometry, CylinderGeometry, Euler, Quaternion, Vector3, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { benchTop, LOG, PIECES } from '../../demo/pages/workshop/pieces.ts';
import { chamferedBox } from '../../demo/pages/workshop/shapes.ts';
import { geometryArrays } from '../../demo/stage/geometry.ts';
import { length, vec2, vec3, vec4 } from '../../src/shading/gpu.ts';
import { unpackLog, woodVertex } from '../../src/shading/wood/board.ts';
import { boardAttributes } from '../../src/features/wood/boards.ts';
import { woodRecipe, type WoodOptions } from '../../src/features/wood/options.ts';
import { piecesOf } from '../../src/features/wood/pieces.ts';
import { sawingOf } from '../../src/features/wood/timber.ts';

const plain = ({ attributes, index }: BufferGeometry) => ({
  positions: attributes.position.array as Float32Array,
  indices: index?.array as Uint16Array | undefined,
});

/** Each vertex's place in the log, and the log's radius. */
function inLog(source: BufferGeometry, options: WoodOptions = {}) {
  const recipe = woodRecipe(options);
  const geometry = plain(source);
  const [a, b] = boardAttributes(geometry, [1, 1, 1], recipe);
  const at = (values: Float32Array, i: number) => vec3(values[i], values[i + 1], values[i + 2]);
  const zero = vec3(0);
  const fixed = { axisX: vec3(1, 0, 0), axisY: vec3(0, 1, 0), axisZ: vec3(0, 0, 1), uv: vec2(0), identity: 5 };
  const empty = {
    origin: zero,
    offset: zero,
    shadowOffset: zero,
    localNormal: zero,
    varyingA: vec4(0),
    varyingB: vec4(0),
  };
  return Array.from({ length: a.length / 4 }, (_, i) => {
    const own = { attributeA: vec4(at(a, 4 * i), a[4 * i + 3]), attributeB: vec4(at(b, 4 * i), b[4 * i + 3]) };
    return woodVertex({ ...fixed, ...empty, ...own, localPosition: at(geometry.positions, 3 * i) }, sawingOf(recipe))
      .varyingA;
  });
}

const extent = (values: number[]) => Math.max(...values) - Math.min(...values);
const lengthAlongGrain = (source: BufferGeometry, options?: WoodOptions) =>
  extent(inLog(source, options).map(({ z }) => z));

test('the grain runs along a board or a pole however it lies, at its true length', () => {
  const angle = fc.integer({ min: -314, max: 314 }).map((value) => value / 100);
  const width = fc.integer({ min: 10, max: 300 }).map((value) => value / 1000);
  fc.assert(
    fc.property(angle, angle, angle, width, width, fc.boolean(), (x, y, z, a, b, round) => {
      const shape = round ? new CylinderGeometry(a / 2, a / 2, 1.2, 12) : new BoxGeometry(a, 1.2, b);
      shape.applyQuaternion(new Quaternion().setFromEuler(new Euler(x, y, z))).translate(3, -2, 1);
      expect(Math.abs(lengthAlongGrain(shape) - 1.2)).toBeLessThan(0.015);
    }),
    { seed: 6, numRuns: 150 },
  );
});

test('an axis, the end cut and the unit each have their say', () => {
  const board = new BoxGeometry(1, 0.05, 0.3);
  expect(lengthAlongGrain(board, { axis: 'z' })).toBeCloseTo(0.3);
  expect(lengthAlongGrain(board, { axis: [1, 0, 1] })).toBeCloseTo(1.3 * Math.SQRT1_2, 1);
  expect(lengthAlongGrain(board, { cut: 'end' })).toBeCloseTo(0.05);
  expect(lengthAlongGrain(board, { metresPerUnit: 0.01 })).toBeCloseTo(0.01, 4);
});

test('a stump that is wider than it is tall stands upright, round its own pith', () => {
  const vertices = inLog(new CylinderGeometry(0.4, 0.48, 0.3, 24).translate(5, 0, 2), { cut: 'log' });
  expect(extent(vertices.map(({ z }) => z))).toBeCloseTo(0.3);
  for (const { xy, w } of vertices) {
    expect(unpackLog(w).x).toBeCloseTo(0.4);
    expect(Math.min(length(xy), Math.abs(length(xy) - 0.4))).toBeLessThan(0.005);
  }
});

test('a log that the user placed keeps its figure when the mesh is recut', () => {
  const options = { axis: 'x', log: { centre: [0, 0, 0], radius: 0.3 } } as const;
  const [long, short] = [1, 0.4].map((size) => new BoxGeometry(size, 0.1, 0.1).translate(-size / 2, 0, 0));
  expect(length(inLog(long, options)[0].sub(inLog(short, options)[0]))).toBeLessThan(1e-6);
});

test('boards that were merged while touching stay apart, with or without indices', () => {
  const boards = Array.from({ length: 12 }, (_, i) =>
    new BoxGeometry(1, 0.02, 0.1).translate(i % 3, 0, 0.1 * Math.floor(i / 3)),
  );
  for (const floor of [mergeGeometries(boards), mergeGeometries(boards).toNonIndexed()])
    expect(piecesOf(plain(floor)).map((corners) => corners.length)).toEqual(boards.map(() => 36));
  expect(piecesOf(geometryArrays(chamferedBox([1, 0.1, 0.2], [0, 0, 0], 0.002, 0.05)))).toHaveLength(1);
});

test('empty, flat and collapsed meshes get finite attributes', () => {
  const point = new Vector3();
  for (const source of [
    new BoxGeometry(0, 0, 0),
    new BoxGeometry(1, 0, 0),
    new BoxGeometry(1, 0, 1),
    new BoxGeometry().deleteAttribute('position').setIndex(null).setFromPoints([point]),
  ])
    for (const cut of ['flat', 'log'] as const)
      for (const { x, y, z, w } of inLog(source, { cut })) expect(Number.isFinite(x + y + z + w)).toBe(true);
});

test('nothing in the workshop floats: each piece rests on the bench or on another, in its own contact shadow', () => {
  const levels = PIECES.map(({ geometry, position }) => {
    const heights = Array.from(
      geometryArrays(geometry).positions.filter((_, i) => i % 3 === 1),
      (y) => y + position![1],
    );
    return [Math.min(...heights), Math.max(...heights)];
  });
  const supports = [0, ...levels.map(([, top]) => top)];
  for (const [bottom] of levels) expect(Math.min(...supports.map((top) => Math.abs(top - bottom)))).toBeLessThan(1e-6);
  expect(LOG.start[1]).toBe(LOG.radius);

  const { colours, positions } = benchTop([PIECES[0].footprint!]);
  expect(Math.max(...Array.from(positions).filter((_, i) => i % 3 === 1))).toBeCloseTo(0, 6);
  expect(Array.from(colours!).reduce((a, b) => Math.min(a, b))).toBeLessThan(0.5);
});
