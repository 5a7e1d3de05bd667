/** Finds trees: a crown on a stem, in two materials or in one. */
import type { Look } from '../../core/part.ts';
import { isSoundAs } from './repairs.ts';
import type { Company } from './company.ts';
import type { MeasuredMaterial } from './materials.ts';
import type { PartMeasure, Patch } from './measure.ts';
import { Neighbours } from './neighbours.ts';
import { isMade, type Role } from './role.ts';
import * as is from './traits.ts';

/** A crown and a stem each score for what they show, and gain or lose one for their names. A tree has this many. */
const TREE_VOTES = 2;
/** How far a stem may stand from its crown's middle, in the crown's widths. */
const MOST_LEAN = 0.35;
/** A stem's foot, in the crown's widths. Walls under a roof and a body under hair are wider. */
const MOST_FOOT = 0.55;
/** In the crown's widths. Anything brown and as narrow as this is a trunk, however short. */
const MOST_STUB_WIDTH = 0.35;
/** A cartoon's tan trunks reach this. Cream and yellow lie above it. */
const MOST_BARK_LUMINANCE = 0.6;
/** In the stem's heights: how far a crown may hang below its foot, or float above its top. */
const SLACK = 0.1;
/** The widest crown, in the sizes of its stem. */
const MOST_SPREAD = 8;
/** A green box is a crown if its thinnest side is this share of its longest. A sign or a table top is thinner. */
const LEAST_BLOCK_THICKNESS = 0.4;
/** Upright tubes measure under 0.3, and spreading limbs up to this. A sphere measures 0.5. */
const MOST_STEM_LEVEL = 0.47;
/** Merged trees have no single foot. They are at least this much wider than they are tall. */
const LEAST_GROVE_WIDTH = 2;
/** A pot widens upwards, to at least this share of the plant in it. */
const LEAST_POT_WIDTH = 0.4;
/** In one material: the shares of the drawn area that a trunk has, from a dense fir's to a palm's. */
const [LEAST_TRUNK_SHARE, MOST_TRUNK_SHARE] = [0.005, 0.7];
/** How far a solid crown's middle lies above its trunk's, in the tree's heights. */
const LEAST_RISE = 0.15;
/** A trunk among cards runs up this share of the tree's height. The stalks of a fern are shorter, or lie flatter. */
const LEAST_TRUNK_HEIGHT = 0.3;

const NATURAL: readonly Role[] = ['leaf', 'bark', 'wood', 'plant', 'ground'];

const voteOf = ({ named }: PartMeasure, fitting: readonly Role[]): number =>
  !named ? 0 : fitting.includes(named) ? 1 : NATURAL.includes(named) ? 0 : -1;

function isBlock({ low, high, width, height }: Patch): boolean {
  return Math.min(high[0] - low[0], height, high[2] - low[2]) > LEAST_BLOCK_THICKNESS * Math.max(width, height);
}

/** −∞ for what cannot be a crown. */
function crownVotes(m: PartMeasure): number {
  const { look } = m.part;
  const green = is.isMostlyGreen(m);
  const name = voteOf(m, ['leaf', 'plant']);
  if (look.refractive || (name < 0 && !green)) return -Infinity;
  if (is.isCutOut(m) && green) return (is.isOneCard(m) ? 1 : 3) + name;
  if (is.isOneCard(m) || (is.isPolishedMetal(look) && name <= 0)) return -Infinity;
  const leafColoured = green || (!is.isGrey(m) && (is.isMostlyBrown(m) || is.isScattered(m)));
  if (is.isScattered(m) || is.isCutOut(m))
    return leafColoured ? 2 + name : is.isRound(m) ? name + +!is.isGrey(m) : -Infinity;
  const isMass = isBlock(m) && !is.isSparse(m);
  if (green) return is.isRound(m) || isMass || name > 0 ? 1 + +(is.isRound(m) && !is.isSparse(m)) + name : -Infinity;
  if (m.named === 'leaf') return is.isBoxy(m) && !isMass ? -Infinity : 1 + +is.isRound(m);
  if (!is.isRound(m) || !(isBlock(m) || name > 0) || m.named === 'bark' || m.named === 'wood') return -Infinity;
  // Autumn, blossom and snow come in any colour, but so do sweets and lamps, so nothing is repaired for these alone.
  const isColoured = is.isVivid(m) || (is.isDark(m) ? name > 0 && !is.isMostlyBrown(m) : name > 0 || !is.isGrey(m));
  return !is.isSparse(m) && isColoured && (name > 0 || isSoundAs('leaf', m)) ? 1 + name : -Infinity;
}

