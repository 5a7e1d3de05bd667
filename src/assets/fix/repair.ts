import { type AuditOptions, type Examination, examineModel, examineScan, type Finding } from '../audit/examine.ts';
import { MEASURE_SIDE, textureReader } from '../image/decode.ts';
import type { ModelFacts } from '../model/facts.ts';
import type { ScanFacts } from '../scan/facts.ts';
import type { Scan } from '../scan/scan.ts';
import { type RecordedRole, recordRoles } from './roles.ts';

export type Change = Pick<Finding, 'rule' | 'material' | 'message'>;

export interface FixReport {
  changes: Change[];
  /** The roles that were written into the materials' extras. */
  roles?: RecordedRole[];
  /** What an audit of the result finds. */
  left: Finding[];
}

/**
 * Makes one repair to each subject and measures again, until none is left: one fault can hide another (an unlit
 * material is often metallic too), and a second run must find nothing to do. `finish` runs when no repair is
 * left, and says whether it changed anything.
 */
async function repairAll<Facts>(
  examine: () => Promise<Examination<Facts>>,
  finish?: (facts: Facts) => boolean,
): Promise<FixReport & { facts: Facts }> {
  const changes: Change[] = [];
  const tried = new Map<unknown, Set<string>>();
  for (;;) {
    const { facts, diagnoses } = await examine();
    const stale = new Set<object>();
    for (const { finding, subject, repair } of diagnoses) {
      // Names need not be unique, so a material is known by itself.
      const identity = 'material' in subject ? subject.material : finding.material;
      if (!tried.has(identity)) tried.set(identity, new Set());
      if (!repair || stale.has(subject) || tried.get(identity)!.has(finding.rule)) continue;
      tried.get(identity)!.add(finding.rule);
      stale.add(subject);
      changes.push({ rule: finding.rule, material: finding.material, message: await repair() });
    }
    if (!stale.size && !finish?.(facts)) return { changes, left: diagnoses.map(({ finding }) => finding), facts };
  }
}

/** Repairs a model's document in place. */
export async function fixModel(
  model: Parameters<typeof examineModel>[0],
  options: AuditOptions,
): Promise<FixReport & { facts: ModelFacts }> {
  const root = model.document.getRoot();
  const isUsed = (property: { listParents(): unknown[] }): boolean => property.listParents().length > 1;
  const used = root.listTextures().filter(isUsed);
  const extensions = root.listExtensionsUsed().filter((extension) => extension.listProperties().length);

  const readTexture = textureReader(MEASURE_SIDE);
  const roles: RecordedRole[] = [];
  const report = await repairAll(
    () => examineModel(model, options, readTexture),
    ({ materials }) => {
      const recorded = recordRoles(materials);
      roles.push(...recorded);
      return recorded.length > 0;
    },
  );

  // Drop only what the repairs left unused.
  for (const extension of extensions) {
    for (const property of extension.listProperties()) if (!property.listParents().length) property.dispose();
    if (!extension.listProperties().length) extension.dispose();
  }
  for (const texture of used) if (!isUsed(texture)) texture.dispose();
  return { ...report, roles };
}

/** Repairs a scan's maps in place. */
export const fixScan = (scan: Scan, options: AuditOptions): Promise<FixReport & { facts: ScanFacts }> =>
  repairAll(() => examineScan(scan, options));
