import type { Image } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import { repairsFor } from '../../scene/roles/classify.ts';
import {
  MANIFEST_FILE,
  MANIFEST_VERSION,
  type ScanKind,
  type ScanManifest,
  type ScanTier,
} from '../../textures/manifest.ts';
import { type AuditOptions, examineScan, type Finding, isOn } from '../audit/examine.ts';
import { InputError } from '../files/input.ts';
import type { OutputFiles } from '../files/output.ts';
import type { Change } from '../fix/repair.ts';
import { bleed, coverage } from '../image/alpha.ts';
import { decodeToFit } from '../image/decode.ts';
import { gpuBytes, readHeader } from '../image/header.ts';
import { flipGreen } from '../image/normal-map.ts';
import { isDirectX } from '../rules/normals.ts';
import { copyQuantity, roleOf, type ScanFacts } from '../scan/facts.ts';
import { type Scan, type ScanMap } from '../scan/scan.ts';
import { transmissionFactor, transmissionImage, type TranslucencyMaps } from '../scan/translucency.ts';
import { cardGltf } from './card.ts';
import { atTier, loadMap, type MapJob, packedSize, type Packer, type Size } from './packer.ts';
import { type Cost, type Packed, resampled, tierName } from './result.ts';

export interface ScanPackOptions extends AuditOptions {
  /** Longer sides, largest first. */
  tiers: readonly number[];
  /** Default: what its name and its outline suggest. */
  kind?: ScanKind;
  sizeMetres?: readonly [number, number];
  licence?: string;
  credit?: string;
}

const CUTOFF = 0.5;
const DATA = { kind: 'data' } as const;

function colorJob({ scan: { maps }, cutOut, sources: { opacity } }: ScanFacts, size: Size): MapJob {
  const use = { kind: 'color', transparent: !!cutOut, cutoff: cutOut && CUTOFF } as const;
  return {
    ...use,
    ...size,
    inputs: [maps.color, opacity?.file, opacity?.inverted],
    async load() {
      if (!cutOut || !opacity) return loadMap(maps.color!, size, use);
      const { image } = await loadMap(maps.color!, size, { kind: 'color' });
      copyQuantity(opacity, await decodeToFit(opacity.file, size), image, 3);
      // The two were resampled apart, so the outline holds some of the background: paint it over.
      return { image: bleed(image, CUTOFF), share: coverage(image, CUTOFF) };
    },
  };
}

function normalJob({ scan: { maps } }: ScanFacts, size: Size, flip: boolean): MapJob {
  return {
    kind: 'normal',
    ...size,
    inputs: [maps.normal, flip],
    async load() {
      const { image } = await loadMap(maps.normal!, size, { kind: 'normal' });
      return { image: flip ? flipGreen(image) : image };
    },
  };
}

function surfaceJob({ sources }: ScanFacts, size: Size, roughness: number): MapJob {
  const channels = [sources.occlusion, sources.roughness, sources.height];
  return {
    ...DATA,
    ...size,
    inputs: [roughness, ...channels.flatMap((from) => [from?.kind, from?.index, from?.inverted, from?.file])],
    async load() {
      const image: Image = {
        ...size,
        data: Buffer.alloc(size.width * size.height * 4, Uint8Array.of(255, 255 * roughness + 0.5, 128, 255)),
      };
      const decoded = new Map<ScanMap, Promise<Image>>();
      for (const [to, from] of channels.entries())
        if (from) copyQuantity(from, await remember(decoded, from.file, (file) => decodeToFit(file, size)), image, to);
      return { image };
    },
  };
}

function translucencyOf({ maps, sources }: ScanFacts): TranslucencyMaps | undefined {
  const color = maps.translucentColor ?? (sources.translucency && maps.color);
  return color && { color: color.file, amount: sources.translucency };
}

const translucencyJob = (maps: TranslucencyMaps, size: Size, factor: number): MapJob => ({
  kind: 'color',
  keepsAlpha: true,
  ...size,
  inputs: [factor, maps.color, maps.amount?.file, maps.amount?.index],
  load: async () => ({ image: await transmissionImage(maps, factor, size) }),
});

