import {
  between,
  checked,
  checkValue,
  chosenName,
  oneOf,
  refuse,
  wholeBetween,
  type Rule,
} from '../../core/options.ts';
import type { WorkerOptions } from '../../core/worker-url.ts';
import { TIERS, type Tier } from '../../core/tier.ts';
import { BARK_SPECIES, type BarkSpecies } from '../../textures/bark-species.ts';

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

export interface BarkOptions extends WorkerOptions {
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
  /** The material of a tree whose trunk and foliage share it. The result is a copy of it, with bark on the wood alone. */
  over?: object | null;
  /** Default: chosen for the device. */
  quality?: Tier;
  /** A whole number: another seed, another tile. Default 0. */
  seed?: number;
  /** 0.01 for a scene in centimetres. Default 1. */
  metresPerUnit?: number;
}

const SURFACE_PARTS = ['roughness', 'height', 'occlusion'] as const;
const LARGEST_SEED = 2 ** 24 - 1;
const CALL = 'barkMaterial';
const ADDRESS: Rule = ['a URL', (value: unknown) => value instanceof URL || (typeof value === 'string' && !!value)];

function checkMaps(maps: BarkMaps): void {
  for (const [name, value] of Object.entries(maps)) {
    checkValue(CALL, 'a key of maps', name, oneOf(['color', 'normal', 'surface', ...SURFACE_PARTS]));
    if (value !== undefined) checkValue(CALL, `maps.${name}`, value, ADDRESS);
  }
  checkValue(CALL, 'maps.color', maps.color, ADDRESS);
  checkValue(CALL, 'maps.normal', maps.normal, ADDRESS);
  if (!maps.surface) return checkValue(CALL, 'maps.surface (or maps.roughness)', maps.roughness, ADDRESS);
  const repeated = SURFACE_PARTS.find((part) => maps[part]);
  if (repeated) refuse(CALL, `maps.${repeated}`, maps[repeated], 'left out, since maps.surface holds it');
}

const findSpecies = (name: unknown): BarkSpecies =>
  chosenName(CALL, 'species', name, Object.keys(BARK_SPECIES) as BarkSpecies[]);

/** A string alone is a species, or a URL if it has a dot or a slash. */
export function readBarkOptions(given: BarkOptions | Address = {}): BarkOptions {
  if (given instanceof URL) return { url: given };
  if (typeof given === 'string') return /[./]/.test(given) ? { url: given } : { species: findSpecies(given) };
  const { species, url, maps, sizeMetres, base } = given;
  const sources = (['species', 'url', 'maps'] as const).filter((name) => given[name] !== undefined);
  if (sources.length > 1) throw new TypeError(`${CALL}: give ${sources.join(' or ')}, not both.`);
  checked(CALL, given, {
    url: ADDRESS,
    over: ['a material', (value: { clone?: unknown }) => typeof value?.clone === 'function'],
    reliefMetres: between(0, 0.3, 'metres'),
    metresPerUnit: between(0.0001, 1000),
    quality: oneOf(TIERS),
    seed: wholeBetween(0, LARGEST_SEED),
  });
  if (maps !== undefined) checkMaps(maps ?? {});
  if (sizeMetres !== undefined) {
    if (!url && !maps) refuse(CALL, 'sizeMetres', sizeMetres, 'left out for a species, which has its true size');
    const sides = Array.isArray(sizeMetres) && sizeMetres.length === 2 ? sizeMetres : [sizeMetres];
    for (const side of sides) checkValue(CALL, 'sizeMetres', side, between(0.02, 50, 'metres'));
  }
  if (base !== undefined) {
    checkValue(CALL, 'base.color', base?.color, ADDRESS);
    checked(CALL, base, { normal: ADDRESS }, 'base.');
    checkValue(CALL, 'base.heightMetres', base.heightMetres, between(0.05, 100, 'metres'));
  }
  return { ...given, species: url || maps ? undefined : findSpecies(species ?? 'douglas-fir') };
}
