/** `fix` and `pack` from a source to files. Neither writes anything. */
import { join } from 'node:path';
import type { AuditOptions } from './audit/examine.ts';
import { fixModel, type FixReport, fixScan } from './fix/repair.ts';
import { readCredits } from './files/credits.ts';
import { pathsOnDisk } from './files/folder.ts';
import { InputError } from './files/input.ts';
import { modelCost } from './model/facts.ts';
import { checkOutputs, type OutputFiles } from './files/output.ts';
import { packLevels } from './pack/levels.ts';
import { packTextures } from './pack/model.ts';
import type { Packer } from './pack/packer.ts';
import { type Packed, tierName } from './pack/result.ts';
import { packScan, type ScanPackOptions } from './pack/scan.ts';
import { isModelPath, readModelIn } from './model/read.ts';
import { accountFor, type ImageUse, readScan } from './scan/scan.ts';
import type { Source } from './sources.ts';
import { trackChanges } from './model/write-back.ts';
import { modelFiles } from './model/write.ts';

/** The files to write, and the files on disk that they must not replace. */
export interface Outcome {
  files: OutputFiles;
  inputs: string[];
  /** What became of each image of a scan. */
  images?: ImageUse[];
}

type ScanSource = Extract<Source, { kind: 'scan' }>;

const scanPaths = ({ folder, scan }: ScanSource): string[] =>
  pathsOnDisk(
    folder,
    [...scan.candidates, ...scan.unused].map(({ file }) => file),
  );

function checkKind(
  source: Source,
  output: string,
): asserts source is Exclude<Source, { kind: 'unreadable' | 'packed' }> {
  if (source.kind === 'unreadable') throw source.error;
  if (source.kind === 'packed')
    throw new InputError('It is packed already. Start from the scan that it was made from.');
  if (source.kind === 'sky') throw new InputError('It is a sky: use "oldgrowth sky".');
  if (source.kind === 'scan' && isModelPath(output))
    throw new InputError(`A scan is written to a folder, not to "${output}".`);
}

/** `output` is a .glb or .gltf, or else a folder. */
export async function fixSource(source: Source, output: string, options: AuditOptions): Promise<Outcome & FixReport> {
  checkKind(source, output);
  if (source.kind === 'scan') {
    const scan = await readScan(source.folder, source.scan);
    const images = accountFor(scan);
    const { changes, left } = await fixScan(scan, options);
    const files: OutputFiles = new Map();
    for (const map of Object.values(scan.maps)) files.set(join(output, map.name), await map.load());
    const credits = await readCredits(source.folder);
    if (credits.text) files.set(join(output, 'LICENSE.txt'), `${credits.text}\n`);
    return { files, inputs: [...scanPaths(source), ...credits.paths], images, changes, left };
  }
  const { folder, name } = source;
  const model = await readModelIn(folder, name);
  const contents = await trackChanges(model);
  const { changes, roles, left } = await fixModel({ ...model, name }, options);
  const files = modelFiles(await contents(), isModelPath(output) ? output : join(output, name));
  return { files, inputs: model.paths, changes, roles, left };
}

/** A model's lower tiers go beside a .glb or .gltf `output` as NAME-1k.glb; in a folder, every tier is named so. */
export async function packSource(
  source: Source,
  output: string,
  packer: Packer,
  options: ScanPackOptions & { levels?: boolean },
): Promise<Outcome & Packed> {
  checkKind(source, output);
  if (source.kind === 'scan') {
    const found = (await readCredits(source.folder)).text;
    const credit = [options.credit, found].filter(Boolean).join('\n') || undefined;
    const licence = options.licence ?? /\bCC[ -]?(0|BY(-(NC|SA|ND))*)([ -]\d\.\d)?/i.exec(found ?? '')?.[0];
    const scan = await readScan(source.folder, source.scan);
    const packed = await packScan(scan, packer, { ...options, licence, credit });
    const files: OutputFiles = new Map([...packed.files].map(([name, bytes]) => [join(output, name), bytes]));
    return { ...packed, files, inputs: scanPaths(source), images: accountFor(scan) };
  }

  const { folder, name } = source;
  const model = await readModelIn(folder, name);
  await checkOutputs(isModelPath(output) ? [output] : [], model.paths);
  const before = {
    name: 'source',
    downloadBytes: model.byteLength,
    gpuBytes: (await modelCost(model.document)).gpuBytes,
  };
  const contents = await trackChanges(model);
  // Texels cannot be repaired once they are compressed.
  const { changes } = await fixModel({ ...model, name }, options);
  const levels = options.levels && (await packLevels(model.document));
  const textures = await packTextures(model.document, packer, options.tiers[0]);

  const asset = model.document.getRoot().getAsset();
  const credits = [options.licence, options.credit, (await readCredits(folder, null)).text].filter(
    (text) => text && !asset.copyright?.includes(text),
  );
  asset.copyright = [asset.copyright, ...credits].filter(Boolean).join('\n') || undefined;

  const files: OutputFiles = new Map();
  if (levels) files.set((isModelPath(output) ? output : join(output, name)).replace(/\w+$/, 'levels'), levels);
  const after: Packed['after'] = [];
  // Lowest first, so that the file that was asked for is the last to appear.
  const sides = options.tiers.filter((_, i) => !(options.tiers[i + 1] >= textures.longest));
  for (const side of sides.toReversed()) {
    textures.apply(side);
    const tagged = (path: string): string => path.replace(/\.\w+$/, `-${tierName(side)}$&`);
    const path = !isModelPath(output)
      ? tagged(join(output, name.replace(/\w+$/, 'glb')))
      : side === sides[0]
        ? output
        : tagged(output);
    const own = modelFiles(await contents(), path);
    for (const [file, bytes] of own) files.set(file, bytes);
    const downloadBytes = [...own.values()].reduce((sum, bytes) => sum + Buffer.byteLength(bytes), 0);
    after.unshift({ name: tierName(side), downloadBytes, gpuBytes: (await modelCost(model.document)).gpuBytes });
  }
  return { files, inputs: model.paths, changes: [...changes, ...textures.changes], left: [], before, after };
}
