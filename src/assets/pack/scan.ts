import { MANIFEST_VERSION, type ScanManifest, type ScanTier } from '../../textures/manifest.ts';
import type { Image } from '../../core/part.ts';
import { repairsFor } from '../../scene/roles/classify.ts';
import { bleed, copyChannel, coverage } from '../image/alpha.ts';
import { activeRules, type AuditOptions, scanBytes } from '../audit/examine.ts';
import type { Change } from '../fix/repair.ts';
import { gpuBytes, readHeader } from '../image/decode.ts';
import { InputError } from '../files/input.ts';
import { flipGreen } from '../image/normal-map.ts';
import type { OutputFiles } from '../files/output.ts';
import { isDirectX } from '../rules/normals.ts';
import { applyOpacity, decodeToFit, measureScan, type ScanFacts } from '../scan/facts.ts';
import type { MapKind, Scan } from '../scan/scan.ts';
import { atTier, loadMap, type MapJob, packedSize, type Packer, type Size } from './packer.ts';
import { type Cost, type Packed, resampled, tierName } from './result.ts';

export interface ScanPackOptions extends AuditOptions {
  /** Longer sides, largest first. */
  tiers: readonly number[];
  sizeMetres?: readonly [number, number];
  licence?: string;
  credit?: string;
}

const CUTOFF = 0.5;
const DATA = { kind: 'data' } as const;

function colorJob({ scan: { maps }, cutOut }: ScanFacts, size: Size): MapJob {
  const use = { kind: 'color', transparent: !!cutOut, cutoff: cutOut && CUTOFF } as const;
  return {
    ...use,
    ...size,
    inputs: [maps.color!.bytes, maps.opacity?.bytes],
    async load() {
      if (!cutOut || !maps.opacity) return loadMap(maps.color!, size, use);
      const { image } = await loadMap(maps.color!, size, { kind: 'color' });
      applyOpacity(await decodeToFit(maps.opacity, size), image);
      // The two were resampled apart, so the outline holds some of the background: paint it over.
      return { image: bleed(image, 128), share: coverage(image, CUTOFF) };
    },
  };
}

function normalJob({ scan: { maps } }: ScanFacts, size: Size, flip: boolean): MapJob {
  return {
    kind: 'normal',
    ...size,
    inputs: [maps.normal!.bytes, flip],
    async load() {
      const { image } = await loadMap(maps.normal!, size, { kind: 'normal' });
      return { image: flip ? flipGreen(image) : image };
    },
  };
}

function surfaceJob({ scan: { maps }, roughnessFrom }: ScanFacts, size: Size, roughness: number): MapJob {
  const sources: [MapKind | undefined, number][] = [
    maps.occlusion ? ['occlusion', 1] : ['packed', 0],
    [roughnessFrom?.kind, roughnessFrom?.channel ?? 1],
    ['height', 1],
  ];
  return {
    ...DATA,
    ...size,
    inputs: [roughness, ...sources.flatMap(([kind, channel]) => [kind, channel, kind && maps[kind]?.bytes])],
    async load() {
      const image: Image = {
        ...size,
        data: Buffer.alloc(size.width * size.height * 4, Uint8Array.of(255, 255 * roughness + 0.5, 128, 255)),
      };
      for (const [to, [kind, channel]] of sources.entries()) {
        const map = kind && maps[kind];
        if (map) copyChannel((await loadMap(map, size, DATA)).image, channel, image, to);
      }
      return { image: roughnessFrom?.kind === 'gloss' ? flipGreen(image) : image };
    },
  };
}

/** Packs a scan into colour, normal and surface maps for each tier, and a manifest. Paths are relative. */
export async function packScan(scan: Scan, packer: Packer, options: ScanPackOptions): Promise<Packed> {
  if (!scan.maps.color)
    throw new InputError(`The scan "${scan.name}" has no colour map (such as "${scan.name}_Color.jpg").`);
  const facts = await measureScan(scan);
  if (facts.normal?.misread)
    throw new InputError(`"${scan.maps.normal!.name}" is not a tangent-space normal map. "oldgrowth audit" says more.`);
  const source = facts.maps.color!.header;
  const size = packedSize(source, options.tiers[0]);
  const flip = isDirectX(facts) && activeRules(options).some(({ name }) => name === 'normal-directx');
  const roughness = facts.roughness?.mean ?? repairsFor(facts.role, { metalness: 0, roughness: 0 }).roughness ?? 0.8;

  const jobs = {
    color: colorJob(facts, size),
    ...(facts.normal && { normal: normalJob(facts, size, flip) }),
    surface: surfaceJob(facts, size, roughness),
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
    const urls = Object.keys(jobs).map((kind) => [kind, `${kind}-${name}.ktx2`]);
    urls.forEach(([, url], i) => files.set(url, maps[i].bytes));
    tiers.push({ name, width: maps[0].width, height: maps[0].height, ...Object.fromEntries(urls) });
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
    tiers,
    sizeMetres: options.sizeMetres,
    meanColor: [red, green, blue],
    meanRoughness: rounded(roughness),
    hasHeight: !!scan.maps.height,
    alphaCutoff: facts.cutOut && CUTOFF,
    licence: options.licence,
    credit: options.credit,
  };
  files.set('manifest.json', `${JSON.stringify(manifest, null, 2)}\n`);

  const change = (rule: string, message: string): Change => ({ rule, material: scan.name, message });
  const changes = [
    ...resampled(scan.name, source, size),
    flip && change('normal-directx', 'Converted the normal map to OpenGL.'),
    facts.cutOut && scan.maps.opacity && change('opacity-separate', "Put the opacity map in the colour's alpha."),
    !facts.roughness && change('roughness-missing', `Wrote a constant roughness of ${roughness}.`),
    facts.metalness &&
      facts.metalness.mean > 0.05 &&
      change('metalness', 'Left out the metalness: a packed scan is never metal.'),
  ].filter((entry) => !!entry);
  return {
    files,
    changes,
    before: { name: 'source', downloadBytes: scanBytes(scan), gpuBytes: facts.gpuBytes },
    after,
  };
}
