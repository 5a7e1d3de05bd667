/** Weighs the signs that a material is foliage or bark. No one sign decides, and a name is one of them. */
import type { PartMeasure } from './measure.ts';
import { isSoundAs } from './repairs.ts';
import { isMade, type Role, type Verdict } from './role.ts';
import * as is from './traits.ts';

/** What is known of a material apart from its own largest part. */
export interface Setting {
  /** Instances of all its parts. */
  copies: number;
  /** What it touches of its own size is a plant, or mostly plants. */
  onPlant?: boolean;
  /** It touches more materials than a plant has. */
  crowded?: boolean;
}

type Sign = readonly [weight: number, words: string, shows: (m: PartMeasure, setting: Setting) => unknown];

/** Two strong signs, or one strong and two slight. */
const ENOUGH = 4;
/** A repair changes the picture, and so needs one more. */
const ENOUGH_TO_REPAIR = 5;
/** A card that stands this many times is undergrowth, and not a poster. */
const LEAST_PLANTED = 3;
/** A cartoon's leaves reach this luminance. Lamps and fluorescent paint lie above it. */
const MOST_LEAF_LUMINANCE = 0.7;
/** Stalks, buds and shadows take up to a fifth of green blades. */
const LEAST_GREEN_BLADES = 0.8;
/** Gloss paint is smoother than this, and no leaf is. */
const MOST_PAINT_ROUGHNESS = 0.33;
/** The mean upward part of the normal, on a sheet that lies within 25° of level. */
const LEAST_LAWN_LEVEL = 0.9;

const isRough = ({ part: { look } }: PartMeasure): boolean => is.isMatt(look) && !is.isMetallic(look);
const isCards = (m: PartMeasure): boolean => is.isCutOut(m) || is.isScattered(m);
const isShiny = (m: PartMeasure): boolean => is.isPolishedMetal(m.part.look);
const isBlades = (m: PartMeasure, { copies }: Setting): boolean =>
  is.isSheet(m) && m.pieces * copies > is.MOST_TOOL_PIECES;
const isAllGreen = (m: PartMeasure): boolean =>
  m.green > (is.isThin(m) ? LEAST_GREEN_BLADES : is.NEARLY_ALL) && m.luminance < MOST_LEAF_LUMINANCE;
/** Straw, autumn leaves and petals are bright, or strong in colour. */
const isLeafColoured = (m: PartMeasure): boolean =>
  is.isMostlyGreen(m) ||
  is.isVivid(m) ||
  m.green + m.vivid.drawnArea / m.drawnArea > is.MOST ||
  (!is.isDark(m) && !is.isGrey(m));
const isTubes = (m: PartMeasure): boolean => is.isAiry(m) && !is.isThin(m);

const isTwiggy = (m: PartMeasure): boolean =>
  m.pieces > is.LEAST_TWIGS && is.isRound(m) && m.height > is.MOST * m.width && (is.isGrainy(m) || m.namedAsPlant);
const isInMachine = (m: PartMeasure, { crowded }: Setting): boolean => !!crowded && !m.namedAsPlant;

const OF_FOLIAGE: readonly Sign[] = [
  [3, 'its name', (m) => m.named === 'leaf'],
  [1, 'thin', (m) => m.named === 'leaf' && is.isThin(m) && !is.isMetallic(m.part.look)],
  [2, 'its name', (m) => m.named === 'plant'],
  [2, 'green', is.isMostlyGreen],
  [1, 'green', isAllGreen],
  [2, 'cut out', is.isCutOut],
  [1, 'two-sided', (m) => is.isCutOut(m) && m.part.look.doubleSided && m.part.look.alphaMode === 'mask'],
  [1, 'rounded', (m) => is.isRound(m) && !is.isOneCard(m)],
  [1, 'clumps', (m) => m.named === 'plant' && m.pieces > is.MOST_TOOL_PIECES && !is.isAiry(m) && !is.isMostlyBrown(m)],
  [1, 'clumps', (m) => is.isMostlyGreen(m) && !isAllGreen(m) && !is.isThin(m) && m.pieces > is.LEAST_TWIGS],
  [1, 'blades or cards', isBlades],
  [1, 'blades or cards', (m) => is.isScattered(m) || (is.isSheet(m) && is.isAiry(m) && is.hasStalk(m))],
  [3, 'on a plant', (m, { onPlant }) => onPlant && !is.isDark(m) && !isTubes(m)],
  [2, 'on a plant', (m, { onPlant }) => onPlant && is.isDark(m) && (is.isMostlyGreen(m) || is.isThin(m))],
  [-2, 'one card', (m, { copies }) => is.isOneCard(m) && copies < LEAST_PLANTED && !m.namedAsPlant],
  [-3, 'a lawn', (m) => is.isOneCard(m) && m.level > LEAST_LAWN_LEVEL && !is.isCutOut(m) && !m.namedAsPlant],
  [-1, 'a box', (m) => is.isBoxy(m) && !is.isCutOut(m) && !is.isAiry(m)],
  [-1, 'a box', (m) => is.isBoxy(m) && !is.isThin(m) && m.pieces <= is.MOST_TOOL_PIECES],
  [-1, 'dull', (m) => !isLeafColoured(m) && !(is.isUncoloured(m) && m.namedAsPlant)],
  [-1, 'dull', (m) => !isLeafColoured(m) && !is.isUncoloured(m) && !(is.isThin(m) && m.namedAsPlant)],
  [-2, 'its name', (m) => isMade(m.named)],
  [-2, 'its name', (m) => m.named && m.named !== 'leaf' && m.named !== 'plant' && !is.isCutOut(m)],
  [-1, 'metal among many parts', (m, setting) => isInMachine(m, setting) && is.isMetallic(m.part.look)],
  [-2, 'polished metal', (m) => isShiny(m) && !(is.isMostlyGreen(m) && (isCards(m) || m.namedAsPlant))],
  // A car's panels are green sheets too.
  [-1, 'paint', (m) => m.part.look.roughness < MOST_PAINT_ROUGHNESS && !isCards(m) && !m.namedAsPlant],
];

