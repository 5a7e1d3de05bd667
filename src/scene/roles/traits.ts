/** Plain statements about a measured part. None depends on the scene's units. */
import type { Look } from '../../core/part.ts';
import type { PartMeasure, Patch } from './measure.ts';

/** A share above this is most of a thing. */
export const MOST = 0.5;
/** One colour all over. A coat on a person, or the handle of an axe, is under this share. */
export const NEARLY_ALL = 0.9;
/** Room for the dark rim of an atlas's islands, which takes a little from a solid thing. */
export const LEAST_SOLID_COVERAGE = 0.93;
/** A curled leaf measures 0.65, and a crown of open cones under 0.6. */
export const LEAST_SHEET = 0.6;
/** A surface that bends less than this is one card. */
const LEAST_PLANAR = 0.9;
/** A six-sided trunk has a third of its faces square to its axes, and an eight-sided one half. */
const LEAST_BOXY = 0.55;
/** A sphere has a tenth of its surface square to its axes, and a low-poly crown up to a third. */
const MOST_ROUND = 0.35;
/** More cards than a hat has feathers. */
const LEAST_SCATTERED_PIECES = 40;
/** Loose cards measure 1. The faces of a solid that was exported unwelded are rarely all apart. */
const LEAST_SCATTERED_SHEET = 0.9;
/** A box or a pot has three times the area of its outline's rectangle, or more. Bare limbs have about one. */
const MOST_SPARSE_FILL = 1.2;
/** Height over width. A chest, a pot and a loaf are under this. */
const LEAST_SLENDER = 2;
/** A stump's top is under this share of its roots' width. A pot, a barrel or a body is about as wide at both ends. */
const MOST_TAPER = 0.6;
/** An axe has a handle and a head, and a bottle a body and a neck. Twigs and tufts come in more pieces. */
export const MOST_TOOL_PIECES = 3;
/** A shrub has more twigs than a chair or a horse has parts. */
export const LEAST_TWIGS = 12;
/** Pale bark reaches this luminance. Copper, brass and gold lie above it. */
const MOST_DARK_LUMINANCE = 0.35;
/** Under this a colour is a grey with a tint. */
const MOST_GREY_SATURATION = 0.4;
/** glTF's default is metalness 1 with roughness 1, and converters write 0.8 or more. Nobody means a metal so rough. */
const LEAST_UNSET_ROUGHNESS = 0.8;
/** Scanned bark and stone are rougher than this; leather, skin and paint are smoother. */
const LEAST_MATT_ROUGHNESS = 0.7;
/** Blended materials above this opacity are solid ones that were exported in the wrong mode. */
const MOST_CLEAR_OPACITY = 0.9;
/** Programs start a material at a grey of a half or more, with no tint. Measured metals all have one. */
const [MOST_UNSET_SATURATION, LEAST_UNSET_LUMINANCE] = [0.005, 0.45];
/** Area over the two longest sides of its bounds. A plank has 2, a tube 3, and a dense, bare shrub 1.5. */
const MOST_AIRY_FILL = 1.6;
/** A trunk's foot, as a share of its crown's width. A ball measures 0.47, and a cone 0.7. */
const MOST_STALK_WIDTH = 0.36;

export const isCutOut = (m: PartMeasure): boolean => m.coverage < LEAST_SOLID_COVERAGE;
export const isSheet = (m: PartMeasure): boolean => m.sheet > LEAST_SHEET;
export const isThin = (m: PartMeasure): boolean => isCutOut(m) || isSheet(m);
export const isOneCard = (m: PartMeasure): boolean => m.planar > LEAST_PLANAR;
export const isBoxy = (patch: Patch): boolean => patch.boxy > LEAST_BOXY;
export const isRound = (patch: Patch): boolean => patch.boxy < MOST_ROUND;
export const isSlender = (patch: Patch): boolean => patch.height > LEAST_SLENDER * patch.width;
export const isSparse = (m: PartMeasure): boolean => m.area / m.instances < MOST_SPARSE_FILL * m.width * m.height;

