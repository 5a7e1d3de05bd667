import type { Tier } from '../../light/tiers.ts';
import { BARK_SPECIES, type BarkSpecies } from './species.ts';

type Address = string | URL;

/** A scan's maps, as PNG, JPEG or KTX2, with the furrows running up the image. */
export interface BarkMaps {
  color: Address;
  /** OpenGL convention: green points to the top of the image. */
  normal: Address;
  /** Occlusion in red, roughness in green and height in blue. Or give them apart, as PNG or JPEG. */
  surface?: Address;
  roughness?: Address;
  height?: Address;
  /** Without it, occlusion is worked out from `height`. */
  occlusion?: Address;
}

export interface BarkOptions {
  /** A generated bark. Default `douglas-fir`, unless there is a `url` or `maps`. */
  species?: BarkSpecies;
  /** The `manifest.json` that `oldgrowth pack` wrote, or its folder. */
  url?: Address;
  maps?: BarkMaps;
  /** The width of real bark that a scan covers, or its width and height. Default: the manifest's, or 1,024 texels a metre. */
  sizeMetres?: number | readonly [number, number];
  /** From the deepest furrow to the highest ridge. Default: the species' own, or 0.02 for a scan. */
  reliefMetres?: number;
  /** Maps for the foot of the trunk, on the mesh's own UVs (v = 0 at the image's top), and how far up they reach. */
  base?: { color: Address; normal?: Address; heightMetres: number };
  /** Default: chosen for the device. */
  quality?: Tier;
  /** A whole number: another seed, another tile. Default 0. */
  seed?: number;
  /** 0.01 for a scene in centimetres. Default 1. */
  metresPerUnit?: number;
}

const SURFACE_PARTS = ['roughness', 'height', 'occlusion'] as const;
const TIERS = ['low', 'medium', 'high'];
const LARGEST_SEED = 2 ** 24 - 1;

function refuse(name: string, value: unknown, wanted: string): never {
  const shown = typeof value === 'number' ? value : JSON.stringify(value);
  throw new RangeError(`barkMaterial: ${name} is ${shown ?? 'missing'}, but must be ${wanted}.`);
}

function checkMetres(name: string, value: unknown, least: number, most: number): void {
  if (typeof value !== 'number' || !(value >= least && value <= most))
    refuse(name, value, `from ${least} to ${most} metres`);
}

function checkAddress(name: string, value: unknown): void {
  if (!(value instanceof URL) && !(typeof value === 'string' && value)) refuse(name, value, 'a URL');
}

function checkMaps(maps: BarkMaps): void {
  const known = ['color', 'normal', 'surface', ...SURFACE_PARTS];
  for (const [name, value] of Object.entries(maps)) {
    if (!known.includes(name)) refuse('a key of maps', name, `one of ${known.join(', ')}`);
    if (value !== undefined) checkAddress(`maps.${name}`, value);
  }
  checkAddress('maps.color', maps.color);
  checkAddress('maps.normal', maps.normal);
  if (!maps.surface) return checkAddress('maps.surface (or maps.roughness)', maps.roughness);
  const repeated = SURFACE_PARTS.find((part) => maps[part]);
  if (repeated) refuse(`maps.${repeated}`, maps[repeated], 'left out, since maps.surface holds it');
}

/** "Douglas fir", "douglas_fir" and "douglasFir" are all `douglas-fir`. */
function findSpecies(name: unknown): BarkSpecies {
  const letters = (text: unknown): string => `${text}`.toLowerCase().replace(/[\s_-]/g, '');
  const names = Object.keys(BARK_SPECIES) as BarkSpecies[];
  return (
    names.find((known) => letters(known) === letters(name)) ?? refuse('species', name, `one of ${names.join(', ')}`)
  );
}

/** A string alone is a species, or a URL if it has a dot or a slash. */
export function readBarkOptions(given: BarkOptions | Address = {}): BarkOptions {
  if (given instanceof URL) return { url: given };
  if (typeof given === 'string') return /[./]/.test(given) ? { url: given } : { species: findSpecies(given) };
  const { species, url, maps, sizeMetres, reliefMetres, base, quality, seed = 0 } = given;
  const sources = (['species', 'url', 'maps'] as const).filter((name) => given[name] !== undefined);
  if (sources.length > 1) throw new TypeError(`barkMaterial: give ${sources.join(' or ')}, not both.`);
  if (url !== undefined) checkAddress('url', url);
  if (maps !== undefined) checkMaps(maps ?? {});
  if (sizeMetres !== undefined) {
    if (!url && !maps) refuse('sizeMetres', sizeMetres, 'left out for a species, which has its true size');
    const sides = Array.isArray(sizeMetres) && sizeMetres.length === 2 ? sizeMetres : [sizeMetres];
    for (const side of sides) checkMetres('sizeMetres', side, 0.02, 50);
  }
  if (reliefMetres !== undefined) checkMetres('reliefMetres', reliefMetres, 0, 0.3);
  checkMetres('metresPerUnit', given.metresPerUnit ?? 1, 0.0001, 1000);
  if (base !== undefined) {
    checkAddress('base.color', base?.color);
    if (base.normal !== undefined) checkAddress('base.normal', base.normal);
    checkMetres('base.heightMetres', base.heightMetres, 0.05, 100);
  }
  if (quality !== undefined && !TIERS.includes(quality)) refuse('quality', quality, `one of ${TIERS.join(', ')}`);
  if (!Number.isInteger(seed) || seed < 0 || seed > LARGEST_SEED)
    refuse('seed', seed, `a whole number from 0 to ${LARGEST_SEED}`);
  return { ...given, species: url || maps ? undefined : findSpecies(species ?? 'douglas-fir') };
}