const OF_BARK: readonly Sign[] = [
  [3, 'its name', (m) => m.named === 'bark'],
  [1, 'rough', (m) => m.named === 'bark' && isRough(m)],
  [2, 'its name', (m) => m.named === 'plant' || (m.named === 'wood' && m.namedAsPlant)],
  [1, 'brown', is.isMostlyBrown],
  [1, 'brown', (m) => m.brown > is.NEARLY_ALL && is.isDark(m) && (!is.isBoxy(m) || is.isAiry(m))],
  [1, 'grained', (m) => is.isGrainy(m) && is.isDark(m) && !is.isOneCard(m)],
  [1, 'a stem', (m) => !is.isBoxy(m) && !is.isOneCard(m) && (is.isLong(m) || is.tapers(m) || is.isAiry(m))],
  [1, 'a stem', (m) => is.isWoody(m) && m.brown > is.NEARLY_ALL && !is.isBoxy(m) && (is.tapers(m) || is.isSlender(m))],
  [
    1,
    'limbs',
    (m) =>
      isTubes(m) &&
      is.hasStalk(m) &&
      (m.footWidth < is.MOST * m.width || is.isGrainy(m) || m.namedAsPlant) &&
      m.height > is.MOST * m.width,
  ],
  [1, 'limbs', (m) => isTubes(m) && isTwiggy(m)],
  [2, 'on a plant', (m, { onPlant }) => onPlant && isTubes(m) && is.isMostlyBrown(m)],
  [-3, 'cards', (m) => is.isCutOut(m) || (is.isScattered(m) && !is.isLong(m))],
  [-2, 'green', is.isMostlyGreen],
  [-2, 'a box', (m) => is.isBoxy(m) && !is.isAiry(m) && !is.isLong(m) && !is.isWoody(m)],
  [-2, 'painted', (m) => is.isPainted(m) && !is.isGrainy(m) && !(isRough(m) && (is.isAiry(m) || is.isLong(m)))],
  [-1, 'bright', (m) => is.isVivid(m) && !is.isAiry(m)],
  [-1, 'grey', (m) => !is.isMostlyBrown(m) && !m.namedAsPlant],
  [-2, 'its name', (m) => m.named && !m.namedAsPlant && m.named !== 'bark' && !(m.named === 'wood' && is.isLimbs(m))],
  [-2, 'polished metal', (m) => isShiny(m) && !(is.isMostlyBrown(m) && is.isDark(m))],
  [-1, 'among many parts', isInMachine],
  [-1, 'smooth', (m) => !is.isMatt(m.part.look) && !m.namedAsPlant && !is.isLimbs(m)],
];

function weigh(role: Role, signs: readonly Sign[], m: PartMeasure, setting: Setting): [spare: number, Verdict] {
  const shown = signs.filter(([, , shows]) => shows(m, setting));
  const needed = isSoundAs(role, m) ? ENOUGH : ENOUGH_TO_REPAIR;
  const words = new Set(shown.flatMap(([weight, words]) => (weight > 0 ? [words] : [])));
  return [shown.reduce((sum, [weight]) => sum + weight, -needed), [role, [...words].join(', ')]];
}

/** `leaf` or `bark`, if the signs of one are enough. */
export function judgeBySigns(m: PartMeasure, setting: Setting): Verdict | undefined {
  if (is.isClear(m)) return undefined;
  const [leaf, bark] = [weigh('leaf', OF_FOLIAGE, m, setting), weigh('bark', OF_BARK, m, setting)];
  const [spare, verdict] = leaf[0] >= bark[0] ? leaf : bark;
  return spare >= 0 ? verdict : undefined;
}