/** −∞ for what cannot be a stem. */
function stemVotes(m: PartMeasure): number {
  const { look } = m.part;
  const name = voteOf(m, ['bark', 'wood', 'plant']);
  if (name < 0 && !is.isMostlyBrown(m)) return -Infinity;
  // Clumps of autumn leaves are brown and airy too.
  if (is.isVivid(m) && is.isMostlyBrown(m) && m.named === 'plant' && m.pieces > is.MOST_TOOL_PIECES) return -Infinity;
  const spreads = is.isAiry(m) && is.isRound(m) && (is.hasStalk(m) || m.pieces > is.LEAST_TWIGS);
  const forks = spreads && is.isDark(m) && !is.isGrey(m) && !is.isMostlyGreen(m);
  if (
    is.isSheet(m) ||
    is.isClear(m) ||
    (is.isPainted(m) && m.named !== 'bark' && !forks && !(name > 0 && (is.isDark(m) || spreads)))
  )
    return -Infinity;
  if (is.isMetallic(look) && !is.isMostlyBrown(m) && !(name > 0 && (is.isGrainy(m) || is.isUncoloured(m))))
    return -Infinity;
  if (is.isPolishedMetal(look) && !is.isDark(m) && name <= 0) return -Infinity;
  const isBarkBrown = is.isMostlyBrown(m) && m.luminance < MOST_BARK_LUMINANCE;
  return +(isBarkBrown || forks) + +(is.isWoody(m) || forks) + name;
}

/** Whether `stem` rises from a narrow foot into `crown`. */
function carries(stem: PartMeasure, crown: PartMeasure): boolean {
  const slack = SLACK * stem.height;
  if (!(stem.low[1] <= crown.low[1] + slack && stem.high[1] > crown.low[1] - slack)) return false;
  const apart = is.offCentre(stem, crown);
  if (!(apart < (crown.width + stem.width) / 2)) return false;
  if (!(crown.width < MOST_SPREAD * Math.max(stem.height, stem.width))) return false;
  // Spreading limbs may carry several crowns, each on one side and below their tips.
  const limbs = is.isAiry(stem) && is.isRound(stem);
  const spread = limbs && (is.isMostlyBrown(stem) || is.isDark(stem)) ? stem.width : 0;
  if (!(apart < MOST_LEAN * crown.width + spread / 2)) return false;
  // So may one pole, in tiers.
  const isPole = is.isSlender(stem) && is.isMostlyBrown(stem) && !is.isBoxy(stem);
  if (stem.high[1] > crown.high[1] + slack && !((spread || isPole) && is.isMostlyGreen(crown))) return false;
  // A bush has no single foot, but its twigs are thin tubes of any colour.
  if (limbs && is.isCutOut(crown)) return true;
  // A coat or a hat may have any colour too, but has no dark, thin stem.
  const isOdd = !is.isMostlyGreen(crown) && !is.isThin(crown) && !crown.namedAsPlant;
  if (isOdd && !(is.isDark(stem) && (limbs || isPole) && stem.waistWidth < MOST_STUB_WIDTH * crown.width)) return false;
  const stout = !is.isSlender(stem) && !is.isSparse(stem);
  if (is.isMostlyGreen(stem) && stem.named !== 'bark' && !(is.isSlender(stem) && is.isCutOut(crown))) return false;
  if (stout && stem.headWidth > stem.footWidth && stem.width > LEAST_POT_WIDTH * crown.width) return false;
  // A fir's trunk may be a mere stub.
  const isStub = is.isMostlyBrown(stem) && is.isDark(stem) && is.isMostlyGreen(crown) && !is.isThin(crown);
  if (isStub && stem.width < MOST_STUB_WIDTH * crown.width && stem.high[1] < crown.high[1]) return true;
  const foot = limbs || isPole ? Math.min(stem.footWidth, stem.waistWidth) : stem.footWidth;
  if (foot < Math.min(MOST_FOOT * Math.max(crown.width, spread), stem.height)) return true;
  return isGrove(stem, crown) || (stem.named === 'bark' && crown.named === 'leaf');
}

const isGrove = (stem: Patch, crown: Patch): boolean =>
  stem.width > LEAST_GROVE_WIDTH * stem.height &&
  stem.level < MOST_STEM_LEVEL &&
  stem.drawnArea < crown.drawnArea &&
  !is.isBoxy(stem) &&
  !is.isBoxy(crown) &&
  is.isMostlyBrown(stem);

export interface Trees {
  crowns: Set<Look>;
  stems: Set<Look>;
  /** Materials that have a crown in one mesh and its stem in another. */
  wholes: Set<Look>;
}

/** Its largest part must be one of the two, since a kit's palette may cover a whole town with a tree in it. */
function hasCrownAndStem({ largest: [first, ...rest] }: MeasuredMaterial): boolean {
  const isTree = (stem: PartMeasure, crown: PartMeasure): boolean =>
    !is.isMostlyGreen(stem) && crownVotes(crown) + stemVotes(stem) >= TREE_VOTES && carries(stem, crown);
  return rest.some((other) => isTree(first, other) || isTree(other, first));
}

