/** How far a role may be trusted. A wrong guess costs a picture little, but a file keeps it. */
import { isPlant, isRole, type PartMeasure, type Role, roleNamed } from '../../scene/roles/classify.ts';
import type { MaterialFacts } from './facts.ts';

export interface Certainty {
  /** It is a part of a forest, surely enough to be repaired as one. */
  isCertain: boolean;
  /** And it would be the same part in any scene, so its role can be written down. */
  isSettled: boolean;
}

const GUESS: Certainty = { isCertain: false, isSettled: false };

type Judged = Pick<MaterialFacts, 'role' | 'thin' | 'look' | 'material' | 'measures'>;

/** What a forest is made of, and the votes of a name that bear each out. */
const BORNE_OUT_BY: Partial<Record<Role, readonly Role[]>> = {
  leaf: ['leaf', 'plant'],
  bark: ['bark', 'plant', 'wood'],
  plant: ['plant', 'leaf', 'bark'],
  wood: ['wood', 'plant'],
  ground: ['ground'],
  rock: ['rock'],
};

export const isOfForest = (role: Role): boolean => role in BORNE_OUT_BY;

const areaOf = (measures: readonly PartMeasure[]): number => measures.reduce((sum, { area }) => sum + area, 0);

/** The share of a material's area whose names give one of these votes. */
const shareNamed = ({ measures }: Judged, votes: readonly Role[]): number =>
  areaOf(measures.filter(({ named }) => votes.includes(named!))) / areaOf(measures);

/** Less of a material, or of a model, than this is a detail: a pot, a label or a swing. */
const DETAIL = 0.2;

const MADE: readonly Role[] = ['metal', 'glass', 'other'];

/** With no stem to stand on, a green lump may be a mossy wall, and a glowing card a spell. */
const isPlainlyLeaves = ({ thin, material }: Judged): boolean =>
  thin && Math.max(...(material?.getEmissiveFactor() ?? [0])) < 0.5;

/**
 * Whether each of a model's materials is certainly a part of a forest. Among the hundreds of parts of a car or a
 * house some stand like a stem under a crown, so unless the model is all plants a name has to agree.
 */
export function certaintyAmong(materials: readonly Judged[], fileName: string): (material: Judged) => Certainty {
  const total = (test: (role: Role) => boolean): number =>
    areaOf(materials.flatMap(({ role, measures }) => (test(role) ? measures : [])));
  const [plants, made] = [total(isPlant), total((role) => MADE.includes(role))];
  const isPlants = made < DETAIL * (plants + made) && plants > 0;
  const has = (...roles: Role[]): boolean => materials.some(({ role }) => roles.includes(role));
  const isWhole = has('plant') || (has('leaf') && has('bark')) || isPlant(roleNamed(fileName) ?? 'other');

  return (material) => {
    const { role, look } = material;
    if (!isOfForest(role)) return GUESS;
    const agreeing = shareNamed(material, BORNE_OUT_BY[role]!);
    if (isRole(look.declaredRole)) return { isCertain: true, isSettled: true };
    // Masonry is named as stone, and a kit's one atlas as wood. Neither is a metal, but nor is it rock or timber.
    if (agreeing > 1 - DETAIL) return { isCertain: true, isSettled: isPlants || (role !== 'rock' && role !== 'wood') };
    // One material on both the grass and the rocks is neither.
    const isMixed = agreeing > DETAIL && shareNamed(material, [...MADE, 'rock']) > DETAIL;
    if (!isPlants || isMixed || (role === 'leaf' && !isWhole && !isPlainlyLeaves(material))) return GUESS;
    // A lone, grained pole is no metal, but it may be the haft of an axe.
    return { isCertain: true, isSettled: isWhole || role === 'leaf' };
  };
}

/** A texture atlas may hold a few bolts or a pane, and a made thing that is blended is often glass. */
export function mayBeMetalOrGlass({ role, look, metalness }: MaterialFacts): boolean {
  const isMetal = role === 'metal' || metalness.mean > 0.1 || metalness.share((value) => value > 0.5) > 0.005;
  return isMetal || role === 'glass' || !!look.refractive || (look.alphaMode === 'blend' && !isOfForest(role));
}
