import { isDeepStrictEqual } from 'node:util';
import { Matrix4, PerspectiveCamera } from 'three';
import { describe, expect, test } from 'vitest';
import { atOnce } from '../../src/core/slices.ts';
import { leafHeap } from '../../src/shading/stand/impostor.ts';
import { cellRandom, dot, normalize, vec3 } from '../../src/shading/gpu.ts';
import { decodeLevels, encodeLevels } from '../../src/features/stand/baked.ts';
import { Batch } from '../../src/features/stand/batch.ts';
import { bakeImpostor } from '../../src/features/stand/impostor-bake.ts';
import { makeLevels } from '../../src/features/stand/levels.ts';
import { basisOf, rasterise } from '../../src/features/stand/raster.ts';
import { derivePart, extentOf } from '../../src/features/stand/shape.ts';
import { coveredWidths, measureTrunk } from '../../src/features/stand/trunk.ts';
import { ViewPicker } from '../../src/features/stand/view.ts';
import { Woods } from '../../src/features/stand/woods.ts';
import { crown, habit, partOf, treeParts } from './plants.ts';

const parts = treeParts(1000);
const recipes = await makeLevels(parts);
const levels = recipes.map((level) => parts.map((part, i) => derivePart(part, level[i])));
const impostor = await bakeImpostor(parts, 64);

/** Square metres, from a side that the levels were not fitted to. */
function covered(drawn, azimuth = 1.1, elevation = 0.2) {
  const window = { ...basisOf(azimuth, elevation), halfWidth: 10, bottom: -3, top: 27, columns: 200, rows: 300 };
  return atOnce(rasterise(drawn, window)).depths.filter(Number.isFinite).length / 100;
}

describe('levels', () => {
  test('each has under half the triangles of the last, and the same coverage', () => {
    const triangles = levels.map((level) => level.reduce((sum, { geometry }) => sum + geometry.indices.length / 3, 0));
    for (let i = 1; i < 4; i++) expect(triangles[i]).toBeLessThan(triangles[i - 1] / 2);
    for (const level of levels) expect(Math.abs(covered(level) / covered(parts) - 1)).toBeLessThan(0.08);
  });

  test('trimming shrinks the cards and loses no leaf', async () => {
    const opaque = (part) => [{ ...part, look: { ...part.look, alphaMode: 'opaque' } }];
    const sparse = partOf(crown(20), true);
    const trimmed = derivePart(sparse, (await makeLevels([sparse]))[0][0]);
    expect(covered([trimmed]) / covered([sparse])).toBeCloseTo(1, 2);
    expect(covered(opaque(trimmed))).toBeLessThan(0.5 * covered(opaque(sparse)));
  });

  test("an impostor has the plant's coverage, inside a strip much smaller than its view", () => {
    const {
      width,
      height,
      colors,
      halfWidth,
      rings: [{ vs, heights, halfWidths }],
    } = impostor;
    let texels = 0;
    for (let row = 0; row < vs[3] * height; row++)
      for (let column = 0; column < width / 8; column++) texels += colors[4 * (row * width + column) + 3] / 255;
    expect((texels * ((16 * halfWidth) / width) ** 2) / covered(parts, 0, 0)).toBeCloseTo(1, 1);
    const strip = [0, 1, 2].reduce(
      (sum, i) => sum + (halfWidths[i] + halfWidths[i + 1]) * (heights[i + 1] - heights[i]),
      0,
    );
    expect(strip).toBeLessThan(0.65 * 2 * halfWidth * (heights[3] - heights[0]));
  });

  test('a heap of leaves sends on the light of the leaves that are seen in it', () => {
    const [view, albedo, passed] = [vec3(0, 0, 1), 0.3, 0.2];
    for (const toSun of [view, normalize(vec3(1, 1, 0.3)), normalize(vec3(0.2, 0, -1))]) {
      let sum = 0;
      for (let i = 0; i < 20_000; i++) {
        // Leaves are seen in proportion to the cosine with the view.
        const { x, y } = cellRandom(vec3(i, 0, 0));
        const cosine = dot(
          vec3(Math.sqrt(x) * Math.cos(2 * Math.PI * y), Math.sqrt(x) * Math.sin(2 * Math.PI * y), Math.sqrt(1 - x)),
          toSun,
        );
        sum += (cosine > 0 ? albedo * cosine : -passed * cosine) / Math.PI / 20_000;
      }
      expect(leafHeap(vec3(albedo), vec3(passed), -dot(view, toSun)).x / sum).toBeCloseTo(1, 1);
    }
  });
});

