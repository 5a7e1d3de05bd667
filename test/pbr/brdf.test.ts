import * as pbr from 'oldgrowth/pbr';
import { vec3 } from 'oldgrowth/pbr';
import { describe, expect, test } from 'vitest';
import { anyColor, anyDirection, between, direction, holds, integrate, UP, WHITE } from './support.ts';

const expectColor = (actual, expected, digits = 6) =>
  ['x', 'y', 'z'].forEach((channel) => expect(actual[channel]).toBeCloseTo(expected[channel], digits));

describe('facets', () => {
  test.each([0.05, 0.2, 0.5, 1])('GGX projects to an area of 1 at roughness %f', (roughness) => {
    const alpha = pbr.roughnessToAlpha(roughness);
    expect(integrate((h) => pbr.distributionGgx(h.z, alpha) * h.z, 50_000, 1)).toBeCloseTo(1, 3);
  });

  test.each([0.3, 0.6, 1])('Charlie projects to an area of 1 at roughness %f', (roughness) => {
    expect(integrate((h) => pbr.distributionCharlie(h.z, roughness ** 2) * h.z, 5000, 1)).toBeCloseTo(1, 3);
  });

  test.each([0.1, 0.5, 0.9])('the facets that Smith leaves visible cover the surface, seen at cosine %f', (cosine) => {
    const view = direction(cosine);
    for (const alpha of [0.2, 1]) {
      const facing = integrate((h) => pbr.distributionGgx(h.z, alpha) * Math.max(h.dot(view), 0));
      expect(facing * pbr.maskingSmith(cosine, alpha)).toBeCloseTo(cosine, 3);
    }
  });

  test('the two Smith terms follow their definitions by Λ', () => {
    holds(between(0.01, 1), between(0.01, 1), between(0.01, 1), (view, light, alpha) => {
      const lambda = (cosine) => (Math.sqrt(1 + (alpha * Math.tan(Math.acos(cosine))) ** 2) - 1) / 2;
      expect(pbr.geometrySmithCorrelated(view, light, alpha)).toBeCloseTo(1 / (1 + lambda(view) + lambda(light)), 6);
      expect(pbr.geometrySmithSeparable(view, light, alpha)).toBeCloseTo(
        1 / (1 + lambda(view)) / (1 + lambda(light)),
        6,
      );
    });
  });

  test("Schlick's G equals Smith's at roughness 1, and stays near it elsewhere", () => {
    expect(pbr.geometrySchlick(0.2, 0.2, pbr.schlickKDirect(1))).toBeCloseTo(1 / 9, 6);
    holds(between(0.3, 1), between(0.3, 1), between(0.05, 1), (view, light, roughness) => {
      const schlick = pbr.geometrySchlick(view, light, pbr.schlickKEnvironment(roughness));
      expect(Math.abs(schlick - pbr.geometrySmithSeparable(view, light, roughness ** 2))).toBeLessThan(0.22);
    });
  });
});

describe('lobes', () => {
  test('swapping the eye and the light changes nothing', () => {
    holds(anyDirection, anyDirection, anyColor(), between(0, 1), (a, b, color, roughness) => {
      const difference = a.dot(pbr.halfVector(a, b));
      expectColor(pbr.specularGgx(UP, a, b, color, roughness), pbr.specularGgx(UP, b, a, color, roughness), 4);
      expectColor(
        pbr.diffuseDisney(color, a.z, b.z, difference, roughness),
        pbr.diffuseDisney(color, b.z, a.z, difference, roughness),
      );
      expect(pbr.sheenCharlie(UP, a, b, roughness)).toBeCloseTo(pbr.sheenCharlie(UP, b, a, roughness), 6);
      expectColor(pbr.multipleScatteringLobe(color, a.z, b.z, 0.6), pbr.multipleScatteringLobe(color, b.z, a.z, 0.6));
    });
  });

  test('a mirror, a grazing view and a light opposite the eye all give finite values', () => {
    for (const view of [UP, direction(0)]) {
      for (const light of [view, view.mul(-1)]) {
        expect(pbr.specularGgx(UP, view, light, WHITE, 0).x).toBeLessThan(Infinity);
        expect(pbr.sheenCharlie(UP, view, light, 0)).toBeLessThan(Infinity);
      }
    }
  });

  test("Lambert returns its albedo; Disney's is a quarter of it at a smooth rim, and more at a rough one", () => {
    expect(integrate((l) => pbr.diffuseLambert(vec3(0.7)).x * l.z)).toBeCloseTo(0.7, 4);
    expect(pbr.diffuseDisney(WHITE, 1, 1, 1, 0.7).x * Math.PI).toBeCloseTo(1);
    expect(pbr.diffuseDisney(WHITE, 0, 0, 1, 0).x * Math.PI).toBeCloseTo(0.25);
    expect(pbr.diffuseDisney(WHITE, 0, 0, 1, 1).x * Math.PI).toBeCloseTo(6.25);
  });

  test('a sheen and the white layer under it return a uniform sky within 3%', () => {
    for (const roughness of [0, 0.33, 0.55, 0.85, 1]) {
      for (const cosine of [0.12, 0.35, 0.65, 1]) {
        const sheen = integrate((l) => pbr.sheenCharlie(UP, direction(cosine), l, roughness) * l.z, 100, 40);
        expect(Math.abs(sheen + pbr.sheenBaseScale(WHITE, cosine, roughness) - 1)).toBeLessThan(0.03);
      }
    }
  });
});