/** The materials of crowns that stand on stems, and of those stems. */
export function findTrees(materials: readonly MeasuredMaterial[], company: Company): Trees {
  // One green button does not make a coat a crown: the largest part must be able to be one too.
  const partsThatMay = (votesOf: (m: PartMeasure) => number): PartMeasure[] =>
    materials.flatMap(({ largest }) => (votesOf(largest[0]) > -Infinity ? largest : []));
  const trees: Trees = {
    crowns: new Set(),
    stems: new Set(),
    wholes: new Set(materials.filter(hasCrownAndStem).map(({ look }) => look)),
  };
  const stems = new Neighbours<PartMeasure>();
  const votes = new Map(partsThatMay(stemVotes).map((m) => [m, stemVotes(m)]));
  // The likely ones first, since a crowded place keeps only its first few.
  for (const [m, count] of votes) if (count > 0) stems.add(m);
  for (const [m, count] of votes) if (count <= 0 && count > -Infinity) stems.add(m);
  for (const crown of partsThatMay(crownVotes)) {
    if (crownVotes(crown) === -Infinity) continue;
    // Among the many parts of a machine or a street, some will stand as a tree's do by chance.
    const isSuspect = !crown.namedAsPlant && company.isCrowded(crown);
    if (isSuspect && (!is.isMostlyGreen(crown) || isMade(crown.named))) continue;
    const needed = TREE_VOTES + +isSuspect - crownVotes(crown);
    const leastStem = Math.max(needed, isSuspect ? 1 : -Infinity);
    const bearers: PartMeasure[] = [];
    stems.near(crown, (stem) => {
      if (carries(stem, crown) && stem.part.look !== crown.part.look && votes.get(stem)! >= leastStem)
        bearers.push(stem);
    });
    // A crown has one stem. A wall, a post or a collider may stand within it too.
    const best = Math.max(...bearers.map((stem) => votes.get(stem)!));
    for (const stem of bearers) {
      if (votes.get(stem)! < best) continue;
      trees.crowns.add(crown.part.look);
      trees.stems.add(stem.part.look);
    }
  }
  return trees;
}

function holds(trunk: Patch, crown: Patch, m: PartMeasure): boolean {
  const share = trunk.drawnArea / m.drawnArea;
  if (!(share > LEAST_TRUNK_SHARE && share < MOST_TRUNK_SHARE && trunk.level < MOST_STEM_LEVEL)) return false;
  if (is.isPainted(trunk) || trunk.low[1] > crown.low[1] + SLACK * m.height) return false;
  if (isMade(m.named) && !isSoundAs('plant', m)) return false;
  if (is.isCutOut(m)) {
    const leafy = is.isMostlyGreen(crown) || (is.isMostlyBrown(crown) && is.isRound(crown));
    return leafy && trunk.height > LEAST_TRUNK_HEIGHT * m.height;
  }
  if (!(crown.middle - trunk.middle > LEAST_RISE * m.height)) return false;
  if (is.isPolishedMetal(m.part.look) || is.isClear(m)) return false;
  const blocks = is.isSlender(trunk) && is.isMostlyBrown(trunk) && is.isMostlyGreen(crown);
  if (is.isBoxy(crown) && m.named !== 'plant' && !blocks) return false;
  const narrow = Math.min(trunk.width, is.isBoxy(trunk) ? Infinity : m.footWidth) < MOST_FOOT * crown.width;
  const votes = +(narrow || isGrove(trunk, crown)) + +is.isMostlyBrown(trunk) + voteOf(m, NATURAL);
  return votes >= TREE_VOTES && (narrow || share < is.MOST);
}

/** A bulky body on a stalk. It finds the trees whose crowns are not plainly green, or not all green. */
function standsOnTrunk(m: PartMeasure): boolean {
  const { root } = m;
  if (is.isThin(m) || is.isClear(m) || is.isPolishedMetal(m.part.look)) return false;
  const isGreenOnBrown = is.isMostlyGreen(m) && is.isMostlyBrown(root);
  const hasStub = isGreenOnBrown && m.named === 'plant' && m.waistWidth < MOST_FOOT * m.width;
  if (!is.hasStalk(m) && !hasStub) return false;
  if (isMade(m.named) && !(isGreenOnBrown && is.isRound(m) && isSoundAs('plant', m))) return false;
  if (root.drawnArea > is.MOST * m.drawnArea || is.isMostlyGreen(root)) return false;
  if (is.isMostlyGreen(m)) return is.isMostlyBrown(root) || (is.isRound(m) && is.isGrey(root));
  const isLikely =
    isSoundAs('plant', m) && is.isMostlyBrown(root) && is.isDark(root) && is.isVivid(m) && is.isMatt(m.part.look);
  if (!(m.named === 'plant' || isLikely) || !is.isRound(m)) return false;
  // Without a second colour, only its bulk tells it from a bare tree.
  if (is.isVivid(m)) return m.dull.drawnArea > is.MOST * root.drawnArea;
  return !is.isMostlyBrown(m) && !is.isAiry(m);
}

/** Whether one material has both a trunk and its foliage. */
export const isWholeTree = (m: PartMeasure): boolean =>
  holds(m.hard, m.soft, m) ||
  standsOnTrunk(m) ||
  (is.isMostlyBrown(m.dull) &&
    is.isRound(m.vivid) &&
    (m.named === 'plant' || is.isMatt(m.part.look)) &&
    holds(m.dull, m.vivid, m));