/** Refuses a scan that would pack wrongly. Returns its facts, and the findings about images that it passes over. */
async function examineForPacking(scan: Scan, options: AuditOptions): Promise<{ facts: ScanFacts; left: Finding[] }> {
  if (!scan.maps.color) {
    const passed = scan.unused.filter(({ unknown }) => unknown).map(({ file, reason }) => ` "${file}": ${reason}`);
    throw new InputError(
      `The scan "${scan.name}" has no colour map (such as "${scan.name}_Color.jpg").${passed.join('')}`,
    );
  }
  const { facts, diagnoses } = await examineScan(scan, options);
  const findingsOf = (name: string): Finding[] =>
    diagnoses.map(({ finding }) => finding).filter(({ rule }) => rule === name);
  if (facts.mismatches.length)
    throw new InputError(
      findingsOf('map-mismatch')
        .map(({ message }) => message)
        .join(' '),
    );
  if (facts.normal?.misread)
    throw new InputError(`"${scan.maps.normal!.name}" is not a tangent-space normal map. "oldgrowth audit" says more.`);
  return { facts, left: findingsOf('map-unknown') };
}

/** Packs a scan into colour, normal and surface maps for each tier, and a manifest. Paths are relative. */
export async function packScan(scan: Scan, packer: Packer, options: ScanPackOptions): Promise<Packed> {
  const { facts, left } = await examineForPacking(scan, options);
  const kind = options.kind ?? facts.kind;
  const source = facts.maps.color!.header;
  const size = packedSize(source, options.tiers[0]);
  const flip = isDirectX(facts) && isOn('normal-directx', options);
  const typical = repairsFor(roleOf(kind, scan.name), { metalness: 0, roughness: 0 }).roughness ?? 0.8;
  const roughness = facts.roughness?.mean ?? typical;
  const translucency = translucencyOf(facts);
  const translucencyFactor = translucency && (await transmissionFactor(translucency));

  const jobs = {
    color: colorJob(facts, size),
    ...(facts.normal && { normal: normalJob(facts, size, flip) }),
    surface: surfaceJob(facts, size, roughness),
    ...(translucency && { translucency: translucencyJob(translucency, size, translucencyFactor!) }),
  };
  const encoded = await packer.pack(Object.values(jobs));

  const files: OutputFiles = new Map();
  const tiers: ScanTier[] = [];
  const after: Cost[] = [];
  const longest = Math.max(size.width, size.height);
  // A tier above the source would only repeat the one below it.
  for (const side of options.tiers.filter((_, i) => !(options.tiers[i + 1] >= longest))) {
    const name = tierName(side);
    const maps = encoded.map((bytes) => atTier(bytes, size, side));
    const urls = Object.keys(jobs).map((map) => [map, `${map}-${name}.ktx2`]);
    urls.forEach(([, url], i) => files.set(url, maps[i].bytes));
    const gltf = translucency && `material-${name}.gltf`;
    tiers.push({ name, width: maps[0].width, height: maps[0].height, ...Object.fromEntries(urls), gltf });
    after.push({
      name,
      downloadBytes: maps.reduce((sum, { bytes }) => sum + bytes.length, 0),
      gpuBytes: maps.length * gpuBytes(await readHeader({ name, bytes: maps[0].bytes })),
    });
  }

  const rounded = (value: number): number => Number(Math.min(1, value).toFixed(4));
  const [red, green, blue] = facts.color!.map(({ mean }) => rounded(mean));
  const manifest: ScanManifest = {
    format: 'oldgrowth-scan',
    version: MANIFEST_VERSION,
    name: scan.name,
    kind,
    tiers,
    sizeMetres: options.sizeMetres,
    meanColor: [red, green, blue],
    meanRoughness: rounded(roughness),
    hasHeight: !!facts.sources.height,
    alphaCutoff: facts.cutOut && CUTOFF,
    translucencyFactor,
    licence: options.licence,
    credit: options.credit,
  };
  for (const tier of tiers) if (tier.gltf) files.set(tier.gltf, cardGltf(manifest, tier, !!facts.sources.translucency));
  files.set(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`);

  const change = (rule: string, message: string): Change => ({ rule, material: scan.name, message });
  const changes = [
    ...resampled(scan.name, source, size),
    flip && change('normal-directx', 'Converted the normal map to OpenGL.'),
    facts.cutOut && facts.sources.opacity && change('opacity-separate', "Put the opacity map in the colour's alpha."),
    translucency && change('translucency', 'Packed the translucency for KHR_materials_diffuse_transmission.'),
    !facts.roughness && change('roughness-missing', `Wrote a constant roughness of ${roughness}.`),
    facts.metalness &&
      facts.metalness.mean > 0.05 &&
      change('metalness', 'Left out the metalness: a packed scan is never metal.'),
  ].filter((entry) => !!entry);
  return {
    files,
    changes,
    left,
    before: { name: 'source', downloadBytes: facts.byteLength, gpuBytes: facts.gpuBytes },
    after,
  };
}
