/** From checked options to textures. */
import type { Tier } from '../../light/tiers.ts';
import type { PatchTexture } from '../../patch/effect.ts';
import { generateSet, tilingTexture } from '../../textures/generate.ts';
import { fetchAs, loadMap, loadSurfaceParts, type Ktx2Reader, type MapSource } from '../../textures/load.ts';
import { parseManifest } from '../../textures/manifest.ts';
import type { Rgb } from '../../core/part.ts';
import type { BarkBase, BarkSet } from './effect.ts';
import type { BarkMaps, BarkOptions } from './options.ts';
import { BARK_SPECIES, type BarkSpecies } from './species.ts';

const TEXELS_PER_METRE = 1024;
const SCAN_RELIEF_METRES = 0.02;
/** A generated tile is sharp at either size, and the larger repeats less. A scan at 1K is blurred close up. */
const GENERATED_SIZE: Record<Tier, number> = { low: 1024, medium: 1024, high: 2048 };
const SCAN_SIZE: Record<Tier, number> = { low: 1024, medium: 2048, high: 2048 };

/** Stands in for a compressed map, whose texels cannot be read. */
const TYPICAL_BARK: Rgb = [0.15, 0.12, 0.09];

function meanColorOf(texture: PatchTexture): Rgb {
  if (texture.kind === 'engine') return TYPICAL_BARK;
  const samples = 1000;
  const sum = [0, 0, 0];
  for (let sample = 0; sample < samples; sample++) {
    const texel = Math.floor(((sample * 0.618034) % 1) * texture.width * texture.height);
    for (let channel = 0; channel < 3; channel++) sum[channel] += (texture.data[4 * texel + channel] / 255) ** 2.2;
  }
  return [sum[0] / samples, sum[1] / samples, sum[2] / samples];
}

export function generatedBarkSet(species: BarkSpecies, tier: Tier, seed = 0, relief?: number): BarkSet {
  const { texel, reliefMetres: natural } = BARK_SPECIES[species];
  const reliefMetres = relief ?? natural;
  const sizeMetres = GENERATED_SIZE[tier] / TEXELS_PER_METRE;
  const { color, surface } = generateSet({ texel, sizeMetres, reliefMetres }, seed, GENERATED_SIZE[tier]);
  return { color, packed: surface, tileMetres: [sizeMetres, sizeMetres], reliefMetres, meanColor: meanColorOf(color) };
}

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
  return generatedBarkSet(options.species!, tier, options.seed, options.reliefMetres);
}

export async function loadBarkBase({ base }: BarkOptions, tier: Tier, ktx2: Ktx2Reader): Promise<BarkBase | undefined> {
  if (!base) return undefined;
  const [color, normal] = await Promise.all([
    loadMap(['base.color', base.color], true, SCAN_SIZE[tier], ktx2),
    base.normal ? loadMap(['base.normal', base.normal], false, SCAN_SIZE[tier], ktx2) : undefined,
  ]);
  return { color: color.texture, normal: normal?.texture, heightMetres: base.heightMetres };
}
