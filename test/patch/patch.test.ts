import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repairSurface } from '../../src/generated/light/forest.ts';
import { Surface } from '../../src/generated/stages.ts';
import { attachEffect, droppedEffects } from '../../src/patch/attach.ts';
import { TextureCache } from '../../src/patch/bindings.ts';
import { struct } from '../../src/patch/code.ts';
import { Composition } from '../../src/patch/composition.ts';
import { readingAtVertices } from '../../src/scene/effects/leaf.ts';
import { interpose } from '../../src/core/interpose.ts';
import { Patch } from '../../src/patch/patch.ts';
import { roomOf } from '../../src/patch/room.ts';
import { UniformLayout } from '../../src/patch/uniforms.ts';

const repair = (roughness) => ({
  kind: 'repair',
  steps: { surface: [repairSurface] },
  inputs: { metalness: 0, roughness },
});
const members = ['first', 'second'].map((name) => [name, 'Texture2D']);
const readTwo = { name: 'og_readTwo', glsl: '', wgsl: '', uses: [], members, returns: Surface };
const textured = (kind) => ({ kind, steps: { surface: [readTwo] }, inputs: {} });

function fakePatcher() {
  const patches = new Map();
  return { patches, refusal: () => undefined, setPatch: (material, patch) => patches.set(material, patch) };
}

test('every packed uniform reads back its own value', () => {
  const input = fc.array(fc.integer({ min: -999, max: 999 }), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.array(input, { maxLength: 20 }), (inputs) => {
    const layout = new UniformLayout();
    const texts = inputs.map((value) =>
      layout.add(value.length > 1 ? `Vec${value.length}` : 'number', () => value, 'x'),
    );
    const packed = new Float32Array(layout.vectorCount * 4);
    layout.write(packed);
    const read = (text) => {
      const [, slot, swizzle] = /\[(\d+)]\.(\w+)/.exec(text);
      return [...swizzle].map((axis) => packed[slot * 4 + 'xyzw'.indexOf(axis)]);
    };
    expect(texts.map(read)).toEqual(inputs);
  });
  fc.assert(property, { seed: 1 });
});

test('patches share a program when their steps are the same, whatever their inputs', () => {
  expect(new Patch([repair(0.2)]).programId).toBe(new Patch([repair(0.9)]).programId);
  expect(new Patch([repair(0.2)]).programId).not.toBe(new Patch([]).programId);
  expect(() => new Patch([repair(undefined)])).toThrow('"roughness" has no value');
});

test('effects come off in any order, and a crowded material drops moss before light', () => {
  const patcher = fakePatcher();
  const material = {};
  const removeLight = attachEffect(patcher, material, textured('light'));
  const removeMoss = attachEffect(patcher, material, textured('moss'));
  const room = roomOf({ textures: 3 });
  expect(patcher.patches.get(material).patchFor(room).textures).toHaveLength(2);
  expect(droppedEffects(material)).toEqual(['moss']);
  removeLight();
  removeLight();
  expect(droppedEffects(material)).toEqual([]);
  expect(patcher.patches.get(material).patchFor(room).textures).toHaveLength(2);
  removeMoss();
  expect(patcher.patches.get(material)).toBeUndefined();
});

test("a hook runs once, after the owner's, however the owner replaces or chains theirs", () => {
  const calls = [];
  const target = Object.create({ hook: () => calls.push('stock') });
  const restore = interpose(target, 'hook', (inner) => () => (inner(), calls.push('ours')));
  const previous = target.hook;
  const chained = () => (previous(), calls.push('theirs'));
  target.hook = chained;
  target.hook();
  restore();
  target.hook();
  expect(calls).toEqual(['stock', 'theirs', 'ours', 'stock', 'theirs']);
  expect(target.hook).toBe(chained);
});

test('a texture is uploaded once, follows its version and size, and is freed after its last user', () => {
  const log = [];
  const cache = new TextureCache(
    Object.fromEntries(['create', 'update', 'dispose'].map((name) => [name, () => log.push(name)])),
  );
  const texture = { kind: '2d', width: 1, height: 1, depth: 1, version: 0 };
  const [first, second] = [[], []];
  cache.bind(first, 0, texture);
  cache.bind(second, 0, texture);
  cache.bind(first, 0, Object.assign(texture, { version: 1 }));
  cache.bind(first, 0, Object.assign(texture, { version: 2, width: 2 }));
  cache.release(first);
  expect(log).toEqual(['create', 'update', 'dispose', 'create']);
  cache.release(second);
  expect(log.at(-1)).toBe('dispose');
});

test('a quicker form takes only room that is spare, and going without it drops nothing', () => {
  const Place = struct('og_Place', [
    ['at', 'Vec3'],
    ['way', 'Vec3'],
  ]);
  const find = { name: 'og_find', glsl: '', wgsl: '', uses: [], members: [['surface', Surface]], returns: Place };
  const use = { ...find, name: 'og_use', members: [['place', Place]], returns: Surface };
  const light = readingAtVertices({ kind: 'light', steps: { surface: [find, use] } });
  const composition = new Composition([light, { kind: 'foliage', steps: {}, foliage: () => new Float32Array() }]);
  const varyingsIn = (room) => composition.patchFor(roomOf(room)).varyings.length;
  expect([{ varyings: 3 }, { varyings: 2 }].map(varyingsIn)).toEqual([3, 1]);
  expect(composition.dropped).toEqual([]);
});
