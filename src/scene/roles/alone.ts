/** Judges a material by itself, when it is neither part of a tree nor part of the land. */
import type { PartMeasure } from './measure.ts';
import { repairsFor } from './repairs.ts';
import type { Role, Verdict } from './role.ts';
import * as is from './traits.ts';

/** A card that stands this many times is undergrowth, and not a poster. */
const LEAST_PLANTED = 4;
/** Under this a surface is glazed or wet, as glass and water are. */
const MOST_GLOSSY_ROUGHNESS = 0.4;
/** One colour all over. A coat on a person, or the handle of an axe, is under this share. */
const NEARLY_ALL = 0.9;
/** A cartoon's leaves reach this luminance. Lamps and fluorescent paint lie above it. */
const MOST_LEAF_LUMINANCE = 0.7;
/** Flat panels, such as a fence's, lie square to their axes almost everywhere. */
const LEAST_PANEL_BOXY = 0.8;

const MADE: readonly (Role | undefined)[] = ['other', 'metal', 'glass', 'water', 'sky'];

/** What shape, colour and alpha say to a name. */
type Answer = 'agree' | 'silent' | 'disagree';

const answer = (agree: boolean, disagree: boolean): Answer => (disagree ? 'disagree' : agree ? 'agree' : 'silent');

/** A chest, a door or a panel. */
const isCase = (m: PartMeasure): boolean => is.isBoxy(m) && !is.isThin(m) && !is.isSlender(m);
const isBareMetal = (m: PartMeasure): boolean => is.isPolishedMetal(m.part.look) && !is.isWoody(m);
/** Their shape speaks for bark as loudly as an odd colour speaks against it. */
const isRoughPoles = (m: PartMeasure): boolean => is.isMatt(m.part.look) && (is.isSparse(m) || is.isSlender(m));
const isGlossy = (m: PartMeasure): boolean => m.part.look.roughness < MOST_GLOSSY_ROUGHNESS;

function asLeaf(m: PartMeasure): Answer {
  const green = is.isMostlyGreen(m);
  const thin = is.isThin(m);
  const tuft = !is.isBoxy(m) && m.pieces > (thin ? 1 : is.MOST_TOOL_PIECES);
  const petals = is.isPainted(m) && is.isRound(m) && m.pieces > 1 && !is.isMetallic(m.part.look);
  const greenery = green && (tuft || is.isRound(m) || is.isOneCard(m) || is.isGrainy(m));
  return answer(
    is.isCutOut(m) || (thin && tuft) || petals || greenery,
    (isBareMetal(m) && !(green && thin)) || (!thin && !green && (is.isBoxy(m) || is.isGrey(m))),
  );
}

const asTimber = (m: PartMeasure, made: boolean): Answer =>
  answer(
    is.isMostlyBrown(m) || (is.isGrainy(m) && !is.isPolishedMetal(m.part.look)),
    made || isBareMetal(m) || (is.isPainted(m) && !is.isGrainy(m) && !isRoughPoles(m)),
  );

/** For the roles that a name can suggest, other than `plant`. */
const ANSWERS: Partial<Record<Role, (m: PartMeasure) => Answer>> = {
  leaf: asLeaf,
  bark: (m) => asTimber(m, isCase(m) && !is.isWoody(m)),
  // What is not brown in a wooden thing's texture may be its ironwork, which a repair would spoil.
  wood: (m) => answer(m.brown > NEARLY_ALL, asTimber(m, false) === 'disagree'),
  ground: (m) => answer(false, isBareMetal(m) || is.isCutOut(m) || !is.isSheet(m) || is.isPainted(m)),
  rock: (m) => answer(true, isBareMetal(m) || is.isCutOut(m) || is.isBoxy(m) || is.isPainted(m) || is.isSlender(m)),
  glass: (m) => answer(true, !isGlossy(m) && m.part.look.alphaMode === 'opaque'),
  water: (m) => answer(true, !isGlossy(m) && !is.isSheet(m) && !is.isClear(m) && is.isRound(m)),
  sky: (m) => answer(true, !m.part.look.unlit),
};

