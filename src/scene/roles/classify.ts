/** Works out what each material of a scene is, from its shape, colour, alpha, neighbours and names. */
import type { Look, MeshPart } from '../../core/part.ts';
import { atOnce, type Work } from '../../core/slices.ts';
import { judgeAlone } from './alone.ts';
import { Company } from './company.ts';
import { Land } from './land.ts';
import { groupByMaterial, type MeasuredMaterial } from './materials.ts';
import { measurePart, type PartMeasure } from './measure.ts';
import { isPlant, isRole, type Role, type Verdict } from './role.ts';
import { judgeBySigns } from './signs.ts';
import { isCutOut, isMostlyGreen, isOneCard, isThin } from './traits.ts';
import { findTrees, isWholeTree, type Trees } from './trees.ts';

export { roleNamed } from './names.ts';
export { repairsFor } from './repairs.ts';
export { isPlant, isRole, measurePart, type PartMeasure, type Role };

export interface Classification {
  role: Role;
  /** The evidence, in a few words. */
  reason: string;
  /** Open cards or sheets, as against a closed solid such as a low-poly crown. */
  thin: boolean;
}

/** What is plain without knowing where the ground is. */
function judgePlain({ look, largest }: MeasuredMaterial, { crowns, stems, wholes }: Trees): Verdict | undefined {
  const [m] = largest;
  if (isRole(look.declaredRole)) return [look.declaredRole, 'it is declared'];
  if (!m.area) return ['other', 'it has no triangles'];
  if (wholes.has(look) || isWholeTree(m)) return ['plant', 'foliage on a stem, in one material'];
  if (crowns.has(look)) return ['leaf', 'a crown on a stem'];
  if (stems.has(look)) return ['bark', 'a stem under a crown'];
  return undefined;
}

/** `classifyMeasured` as work that can be interrupted, for the main thread. */
export function* classifyInSteps(measures: readonly PartMeasure[]): Work<Map<Look, Classification>> {
  const materials = groupByMaterial(measures);
  yield;
  const standing = materials.filter(({ largest }) => largest[0].area);
  const company = new Company(standing);
  const trees = findTrees(standing, company);
  yield;
  const verdicts = new Map(materials.map((material) => [material, judgePlain(material, trees)]));
  const isCards = ({ largest: [m], copies }: MeasuredMaterial): boolean =>
    isCutOut(m) && isMostlyGreen(m) && judgeBySigns(m, { copies })?.[0] === 'leaf';
  const plants = standing.filter((material) => {
    const role = verdicts.get(material)?.[0];
    return role ? isPlant(role) : !isOneCard(material.largest[0]) && isCards(material);
  });
  const land = new Land(
    standing,
    plants.flatMap(({ largest }) => largest),
  );
  for (const [material, known] of verdicts) {
    const { largest, copies } = material;
    const [m] = largest;
    verdicts.set(material, known ?? land.judge(material) ?? judgeBySigns(m, { copies, crowded: company.isCrowded(m) }));
    yield;
  }
  const known = new Set([...verdicts].flatMap(([{ look }, verdict]) => (verdict && isPlant(verdict[0]) ? [look] : [])));
  const roles = new Map<Look, Classification>();
  for (const [{ look, largest, copies }, verdict] of verdicts) {
    const [m] = largest;
    const [role, reason] =
      verdict ??
      (company.isOnPlant(m, known) ? judgeBySigns(m, { copies, onPlant: true }) : undefined) ??
      judgeAlone(m);
    roles.set(look, { role, reason, thin: isThin(m) });
    yield;
  }
  return roles;
}

/** Classifies parts that were measured one by one. The time is linear. */
export function classifyMeasured(measures: readonly PartMeasure[]): Map<Look, Classification> {
  return atOnce(classifyInSteps(measures));
}

export function classifyParts(parts: readonly MeshPart[]): Map<Look, Classification> {
  return classifyMeasured(parts.map(measurePart));
}
