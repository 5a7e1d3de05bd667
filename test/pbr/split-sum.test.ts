import * as pbr from 'oldgrowth/pbr';
import { vec2, vec3 } from 'oldgrowth/pbr';
import { DataUtils } from 'three';
import { getDFGLUT } from 'three/src/renderers/shaders/DFGLUTData.js';
import { describe, expect, test } from 'vitest';
import { direction, integrate, UP, WHITE } from './support.ts';

const table = pbr.brdfTable();
const CASES = [0.3, 0.55, 0.8, 1].flatMap((roughness) => [0.05, 0.5, 1].map((cosine) => [roughness, cosine]));
const bruteForce = (f0, cosine, roughness) =>
  integrate((l) => pbr.specularGgx(UP, direction(cosine), l, f0, roughness).x * l.z, 200, cosine < 0.1 ? 1500 : 300);

describe('the BRDF table', () => {
  test.each(CASES)(
    'at roughness %f and cosine %f it is the integral, and both furnaces are white',
    (roughness, cosine) => {
      const entry = pbr.sampleBrdfTable(table, cosine, roughness);
      const once = bruteForce(WHITE, cosine, roughness);
      const exact = pbr.integrateBrdf(cosine, roughness);
      expect(Math.abs(pbr.specularAlbedo(WHITE, exact).x - once)).toBeLessThan(0.003);
      expect(Math.abs(exact.y - bruteForce(vec3(0), cosine, roughness))).toBeLessThan(0.003);

      const albedo = (at) => pbr.specularAlbedo(WHITE, pbr.sampleBrdfTable(table, at, roughness)).x;
      const mean = pbr.meanSpecularAlbedo(table, roughness);
      const again = integrate(
        (l) => pbr.multipleScatteringLobe(WHITE, albedo(cosine), albedo(l.z), mean).x * l.z,
        300,
        1,
      );
      expect(Math.abs(once + again - 1)).toBeLessThan(0.01);
      expect(Math.abs(once * pbr.multipleScatteringGain(WHITE, entry).x - 1)).toBeLessThan(0.01);
    },
  );

  test('at roughness 1, head on, one bounce returns 1 − ln 2', () => {
    expect(pbr.specularAlbedo(WHITE, pbr.integrateBrdf(1, 1)).x).toBeCloseTo(1 - Math.LN2, 3);
  });

  test("it agrees with three's own", () => {
    const { data, width } = getDFGLUT().image;
    const ours = pbr.brdfTable(width).data;
    const errors = [...data].map((half, i) => {
      // three's has roughness along a row.
      const [row, column] = [Math.floor(i / 2 / width), (i >> 1) % width];
      return Math.abs(DataUtils.fromHalfFloat(half) - ours[2 * (column * width + row) + (i & 1)]);
    });
    expect(Math.max(...errors.slice(2 * width))).toBeLessThan(0.006);
    // 1.8° from grazing three's table is itself up to 0.014 under the integral.
    expect(Math.max(...errors)).toBeLessThan(0.015);
  });

  test('white metal and white paint vanish in a furnace, and coloured metal gains colour but no energy', () => {
    for (const [roughness, cosine] of CASES) {
      const entry = pbr.sampleBrdfTable(table, cosine, roughness);
      const inFurnace = (base, metalness) =>
        pbr.environmentRadiance(
          pbr.surfaceDiffuse(base, metalness),
          pbr.surfaceF0(base, metalness),
          entry,
          WHITE,
          WHITE,
        ).x;
      expect([inFurnace(WHITE, 1), inFurnace(WHITE, 0)]).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
      expect(inFurnace(vec3(0.5), 1)).toBeGreaterThan(pbr.specularAlbedo(vec3(0.5), entry).x);
      expect(inFurnace(vec3(0.5), 1)).toBeLessThan(pbr.fresnelSchlick(vec3(0.5), cosine).x + 0.01);
    }
  });
});

function panorama(width, height, radiance) {
  const data = new Float32Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const uv = vec2(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height);
    data.fill(radiance(pbr.panoramaDirection(uv), i), 4 * i, 4 * i + 4);
  }
  return { width, height, data };
}

describe('the filtered sky', () => {
  const axis = vec3(0.48, 0.6, -0.64);
  const normals = [axis, vec3(-1, 0, 0), vec3(0, 0.6, 0.8), vec3(0.6, -0.8, 0)];

  test('a uniform sky stays as it is, at every level', () => {
    const sky = panorama(50, 31, () => 2);
    const levels = [pbr.irradianceMap(sky), ...pbr.prefilteredChain(sky, 512)];
    expect(levels.map(({ width }) => width)).toEqual([32, 512, 256, 128, 64, 32, 16]);
    for (const { data } of levels)
      expect(data.every((value, i) => Math.abs(value - (i % 4 < 3 ? 2 : 1)) < 1e-5)).toBe(true);
  });

  test('half a sky gives (1 + cos) ÷ 2', () => {
    const map = pbr.irradianceMap(panorama(300, 150, (d) => Number(d.dot(axis) > 0)));
    for (const normal of normals) expect(pbr.samplePanorama(map, normal).x).toBeCloseTo((1 + normal.dot(axis)) / 2, 2);
  });

  test('a sun of one texel keeps its power', () => {
    const toSun = pbr.panoramaDirection(vec2(300.5 / 1000, 150.5 / 500));
    const solidAngle = ((2 * Math.PI) / 1000) * (Math.PI / 500) * Math.hypot(toSun.x, toSun.z);
    const sky = panorama(1000, 500, (_, i) => (i === 150_300 ? Math.PI / solidAngle : 0));
    expect(Math.abs(pbr.samplePanorama(pbr.irradianceMap(sky), toSun).x - 1)).toBeLessThan(0.015);
  });

  test('a level is the mean over mirror directions drawn from its facets', () => {
    const radiance = (d) => Math.exp(3 * (d.dot(axis) - 1));
    const chain = pbr.prefilteredChain(panorama(256, 128, radiance));
    for (const level of [1, 2]) {
      let [sum, total] = [0, 0];
      for (let i = 0; i < 4000; i++) {
        const facet = pbr.sampleVisibleGgx(UP, (level / 4) ** 2, vec2(0, (i + 0.5) / 4000));
        const cosLight = Math.max(2 * facet.z ** 2 - 1, 0);
        sum += cosLight * Math.exp(3 * (cosLight - 1));
        total += cosLight;
      }
      expect(pbr.samplePanorama(chain[level], axis).x).toBeCloseTo(sum / total, 2);
    }
  });

  test('bad input is named', () => {
    const sky = panorama(8, 4, () => 1);
    expect(() => pbr.prefilteredChain(sky, 300)).toThrow(/power of two/);
    expect(() => pbr.irradianceMap({ ...sky, width: 9 })).toThrow(/4 floats a texel/);
    expect(() => pbr.irradianceMap(panorama(8, 4, () => NaN))).toThrow(/NaN/);
    expect(() => pbr.brdfTable(1e6)).toThrow(/from 2 to 256/);
  });
});
