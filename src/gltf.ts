/** `oldgrowth/gltf`: audit, fix and pack as glTF-Transform functions. Node only. */
import type { Document, Transform } from '@gltf-transform/core';
import { createTransform } from '@gltf-transform/functions';
import { type AuditOptions, examineModel, type Finding } from './assets/audit/examine.ts';
import { fixModel, type FixReport } from './assets/fix/repair.ts';
import { packTextures } from './assets/pack/model.ts';
import { Packer, type PackerOptions } from './assets/pack/packer.ts';

export { type AuditOptions, DEFAULT_BUDGETS, type Finding } from './assets/audit/examine.ts';
export type { Change, FixReport } from './assets/fix/repair.ts';
export type { RecordedRole } from './assets/fix/roles.ts';
export type { Budgets, Severity } from './assets/rules/rule.ts';
export type { Role } from './scene/roles/classify.ts';

export interface FixOptions extends AuditOptions {
  /** Receives what was changed and what was left. Without it, both go to the document's logger. */
  onReport?(report: FixReport): void;
}

export interface PackOptions extends FixOptions, PackerOptions {
  /** The longest side of a map, in texels. Default 2048. */
  size?: number;
}

/** The findings of every rule on a document, which is left as it is. */
export async function auditDocument(document: Document, options: AuditOptions = {}): Promise<Finding[]> {
  const { diagnoses } = await examineModel({ document }, options);
  return diagnoses.map(({ finding }) => finding);
}

function log(document: Document, { changes, left }: FixReport): void {
  const logger = document.getLogger();
  const line = ({ rule, material, message }: FixReport['changes'][number]): string =>
    `oldgrowth: ${rule}${material === null ? '' : ` on "${material}"`}: ${message}`;
  for (const change of changes) logger.info(line(change));
  for (const finding of left) logger[finding.severity === 'info' ? 'info' : 'warn'](line(finding));
}

/**
 * Reports what makes a tree look wrong, to `onFindings` or else to the document's logger.
 *
 * @example
 * await document.transform(audit({ onFindings: (findings) => console.table(findings) }));
 */
export function audit(options: AuditOptions & { onFindings?(findings: Finding[]): void } = {}): Transform {
  return createTransform('audit', async (document) => {
    const left = await auditDocument(document, options);
    if (options.onFindings) options.onFindings(left);
    else log(document, { changes: [], left });
  });
}

const reporter = (document: Document, { onReport }: FixOptions): ((report: FixReport) => void) =>
  onReport ?? ((report) => log(document, report));

/**
 * Repairs the findings whose cure is certain.
 *
 * @example
 * await document.transform(fix({ off: ['unlit'] }));
 */
export function fix(options: FixOptions = {}): Transform {
  return createTransform('fix', async (document) => {
    const { changes, roles, left } = await fixModel({ document }, options);
    reporter(document, options)({ changes, roles, left });
  });
}

/**
 * Runs `fix`, then turns every texture into KTX2. Register `KHRTextureBasisu` with the I/O that writes the result.
 *
 * @example
 * await document.transform(pack({ size: 1024 }));
 */
export function pack({ size = 2048, ...options }: PackOptions = {}): Transform {
  if (!(size >= 4 && size <= 4096)) throw new RangeError(`pack: size must be from 4 to 4096, not ${size}.`);
  return createTransform('pack', async (document) => {
    const { changes, roles, left } = await fixModel({ document }, options);
    const packer = new Packer(options);
    const textures = await packTextures(document, packer, size).finally(() => packer.close());
    textures.apply(size);
    const stillTrue = left.filter(({ rule }) => rule !== 'gpu-memory' && rule !== 'ktx2-invalid');
    reporter(document, options)({ changes: [...changes, ...textures.changes], roles, left: stillTrue });
  });
}