describe('Fresnel', () => {
  test("a dielectric follows Fresnel's sine and tangent laws, and reflects all past the critical angle", () => {
    holds(between(0.01, 1.56), between(0.5, 2.5), (incident, ior) => {
      const refracted = Math.asin(Math.sin(incident) / ior);
      const law = (f) => (f(incident - refracted) / f(incident + refracted)) ** 2;
      const expected = Number.isNaN(refracted) ? 1 : (law(Math.sin) + law(Math.tan)) / 2;
      expect(pbr.fresnelDielectric(Math.cos(incident), ior)).toBeCloseTo(expected, 6);
    });
  });

  test('a conductor follows the amplitudes in complex arithmetic', () => {
    holds(between(0.01, 1), between(0.1, 3), between(0, 8), (cosine, n, k) => {
      const [re, im] = [n * n - k * k, 2 * n * k];
      const [radius, angle] = [Math.hypot(re - 1 + cosine ** 2, im), Math.atan2(im, re - 1 + cosine ** 2)];
      const root = [Math.cos, Math.sin].map((f) => Math.sqrt(radius) * f(angle / 2));
      const power = (x, y) => (Math.hypot(x - root[0], y - root[1]) / Math.hypot(x + root[0], y + root[1])) ** 2;
      const expected = (power(cosine, 0) + power(re * cosine, im * cosine)) / 2;
      expect(pbr.fresnelConductor(cosine, vec3(n), vec3(k)).y).toBeCloseTo(expected, 5);
    });
  });

  test("Schlick's curve is within 0.04 of glass, and its mean is its integral", () => {
    holds(between(0, 1), (cosine) => {
      expect(Math.abs(pbr.fresnelSchlick(vec3(0.04), cosine).x - pbr.fresnelDielectric(cosine, 1.5))).toBeLessThan(
        0.04,
      );
    });
    const mean = integrate((v) => (pbr.fresnelSchlick(vec3(0.3), v.z).x * v.z) / Math.PI);
    expect(pbr.fresnelSchlickMean(vec3(0.3)).x).toBeCloseTo(mean, 4);
  });
});

describe('conversions', () => {
  test('index, F0 and the specular slider agree with the exact reflectance', () => {
    expect([pbr.iorToF0(1.5), pbr.specularToF0(0.5)]).toEqual([expect.closeTo(0.04, 9), 0.04]);
    holds(between(1.01, 3), (ior) => {
      expect(pbr.iorToF0(ior)).toBeCloseTo(pbr.fresnelDielectric(1, ior), 9);
      expect(pbr.f0ToIor(pbr.specularToF0(pbr.f0ToSpecular(pbr.iorToF0(ior))))).toBeCloseTo(ior, 6);
    });
  });

  test('metal/rough survives a trip through spec/gloss', () => {
    holds(anyColor(0.15), between(0.02, 1), between(0, 1), (baseColor, metalness, roughness) => {
      const back = pbr.specGlossToMetalRough(pbr.metalRoughToSpecGloss({ baseColor, metalness, roughness }));
      expectColor(back.baseColor, baseColor, 3);
      expect([back.metalness, back.roughness]).toEqual([expect.closeTo(metalness, 3), expect.closeTo(roughness, 9)]);
    });
  });

  test('a non-metal stays one however dark, and a metal has no diffuse', () => {
    holds(anyColor(), between(0, 0.04), (diffuse, f0) => {
      expect(pbr.specGlossToMetalRough({ diffuse, specular: vec3(f0), glossiness: 0 }).metalness).toBe(0);
    });
    const steel = pbr.metalRoughToSpecGloss({ baseColor: vec3(0.55), metalness: 1, roughness: 0.3 });
    expect(steel).toEqual({ diffuse: vec3(0), specular: vec3(0.55), glossiness: 0.7 });
  });

  test('the ranges are the usual sRGB limits, made linear', () => {
    const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
    const { dielectricAlbedo, metalF0 } = pbr.VALUE_RANGES;
    expect([dielectricAlbedo.min, dielectricAlbedo.max, metalF0.min]).toEqual(
      [30, 240, 180].map((byte) => expect.closeTo(linear(byte), 3)),
    );
    expect(pbr.inRange(pbr.luminance(vec3(0.03, 0.09, 0)), dielectricAlbedo)).toBe(true);
    expect(pbr.inRange(1, dielectricAlbedo)).toBe(false);
  });
});

test.each(['wgsl', 'glsl'])('every function has its %s text', (language) => {
  const cpuOnly =
    /^(vec\d|Vec\d|shaderText|inRange|irradianceMap|prefilteredChain|\w+Panorama|\w*[bB]rdf\w*|meanSpecularAlbedo)$/;
  const names = Object.entries(pbr).flatMap(([name, value]) =>
    typeof value === 'function' && !cpuOnly.test(name) ? [name] : [],
  );
  expect(names.length).toBeGreaterThan(35);
  for (const name of names) expect(pbr.shaderText([pbr.code[name]], language)).toContain(`og_${name}(`);
});