/** Slight evidence is enough only where nothing would be repaired on the strength of it. */
export const isSoundAs = (role: Role, m: PartMeasure): boolean => !Object.keys(repairsFor(role, m.part.look)).length;

/** The name of a plant or a species may be that of its leaves, its bark, its timber or its pot. */
function partOfPlant(m: PartMeasure): Role | undefined {
  if (is.isMostlyGreen(m) || is.isCutOut(m) || is.isScattered(m)) return 'leaf';
  if (!is.isMostlyBrown(m) && !is.isGrainy(m)) return undefined;
  if (is.isBoxy(m) && !is.isSlender(m)) return 'wood';
  return is.isSparse(m) || is.isSlender(m) || m.headWidth < m.footWidth ? 'bark' : undefined;
}

function byName(m: PartMeasure): Verdict | undefined {
  const role = m.named === 'plant' ? partOfPlant(m) : m.named === 'wood' && is.isLimbs(m) ? 'bark' : m.named;
  if (!role) return undefined;
  const said = ANSWERS[role]?.(m) ?? 'agree';
  if (said === 'agree') return [role, 'its name, which its look bears out'];
  return said === 'silent' && isSoundAs(role, m) ? [role, 'its name, with nothing against it'] : undefined;
}

/** Green cards cut out by alpha are leaves, whatever they are called. `copies` counts all the material's instances. */
export function isLeafCards(m: PartMeasure, copies: number): boolean {
  const { look } = m.part;
  if (!is.isCutOut(m) || !is.isMostlyGreen(m) || look.refractive) return false;
  if (MADE.includes(m.named)) return m.boxy < LEAST_PANEL_BOXY && !is.isOneCard(m);
  // One flat card is a poster or a decal, unless it is meant to be seen from behind.
  return !is.isOneCard(m) || !!m.named || copies >= LEAST_PLANTED || (look.alphaMode === 'mask' && look.doubleSided);
}

function byLook(m: PartMeasure, copies: number): Verdict | undefined {
  const { look } = m.part;
  if (is.isMostlyGreen(m) && is.isScattered(m) && !is.isPolishedMetal(look)) return ['leaf', 'many green cards'];
  const blades = m.green > NEARLY_ALL && is.isSheet(m) && is.isRound(m) && m.pieces > is.MOST_TOOL_PIECES;
  if (blades && m.luminance < MOST_LEAF_LUMINANCE && !is.isPolishedMetal(look)) return ['leaf', 'green blades'];
  const bushy = is.isRound(m) && (!is.isOneCard(m) || copies >= LEAST_PLANTED);
  if (
    m.green > NEARLY_ALL &&
    m.luminance < MOST_LEAF_LUMINANCE &&
    bushy &&
    m.named !== 'ground' &&
    isSoundAs('leaf', m)
  )
    return ['leaf', 'a green mound or tuft'];
  if (is.isCutOut(m) || is.isOneCard(m) || is.isPolishedMetal(look)) return undefined;
  if (is.isWoody(m) && is.isBoxy(m) && !is.isSlender(m) && isSoundAs('wood', m))
    return ['wood', 'brown, grained boards'];
  if (!is.isMatt(look) || is.isBoxy(m)) return undefined;
  if (is.isWoody(m) && m.brown > NEARLY_ALL && (is.tapers(m) || is.isLimbs(m) || is.isSlender(m)))
    return ['bark', 'a rough, brown stem or stump'];
  const boulder =
    is.isGrey(m) && is.isDark(m) && is.isGrainy(m) && is.isRound(m) && !is.isSlender(m) && !is.isSparse(m);
  return boulder && m.headWidth < m.footWidth && m.pieces === 1 && !is.isMetallic(look)
    ? ['rock', 'a rough, grey lump']
    : undefined;
}

export function judgeAlone(m: PartMeasure, copies: number): Verdict {
  if (is.isClear(m)) return [m.named === 'water' || m.named === 'sky' ? m.named : 'glass', 'see-through'];
  return (
    byName(m) ??
    (MADE.includes(m.named) ? undefined : byLook(m, copies)) ??
    (is.isMetallic(m.part.look) ? ['metal', 'metallic, with no sign of a plant'] : ['other', 'no sign of a plant'])
  );
}
