/** The effects of a stand's materials: wind, and impostors. */
import { SOLID_CROWN, taggedLeaf, THIN_LEAF } from '../../scene/effects/leaf.ts';
import * as impostorCode from '../../generated/stand/impostor.ts';
import { identifyPlant, swayPlant, swayWithTree } from '../../generated/stand/stand.ts';
import type { Effect } from '../../patch/effect.ts';
import type { DataTexture } from '../../core/texture.ts';
import type { Point } from '../../core/part.ts';
import { repairsFor } from '../../scene/roles/classify.ts';
import type { Impostor } from './impostor-bake.ts';
import type { ModelPart } from './models.ts';
import type { Shape } from './shape.ts';

/** The shading struct `StandWind`. */
export interface Wind {
  eye: Point;
  strength: number;
  ground: number[];
  range: number;
}

/** Without `wind` a plant only keeps its identity. */
export function plantedEffect(wind: Wind | undefined, flutter: number, identified: boolean): Effect {
  return {
    kind: 'planted',
    steps: { vertex: [...(identified ? [identifyPlant] : []), ...(wind ? [swayPlant] : [])] },
    inputs: { wind, flutter },
  };
}

export const carriedEffect = (wind: Wind): Effect => ({
  kind: 'planted',
  steps: { vertex: [swayWithTree] },
  inputs: { wind },
});

export function impostorStrip(): Shape {
  const corners = Array.from({ length: 8 }, (_, i) => [i & 1 ? 1 : -1, i >> 1]);
  const attribute = (size: number, of: (corner: number[]) => number[]): Shape['attributes'][string] => ({
    size,
    values: Float32Array.from(corners.flatMap(of)),
  });
  return {
    attributes: {
      position: attribute(3, ([x, y]) => [x, y, 0]),
      normal: attribute(3, () => [0, 0, 1]),
      uv: attribute(2, () => [0.5, 0.5]),
    },
    indices: Uint32Array.from([0, 2, 4].flatMap((i) => [i, i + 1, i + 2, i + 2, i + 1, i + 3])),
  };
}

/** `foliage` is the part whose way with light the impostor's leaves take. `mirror` is −1 or 1. */
export function impostorEffects(
  impostor: Impostor,
  foliage: ModelPart,
  eye: Point,
  middle: number,
  mirror: number,
): Effect[] {
  const { width, height, halfWidth, rings } = impostor;
  const atlas = (format: DataTexture['format'], data: Uint8Array): DataTexture => ({
    kind: '2d',
    format,
    wrap: 'clamp',
    mipmaps: true,
    width,
    height,
    depth: 1,
    data,
    version: 0,
  });
  const { look, read, role, thin } = foliage;
  const optics = look.diffuseTransmission ? taggedLeaf(read) : thin ? THIN_LEAF : SOLID_CROWN;
  // An engine that knows the extension draws it from the material, which an impostor does not share.
  const tagged =
    read.facts.diffuseTransmission?.native &&
    taggedLeaf({
      ...read,
      facts: { ...read.facts, diffuseTransmission: { ...read.facts.diffuseTransmission, native: false } },
    });
  const inputs = {
    layout: { eye, halfWidth, texels: [width, height], mirror, middle },
    low: rings[0],
    middle: rings[1],
    high: rings[2],
    colors: atlas('srgba8', impostor.colors),
    surfaces: atlas('rgba8', impostor.surfaces),
    leaf: { ...(tagged || optics), roughness: repairsFor(role, look).roughness ?? look.roughness },
  };
  const {
    placeImpostor,
    readImpostor,
    cutImpostor,
    impostorSurface,
    impostorAmbient,
    impostorLeaves,
    impostorSunlight,
  } = impostorCode;
  return [
    {
      kind: 'base',
      inputs,
      steps: {
        vertex: [placeImpostor],
        cutout: [readImpostor, cutImpostor],
        surface: [impostorSurface],
        ambient: [impostorAmbient],
      },
    },
    // After the leaf shading, which it takes back from the wood.
    { kind: 'impostor', inputs, steps: { surface: [impostorLeaves], sun: [impostorSunlight] } },
  ];
}
