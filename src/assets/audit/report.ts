import type { Role } from '../../scene/roles/classify.ts';
import { type AuditOptions, diagnose, type Diagnosis, examineModel, examineScan, type Finding } from './examine.ts';
import { readFloatImage } from '../image/float.ts';
import { describeError } from '../files/input.ts';
import type { MaterialFacts } from '../model/facts.ts';
import type { NormalConvention } from '../image/normal-map.ts';
import { readModelIn } from '../model/read.ts';
import type { ScanFacts } from '../scan/facts.ts';
import { readPackedScan } from '../scan/packed.ts';
import { accountFor, type ImageUse, readScan } from '../scan/scan.ts';
import { extractSun } from '../sky/sun.ts';
import type { Source } from '../sources.ts';
import { modelThumbnail, skyThumbnail, thumbnail } from './thumbnail.ts';

export interface MaterialSummary {
  name: string;
  role: Role;
  reason: string;
  albedo?: number;
  metalness?: number;
  roughness?: number;
  normals?: NormalConvention;
}

export interface FileReport {
  file: string;
  findings: Finding[];
  /** Why it could not be read. */
  error?: string;
  kind?: 'model' | 'scan' | 'sky';
  materials?: MaterialSummary[];
  /** Each image of a scan, with its use or the reason why it has none. */
  images?: ImageUse[];
  /** World bounds in metres. */
  size?: number[];
  gpuBytes?: number;
  /** A data URL, if one was asked for. */
  thumbnail?: string;
}

const round = (value?: number): number | undefined => value && Number(value.toFixed(3));
const findingsOf = (diagnoses: Diagnosis[]): Finding[] => diagnoses.map(({ finding }) => finding);

export const summarise = (facts: MaterialFacts | ScanFacts): MaterialSummary => ({
  name: facts.name,
  role: facts.role,
  reason: 'reason' in facts ? facts.reason : 'its name',
  albedo: round(facts.albedo?.mean),
  metalness: round(facts.metalness?.mean),
  roughness: round(facts.roughness?.mean),
  normals: facts.normal?.convention,
});

/** Audits one source. A bad one gives a report with `error`, so that a batch goes on. */
export async function reportOn(source: Source, options: AuditOptions & { thumbnails?: boolean }): Promise<FileReport> {
  const { file } = source;
  try {
    if (source.kind === 'unreadable') throw source.error;
    const { kind, folder } = source;
    if (kind === 'scan' || kind === 'packed') {
      const scan = await (kind === 'scan' ? readScan(folder, source.scan) : readPackedScan(folder, source.manifest));
      const { facts, diagnoses } = await examineScan(scan, options);
      const shown = facts.maps.color ?? Object.values(facts.maps)[0];
      return {
        file,
        findings: findingsOf(diagnoses),
        kind: 'scan',
        materials: [summarise(facts)],
        images: accountFor(scan),
        gpuBytes: facts.gpuBytes,
        thumbnail: options.thumbnails && shown ? await thumbnail(shown.image) : undefined,
      };
    }
    const { name } = source;
    if (kind === 'sky') {
      const image = await readFloatImage({ name, bytes: await folder.read(name) });
      const picture = options.thumbnails ? await skyThumbnail(image) : undefined;
      return {
        file,
        findings: findingsOf(await diagnose('sky', extractSun(image), options)),
        kind,
        thumbnail: picture,
      };
    }
    const { facts, diagnoses } = await examineModel({ ...(await readModelIn(folder, name)), name }, options);
    const { low, high } = facts.bounds;
    return {
      file,
      findings: findingsOf(diagnoses),
      kind,
      materials: facts.materials.map(summarise),
      size: high.map((value, a) => round(Math.max(0, value - low[a]))!),
      gpuBytes: facts.gpuBytes,
      thumbnail: options.thumbnails ? await modelThumbnail(facts.parts) : undefined,
    };
  } catch (error) {
    return { file, findings: [], error: describeError(error) };
  }
}
