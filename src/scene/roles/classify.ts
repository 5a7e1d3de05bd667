/** Works out what each material of a scene is, from its shape, colour, alpha, neighbours and names. */
import type { Look, MeshPart } from '../../core/part.ts';
import { atOnce, type Work } from '../../core/slices.ts';
import { isLeafCards, judgeAlone } from './alone.ts';
import { Land } from './land.ts';
import { groupByMaterial, type MeasuredMaterial } from './materials.ts';
import { measurePart, type PartMeasure } from './measure.ts';
import { isPlant, isRole, type Role, type Verdict } from './role.ts';
import { isOneCard, isThin } from './traits.ts';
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
function judgePlain({ look, largest }: MeasuredMaterial, { crowns, stems }: Trees): Verdict | undefined {
  const [m] = largest;
  if (isRole(look.declaredRole)) return [look.declaredRole, 'it is declared'];
  if (!m.area) return ['other', 'it has no triangles'];
  if (isWholeTree(m)) return ['plant', 'foliage on a stem, in one material'];
  if (crowns.has(look)) return ['leaf', 'a crown on a stem'];
  if (stems.has(look)) return ['bark', 'a stem under a crown'];
  return undefined;
}

/** `classifyMeasured` as work that can be interrupted, for the main thread. */
export function* classifyInSteps(measures: readonly PartMeasure[]): Work<Map<Look, Classification>> {
  const materials = groupByMaterial(measures);
  yield;
  const standing = materials.filter(({ largest }) => largest[0].area);
  const trees = findTrees(standing);
  yield;
  const plain = new Map(materials.map((material) => [material, judgePlain(material, trees)]));
  const plants = standing.filter((material) => {
    const role = plain.get(material)?.[0];
    const [m] = material.largest;
    return role ? isPlant(role) : !isOneCard(m) && isLeafCards(m, material.copies);
  });
  const land = new Land(
    standing,
    plants.flatMap(({ largest }) => largest),
  );
  const roles = new Map<Look, Classification>();
  for (const [material, known] of plain) {
    const { look, largest, copies } = material;
    const [m] = largest;
    const [role, reason] =
      known ??
      land.judge(material) ??
      (isLeafCards(m, copies) ? ['leaf', 'green, cut-out cards'] : judgeAlone(m, copies));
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
