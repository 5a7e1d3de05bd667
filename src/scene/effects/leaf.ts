/** How a leaf passes light on. The shader and the light field take the same values from here. */
import {
  clearOwnShadow,
  faceViewer,
  keepCoverage,
  leafAmbient,
  leafLamp,
  leafSunlight,
  leafSurface,
  surfaceAtVertex,
} from '../../generated/light/leaf.ts';
import type { Effect } from '../../patch/effect.ts';
import type { Sun } from '../host.ts';
import type { AlphaLevels, ReadLook } from '../looks.ts';
import type { Look, Rgb } from '../../core/part.ts';

/** The shading struct `Leaf`. */
export interface LeafOptics {
  tinted: Rgb;
  reflected: number;
  plain: Rgb;
  wrap: number;
  forward: number;
  thickness: number;
  withWood: number;
}

const BLACK: Rgb = [0, 0, 0];
const scale = ([r, g, b]: Rgb, by: number): Rgb => [r * by, g * by, b * by];

/** A broadleaf passes about as much red and green as it reflects, and next to no blue. */
export const THIN_LEAF: LeafOptics = {
  tinted: [0.9, 0.9, 0.3],
  reflected: 1,
  plain: BLACK,
  wrap: 0.25,
  forward: 0.6,
  thickness: 1,
  withWood: 0,
};
/** A solid that stands for a mass of leaves: soft at the terminator, and lit through only at its rim, in its own colour. */
export const SOLID_CROWN: LeafOptics = { ...THIN_LEAF, tinted: [0.2, 0.2, 0.2], wrap: 0.4, thickness: 2 };

/** Exactly what KHR_materials_diffuse_transmission says, with no shaping. */
export function taggedLeaf({ look, facts }: ReadLook): LeafOptics {
  const { factor, color, colorMap, native } = facts.diffuseTransmission!;
  const lambert = { ...THIN_LEAF, wrap: 0, forward: 0, tinted: BLACK };
  // An engine that knows the extension supplies both sides' colours itself.
  if (native) return lambert;
  const passed = scale(color, factor);
  if (!colorMap) return { ...lambert, reflected: 1 - factor, plain: passed };
  const tinted = passed.map((value, i) => value / Math.max(look.color[i], 1e-3)) as unknown as Rgb;
  return { ...lambert, reflected: 1 - factor, tinted };
}

/** An untagged leaf as the extension would describe it, for the light field. */
export function withTransmission(look: Look, { tinted }: LeafOptics): Look {
  const color = tinted.map((share, i) => 2 * share * look.color[i]) as unknown as Rgb;
  return { ...look, color: scale(look.color, 2), diffuseTransmission: { factor: 0.5, color, image: look.image } };
}

const coverage = (alphas: Uint8Array, cutoff: number): number => alphas.filter((alpha) => alpha >= cutoff).length;

/** The shading struct `AlphaMips`, or nothing if the mips keep their coverage already. */
export function alphaMips({ levels, width, height, anisotropy }: AlphaLevels, cutoff: number): object | undefined {
  const kept = coverage(levels[0], cutoff * 255);
  const holds = (alphas: Uint8Array): boolean => Math.abs(coverage(alphas, cutoff * 255) - kept) <= 0.03 * kept;
  if (!kept || levels.every(holds)) return undefined;
  const gains = levels.map((alphas) => (cutoff * 255) / Math.max(1, alphas.toSorted()[alphas.length - kept] - 0.5));
  const rises = gains.slice(1).map((gain, before) => gain - (before ? gains[before] : 1));
  return {
    nearRises: rises.slice(0, 4),
    farRises: rises.slice(4),
    texels: [width, height],
    narrowing: anisotropy ** -2,
    ditherLevel: Math.log2(Math.max(width, height) / 8),
    cutoff,
  };
}

/** The effect, with a quicker form in which its first surface step runs at the vertices. */
export function readingAtVertices(effect: Effect): Effect {
  const [read, ...surface] = effect.steps.surface!;
  return { ...effect, quicker: { ...effect, steps: { ...effect.steps, vertex: [surfaceAtVertex, read], surface } } };
}

export const facingEffect: Effect = { kind: 'facing', steps: { surface: [faceViewer] } };

/** Lights a material as leaves. `sun` is the scene's, from `stateOf`. Cards also want `facingEffect`. */
export function leafEffect(leaf: LeafOptics, sun: Sun, mips?: object): Effect {
  return {
    kind: 'leaf',
    transmits: true,
    steps: {
      vertex: [clearOwnShadow],
      cutout: mips ? [keepCoverage] : [],
      surface: [leafSurface],
      sun: [leafSunlight],
      lamp: [leafLamp],
      ambient: [leafAmbient],
    },
    inputs: {
      leaf,
      mips,
      get shadowTexelSize() {
        return sun.shadowTexelSize;
      },
      get shadowNormalBias() {
        return sun.shadowNormalBias;
      },
    },
  };
}
