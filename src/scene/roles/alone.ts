/** Judges a material by itself, when it is neither part of a plant nor part of the land. */
import type { PartMeasure } from './measure.ts';
import { isSoundAs } from './repairs.ts';
import { isMade, isPlant, type Role, type Verdict } from './role.ts';
import * as is from './traits.ts';

/** Under this a surface is glazed or wet, as glass and water are. */
const MOST_GLOSSY_ROUGHNESS = 0.4;

/** What shape, colour and alpha say to a name. */
type Answer = 'agree' | 'silent' | 'disagree';

const answer = (agree: boolean, disagree: boolean): Answer => (disagree ? 'disagree' : agree ? 'agree' : 'silent');

const isBareMetal = (m: PartMeasure): boolean => is.isPolishedMetal(m.part.look) && !is.isWoody(m);
/** A rock face may be one flat sheet, where masonry is a box. */
const isCliff = (m: PartMeasure): boolean => is.isSheet(m) && /cliff/i.test(m.part.look.name);
const isGlossy = (m: PartMeasure): boolean => m.part.look.roughness < MOST_GLOSSY_ROUGHNESS;

/** For the roles that a name can suggest, other than a plant's. */
const ANSWERS: Partial<Record<Role, (m: PartMeasure) => Answer>> = {
  // What is not brown in a wooden thing's texture may be its ironwork, which a repair would spoil.
  wood: (m) => answer(m.brown > is.NEARLY_ALL, isBareMetal(m) || (is.isPainted(m) && !is.isGrainy(m))),
  ground: (m) => answer(false, isBareMetal(m) || is.isCutOut(m) || !is.isSheet(m) || is.isPainted(m)),
  rock: (m) =>
    answer(
      true,
      isBareMetal(m) || is.isCutOut(m) || (is.isBoxy(m) && !isCliff(m)) || is.isPainted(m) || is.isSlender(m),
    ),
  glass: (m) => answer(true, !isGlossy(m) && m.part.look.alphaMode === 'opaque'),
  water: (m) => answer(true, !isGlossy(m) && !is.isSheet(m) && !is.isClear(m) && is.isRound(m)),
  sky: (m) => answer(true, !m.part.look.unlit),
};

function byName(m: PartMeasure): Verdict | undefined {
  // A species' name on brown boards is that of their timber.
  const role = m.named === 'plant' && is.isBoxy(m) && is.isMostlyBrown(m) ? 'wood' : m.named;
  if (!role || isPlant(role)) return undefined;
  const said = ANSWERS[role]?.(m) ?? 'agree';
  if (said === 'agree') return [role, 'its name, which its look bears out'];
  return said === 'silent' && isSoundAs(role, m) ? [role, 'its name, with nothing against it'] : undefined;
}

function byLook(m: PartMeasure): Verdict | undefined {
  const { look } = m.part;
  if (is.isCutOut(m) || is.isOneCard(m) || is.isPolishedMetal(look)) return undefined;
  if (is.isWoody(m) && is.isBoxy(m) && !is.isSlender(m) && isSoundAs('wood', m))
    return ['wood', 'brown, grained boards'];
  if (!is.isMatt(look) || is.isBoxy(m)) return undefined;
  const boulder =
    is.isGrey(m) && is.isDark(m) && is.isGrainy(m) && is.isRound(m) && !is.isSlender(m) && !is.isSparse(m);
  return boulder && m.headWidth < m.footWidth && m.pieces === 1 && !is.isMetallic(look)
    ? ['rock', 'a rough, grey lump']
    : undefined;
}

export function judgeAlone(m: PartMeasure): Verdict {
  if (is.isClear(m)) return [m.named === 'water' || m.named === 'sky' ? m.named : 'glass', 'see-through'];
  return (
    byName(m) ??
    (isMade(m.named) ? undefined : byLook(m)) ??
    (is.isMetallic(m.part.look) ? ['metal', 'metallic, with no sign of a plant'] : ['other', 'no sign of a plant'])
  );
}
