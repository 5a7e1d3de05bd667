/** From checked options to textures. */
import type { Tier } from '../../core/tier.ts';
import { awaitBarkSet, meanColorOf, TEXELS_PER_METRE, type BarkSet } from '../../textures/bark.ts';
import { tilingTexture } from '../../textures/generate.ts';
import { fetchAs, loadMap, loadSurfaceParts, type Ktx2Reader, type MapSource } from '../../textures/load.ts';
import { parseManifest } from '../../textures/manifest.ts';
import type { BarkBase } from './effect.ts';
import type { BarkMaps, BarkOptions } from './options.ts';

const SCAN_RELIEF_METRES = 0.02;
/** A scan at 1K is blurred close up. */
const SCAN_SIZE: Record<Tier, number> = { low: 1024, medium: 2048, high: 2048 };

type ScanOptions = Pick<BarkOptions, 'sizeMetres' | 'reliefMetres'>;

async function scanSet(maps: Partial<BarkMaps>, options: ScanOptions, tier: Tier, ktx2: Ktx2Reader): Promise<BarkSet> {
  const source = (name: keyof BarkMaps): MapSource | undefined =>
    maps[name] ? [`the ${name} map`, maps[name]] : undefined;
  const load = (name: keyof BarkMaps) =>
    source(name) && loadMap(source(name)!, name === 'color', SCAN_SIZE[tier], ktx2);
  const { sizeMetres, reliefMetres = SCAN_RELIEF_METRES } = options;
  const [color, normal, surface] = await Promise.all([load('color')!, load('normal'), load('surface')]);
  const [width, height = (width * color.height) / color.width] = [sizeMetres ?? color.width / TEXELS_PER_METRE].flat();
  const parts = [source('roughness')!, source('height'), source('occlusion')] as const;
  return {
    color: color.texture,
    normal: normal?.texture ?? tilingTexture('rgba8', 1, 1, Uint8Array.of(128, 128, 255, 255)),
    packed: (surface ?? (await loadSurfaceParts(parts, reliefMetres / width, SCAN_SIZE[tier], ktx2))).texture,
    tileMetres: [width, -height],
    reliefMetres: surface || maps.height ? reliefMetres : 0,
    meanColor: meanColorOf(color.texture),
  };
}

async function packedSet(url: string | URL, options: ScanOptions, tier: Tier, ktx2: Ktx2Reader): Promise<BarkSet> {
  const address = `${url}`.replace(/^(?!data:|blob:)([^?#]*?)\/?(?=[?#]|$)/, (whole, path) =>
    /\.json$/i.test(path) ? whole : `${path}/manifest.json`,
  );
  const { manifest, from } = await fetchAs(['the manifest', address], async (response) => ({
    manifest: parseManifest(await response.json()),
    from: response.url,
  }));
  const { tiers, hasHeight } = manifest;
  const chosen = tiers.find(({ width, height }) => Math.min(width, height) <= SCAN_SIZE[tier]) ?? tiers.at(-1)!;
  const [color, normal, surface] = [chosen.color, chosen.normal, chosen.surface].map((file) =>
    file ? new URL(file, from) : undefined,
  );
  const sizeMetres = options.sizeMetres ?? manifest.sizeMetres ?? tiers[0].width / TEXELS_PER_METRE;
  const set = await scanSet(
    { color, normal, surface },
    { sizeMetres, reliefMetres: hasHeight ? options.reliefMetres : 0 },
    tier,
    ktx2,
  );
  return { ...set, meanColor: manifest.meanColor };
}

export async function loadBarkSet(options: BarkOptions, tier: Tier, ktx2: Ktx2Reader): Promise<BarkSet> {
  if (options.url) return packedSet(options.url, options, tier, ktx2);
  if (options.maps) return scanSet(options.maps, options, tier, ktx2);
  return awaitBarkSet(options.species!, tier, options.seed, options.reliefMetres);
}

export async function loadBarkBase({ base }: BarkOptions, tier: Tier, ktx2: Ktx2Reader): Promise<BarkBase | undefined> {
  if (!base) return undefined;
  const [color, normal] = await Promise.all([
    loadMap(['base.color', base.color], true, SCAN_SIZE[tier], ktx2),
    base.normal ? loadMap(['base.normal', base.normal], false, SCAN_SIZE[tier], ktx2) : undefined,
  ]);
  return { color: color.texture, normal: normal?.texture, heightMetres: base.heightMetres };
}
