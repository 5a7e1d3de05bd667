import type { Document } from '@gltf-transform/core';
import type { Role } from '../../scene/roles/classify.ts';
import { MEASURE_SIDE, textureReader } from '../image/decode.ts';
import { InputError } from '../files/input.ts';
import { isOfForest, mayBeMetalOrGlass } from '../model/certainty.ts';
import { type MaterialFacts, measureModel, type ModelFacts, type ReadTexture } from '../model/facts.ts';
import { RULES } from '../rules/index.ts';
import type { Budgets, FileFacts, Problem, Rule, Severity } from '../rules/rule.ts';
import { measureScan, type ScanFacts } from '../scan/facts.ts';
import type { Scan } from '../scan/scan.ts';

export interface Finding {
  rule: string;
  severity: Severity;
  /** The material or scan that it concerns, or null for the whole file. */
  material: string | null;
  /** What was measured, why it looks wrong, and the cure. */
  message: string;
  role?: Role;
  /** The figure that broke the rule, if there is one. */
  value?: number;
  /** Whether `fix` repairs it. */
  fixable: boolean;
}

export interface AuditOptions {
  /** Names of rules to skip. */
  off?: readonly string[];
  budgets?: Partial<Budgets>;
}

export const DEFAULT_BUDGETS: Readonly<Budgets> = {
  // Room for a few 2K maps, but not for a 4K set.
  gpuMegabytes: 150,
  // Under a tenth of what a screen shows from 1.5 m.
  texelsPerMetre: 64,
  triangles: Infinity,
  downloadMegabytes: Infinity,
};

/** A finding, with the means to repair it. */
export interface Diagnosis {
  finding: Finding;
  /** The facts that it rests on. They are stale once any of their findings is repaired. */
  subject: object;
  repair?: Problem['repair'];
}

export function activeRules({ off = [] }: AuditOptions): Rule[] {
  const unknown = off.find((name) => !RULES.some((rule) => rule.name === name));
  if (unknown)
    throw new InputError(`There is no rule "${unknown}". The rules are: ${RULES.map(({ name }) => name).join(', ')}.`);
  return RULES.filter(({ name }) => !off.includes(name));
}

type Kind = Exclude<keyof Rule, 'name' | 'alsoRepairs'>;

/** Why a rule's repair must not be made to a material, if it must not. */
function whyWithheld({ alsoRepairs }: Rule, facts: MaterialFacts): string | undefined {
  if (facts.isCertain || alsoRepairs === 'all') return undefined;
  if (!alsoRepairs && isOfForest(facts.role))
    return `Only its shape says that it is ${facts.role}, so "fix" leaves it. If it is, set its extras.oldgrowth.role.`;
  return mayBeMetalOrGlass(facts) ? 'It may be metal or glass, which "fix" leaves alone.' : undefined;
}

/** Runs every rule that applies to one kind of subject. */
export async function diagnose<K extends Kind>(
  kind: K,
  subject: Parameters<NonNullable<Rule[K]>>[0],
  options: AuditOptions,
): Promise<Diagnosis[]> {
  const given = Object.entries(options.budgets ?? {}).filter(([, value]) => value !== undefined);
  const budgets = { ...DEFAULT_BUDGETS, ...Object.fromEntries(given) };
  const { name, role } = subject as { name?: string; role?: Role };
  const diagnoses: Diagnosis[] = [];
  for (const rule of activeRules(options)) {
    for (const problem of [await rule[kind]?.(subject as never, budgets)].flat()) {
      if (!problem) continue;
      const { severity, found, why, cure } = problem;
      const withheld = kind === 'material' && problem.repair ? whyWithheld(rule, subject as MaterialFacts) : undefined;
      const repair = !withheld && problem.repair;
      const value = problem.value && Number(problem.value.toPrecision(4));
      const message = [found, why, cure, withheld].filter(Boolean).join(' ');
      const finding = {
        rule: rule.name,
        severity,
        material: role ? name! : null,
        message,
        role,
        value,
        fixable: !!repair,
      };
      diagnoses.push({ finding, subject, repair });
    }
  }
  return diagnoses;
}

export interface Examination<Facts> {
  facts: Facts;
  diagnoses: Diagnosis[];
}

export async function examineModel(
  model: { document: Document; name?: string } & Partial<FileFacts> & Pick<MaterialFacts, 'folderOf'>,
  options: AuditOptions,
  readTexture: ReadTexture = textureReader(MEASURE_SIDE),
): Promise<Examination<ModelFacts>> {
  const facts = await measureModel(model, readTexture);
  const diagnoses: Diagnosis[] = [];
  for (const material of facts.materials) diagnoses.push(...(await diagnose('material', material, options)));
  diagnoses.push(...(await diagnose('model', facts, options)));
  diagnoses.push(...(await diagnose('file', { json: model.json, byteLength: model.byteLength ?? 0 }, options)));
  return { facts, diagnoses };
}

export const isOn = (rule: string, { off }: AuditOptions): boolean => !off?.includes(rule);

export async function examineScan(scan: Scan, options: AuditOptions): Promise<Examination<ScanFacts>> {
  const facts = await measureScan(scan, !isOn('map-mismatch', options));
  const diagnoses = [
    ...(await diagnose('scan', facts, options)),
    ...(await diagnose('file', { byteLength: facts.byteLength }, options)),
  ];
  // Editing a packed scan would mean compressing it a second time.
  for (const { finding } of scan.manifest ? diagnoses : []) finding.fixable = false;
  return { facts, diagnoses };
}