describe('levels made ahead of time', () => {
  const file = encodeLevels(parts, { recipes, impostor, mirror: 1 });
  const moved = (move) =>
    parts.map((part) => ({ ...part, geometry: { ...part.geometry, positions: part.geometry.positions.map(move) } }));

  test('come back the same, and fit a model that was scaled, mirrored and reordered', async () => {
    expect(isDeepStrictEqual(await decodeLevels(await file, parts, 'fir'), { recipes, impostor, mirror: 1 })).toBe(
      true,
    );
    const fit = (value, i) => value * (i % 3 ? 2 : -2);
    const other = moved(fit).reverse();
    const read = await decodeLevels(await file, other, 'fir');
    expect([read.mirror, read.impostor.halfWidth]).toEqual([-1, 2 * impostor.halfWidth]);
    expect(derivePart(other[0], read.recipes[2][0]).geometry.positions).toEqual(
      levels[2][1].geometry.positions.map(fit),
    );
  });

  test('are refused for another model, and so is another file', async () => {
    await expect(decodeLevels(await file, treeParts(50), 'fir')).rejects.toThrow(/fir was made for another model/);
    await expect(decodeLevels((await file).slice(0, 99), parts, 'fir')).rejects.toThrow(/fir is not a file from/);
  });
});

describe('culling', () => {
  const extent = extentOf(parts);
  const trunk = atOnce(measureTrunk(parts, extent));

  /** The feet of what is drawn, for each level. */
  function pick(heightAt, eye, target, own = {}, cull = true) {
    const woods = new Woods({
      trees: [habit({ extent, trunk, ...own })],
      cover: [],
      heightAt,
      hasFloor: true,
      seed: 2,
      viewMetres: 700,
      coverMetres: 0,
    });
    const { trees } = woods.openWindow();
    trees.follow(eye[0], eye[2], Infinity, 0);
    const camera = new PerspectiveCamera(50, 16 / 9);
    camera.position.set(...eye);
    camera.lookAt(...target);
    camera.updateMatrixWorld();
    const toClip = Float64Array.from(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).elements,
    );
    const feet = [[], [], [], []];
    const show = (level) => (matrices, count) =>
      (feet[level] = Array.from({ length: count }, (_, i) => [...matrices.subarray(16 * i + 12, 16 * i + 15)]));
    const views = feet.map((_, level) => new Batch([{ show: show(level) }], 1));
    const picker = Object.assign(new ViewPicker(eye, { toClip, zoom: 2.14 }), { cull });
    picker.pick(trees, [{ views, range: 700, widths: atOnce(coveredWidths(parts, extent)) }], 700, true);
    for (const batch of views) batch.end();
    return { feet, all: feet.flat(), hidden: picker.hidden };
  }

  test('measures a trunk, and a core that lies inside it', () => {
    expect(trunk.radius).toBeCloseTo(0.4, 1);
    expect(trunk.coreRadius).toBeGreaterThan(0.15);
    expect(trunk.coreRadius).toBeLessThan(0.4 - trunk.coreHeight / 100);
  });

  test('in the forest, near trees hide the far ones, and meshes are drawn nearest first', () => {
    const { feet, all, hidden } = pick(() => 0, [0, 1.7, 0], [0, 1.7, -1]);
    expect(hidden).toBeGreaterThan(2 * all.length);
    expect(all.filter(([, , z]) => z > 12)).toEqual([]);
    const metres = feet.slice(0, 2).map((level) => level.map(([x, , z]) => Math.hypot(x, z)));
    for (const level of metres)
      expect(level.length > 3 && level.every((away, i) => !i || away > level[i - 1] - 0.1)).toBe(true);
    expect(pick(() => 0, [0, 1.7, 0], [0, 1.7, -1], {}, false).all.length / (0.04 * Math.PI * 700 ** 2)).toBeCloseTo(
      1,
      1,
    );
  });

  test('from above, nothing is hidden', () => {
    expect(pick(() => 0, [0, 120, 0], [0, 0, -300]).hidden).toBe(0);
  });

  test('a ridge hides the valley behind it, but not the mountain beyond', () => {
    const [open, behind] = [0, 30].map((ridge) => {
      const heightAt = (_, z) => (z < -500 ? -225 - z : z < -60 && z > -170 ? ridge : 0);
      const { all } = pick(heightAt, [0, 1.7, 0], [0, 100, -500], { perHectare: 10 });
      return { valley: all.filter(([, , z]) => z < -260 && z > -500), mountain: all.filter(([, , z]) => z < -500) };
    });
    expect(Math.min(open.valley.length, open.mountain.length)).toBeGreaterThan(20);
    expect(behind).toEqual({ valley: [], mountain: open.mountain });
  });
});
