/** How far a role may be trusted. A wrong guess costs a picture little, but a file keeps it. */
import { isPlant, isRole, type PartMeasure, type Role } from '../../scene/roles/classify.ts';
import type { MaterialFacts } from './facts.ts';

type Judged = Pick<MaterialFacts, 'role' | 'look' | 'measures'>;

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

function isNamed({ role, measures }: Judged): boolean {
  const agreeing = measures.filter(({ named }) => BORNE_OUT_BY[role]!.includes(named!));
  return areaOf(agreeing) > areaOf(measures) / 2;
}

/**
 * Whether each of a model's materials is certainly a part of a forest. Among the hundreds of parts of a car or a
 * house some stand like a stem under a crown, so where made things outweigh the plants a name has to agree.
 */
export function certaintyAmong(materials: readonly Judged[]): (material: Judged) => boolean {
  const total = (test: (role: Role) => boolean): number =>
    areaOf(materials.flatMap(({ role, measures }) => (test(role) ? measures : [])));
  const isMostlyPlants = total(isPlant) > total((role) => ['metal', 'glass', 'other'].includes(role));
  return (material) =>
    isOfForest(material.role) && (isMostlyPlants || isRole(material.look.declaredRole) || isNamed(material));
}

/** A texture atlas may hold a few bolts or a pane, and a blended surface is often glass whatever it is called. */
export function mayBeMetalOrGlass({ role, look, metalness }: MaterialFacts): boolean {
  const isMetal = role === 'metal' || metalness.mean > 0.1 || metalness.share((value) => value > 0.5) > 0.005;
  return isMetal || role === 'glass' || !!look.refractive || look.alphaMode === 'blend';
}