export const tapers = (m: PartMeasure): boolean => m.headWidth < MOST_TAPER * m.footWidth;

/** Thin tubes that spread from one foot. */
export const isLimbs = (m: PartMeasure): boolean =>
  isRound(m) && isSparse(m) && (m.pieces > MOST_TOOL_PIECES || !isSlender(m)) && m.footWidth < MOST_TAPER * m.headWidth;

/** Many loose cards that face all ways. */
export const isScattered = (m: PartMeasure): boolean =>
  m.sheet > LEAST_SCATTERED_SHEET && m.pieces >= LEAST_SCATTERED_PIECES && isRound(m);

export const isMostlyGreen = (patch: Patch): boolean => patch.green > MOST;
export const isMostlyBrown = (patch: Patch): boolean => patch.brown > MOST;
export const isGrey = (patch: Patch): boolean => patch.saturation < MOST_GREY_SATURATION;
export const isDark = (patch: Patch): boolean => patch.luminance < MOST_DARK_LUMINANCE;
export const isGrainy = (patch: Patch): boolean => patch.grainy > MOST;
/** Red, blue or purple: no bark, timber, soil or stone. */
export const isPainted = (patch: Patch): boolean => !isGrey(patch) && patch.green + patch.brown < MOST;
/** Coloured like a photograph of bark or timber. */
export const isWoody = (patch: Patch): boolean => isMostlyBrown(patch) && isDark(patch) && isGrainy(patch);

export const isMetallic = (look: Look): boolean => look.metalness > MOST;
/** Metallic on purpose. */
export const isPolishedMetal = (look: Look): boolean => isMetallic(look) && look.roughness < LEAST_UNSET_ROUGHNESS;
export const isMatt = (look: Look): boolean => look.roughness >= LEAST_MATT_ROUGHNESS;

/** What is blended and unlit is an effect: mist, rain or flame. */
export function isClear(m: PartMeasure): boolean {
  const { refractive, alphaMode, opacity, unlit } = m.part.look;
  const faint = alphaMode === 'blend' && (opacity < MOST_CLEAR_OPACITY || unlit);
  return refractive || (faint && !isCutOut(m) && !isMostlyGreen(m));
}

/** Where the middle of its bounds lies along an axis. */
export const centreOf = (patch: Patch, axis: number): number => (patch.low[axis] + patch.high[axis]) / 2;

/** How far apart two middles are, seen from above. */
export const offCentre = (a: Patch, b: Patch): number =>
  Math.max(Math.abs(centreOf(a, 0) - centreOf(b, 0)), Math.abs(centreOf(a, 2) - centreOf(b, 2)));

/** Untextured, and an exact, pale grey, as a modelling program leaves it. Its colour is no evidence either way. */
export const isUncoloured = (m: PartMeasure): boolean =>
  m.saturation < MOST_UNSET_SATURATION && m.luminance > LEAST_UNSET_LUMINANCE;

/** Most of it has the colours of autumn or blossom. */
export const isVivid = (m: PartMeasure): boolean => m.vivid.drawnArea > MOST * m.drawnArea;

/** The sides of its bounds, longest first. */
const sidesOf = ({ low, high }: Patch): number[] => high.map((end, axis) => end - low[axis]).sort((a, b) => b - a);

/** Mostly air, whichever way up it lies. */
export function isAiry(m: PartMeasure): boolean {
  const [longest, middle] = sidesOf(m);
  return m.area / m.instances < MOST_AIRY_FILL * longest * middle;
}

/** Long and thin, whichever way up it lies. */
export function isLong(patch: Patch): boolean {
  const [longest, middle] = sidesOf(patch);
  return longest > LEAST_SLENDER * middle;
}

/** It rises from one narrow place. */
export const hasStalk = (m: PartMeasure): boolean => m.waistWidth < MOST_STALK_WIDTH * m.width;
