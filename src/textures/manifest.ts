/** The `manifest.json` that `oldgrowth pack` writes beside a scan's textures. */
import type { Rgb } from '../core/part.ts';

export const MANIFEST_VERSION = 1;
export const MANIFEST_FILE = 'manifest.json';

export const SCAN_KINDS = ['bark', 'moss', 'ground', 'leaf', 'wood', 'rock', 'other'] as const;
export type ScanKind = (typeof SCAN_KINDS)[number];

/** One resolution of a set. Each map is a KTX2 file with mips, top row first, at a URL relative to the manifest. */
export interface ScanTier {
  /** `2k` or `1k`. */
  name: string;
  width: number;
  height: number;
  /** sRGB colour, with opacity in alpha if the set has `alphaCutoff`. */
  color: string;
  /** Linear XYZ in RGB, OpenGL convention: green points to the top of the image. Absent if the scan has none. */
  normal?: string;
  /** Linear occlusion in red, roughness in green and height in blue. A map that the scan lacks is a constant. */
  surface: string;
  /** For KHR_materials_diffuse_transmission: its sRGB colour, with its share in alpha. Absent if the scan has none. */
  translucency?: string;
  /** A glTF of one card that binds all these maps. It comes with `translucency`. */
  gltf?: string;
}

export interface ScanManifest {
  format: 'oldgrowth-scan';
  version: typeof MANIFEST_VERSION;
  name: string;
  /** What was scanned, if known. */
  kind?: ScanKind;
  /** Largest first. */
  tiers: ScanTier[];
  /** Width and height of one repeat, if known. */
  sizeMetres?: readonly [number, number];
  /** Linear, over the opaque texels. */
  meanColor: Rgb;
  meanRoughness: number;
  /** Whether the blue channel of `surface` holds a scanned height. */
  hasHeight: boolean;
  /** The cutoff for which the mips keep their coverage. Absent if the set is opaque. */
  alphaCutoff?: number;
  /** The `diffuseTransmissionFactor` that goes with `translucency`. */
  translucencyFactor?: number;
  licence?: string;
  credit?: string;
}

/** Every file that a manifest lists. */
export const filesOf = ({ tiers }: ScanManifest): string[] =>
  tiers.flatMap(({ color, normal, surface, translucency, gltf }) =>
    [color, normal, surface, translucency, gltf].filter((file) => file !== undefined),
  );

const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;
const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1;
const isText = (value: unknown): boolean => typeof value === 'string';
/** A plain relative path, so that a manifest cannot send the page to another folder or host. */
const isRelative = (value: unknown): boolean =>
  isText(value) && (value as string).split('/').every((step) => /^[^\s:\\]+$/.test(step) && !/^(\.|%2e)+$/i.test(step));
const listOf = (value: unknown, size: number, test: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.length === size && value.every(test);

/** Checks parsed JSON, and throws an error that names the first field that is wrong. */
export function parseManifest(json: unknown): ScanManifest {
  const manifest = json as ScanManifest;
  if (manifest?.format !== 'oldgrowth-scan') throw new Error('This is not a manifest written by "oldgrowth pack".');
  if (manifest.version !== MANIFEST_VERSION)
    throw new Error(
      `The manifest is version ${JSON.stringify(manifest.version)}, not ${MANIFEST_VERSION}. Pack the scan again.`,
    );
  const check = (field: string, valid: boolean): void => {
    if (!valid) throw new Error(`The manifest's "${field}" is missing or wrong. Pack the scan again.`);
  };
  const { name, tiers, sizeMetres, meanColor, meanRoughness, hasHeight, alphaCutoff, licence, credit } = manifest;
  check('name', isText(name));
  check('tiers', Array.isArray(tiers) && tiers.length > 0);
  for (const tier of tiers) {
    check('tiers', isText(tier?.name) && isPositive(tier.width) && isPositive(tier.height));
    check('color', isRelative(tier.color));
    check('surface', isRelative(tier.surface));
    for (const field of ['normal', 'translucency', 'gltf'] as const)
      check(field, tier[field] === undefined || isRelative(tier[field]));
  }
  check('sizeMetres', sizeMetres === undefined || listOf(sizeMetres, 2, isPositive));
  check('meanColor', listOf(meanColor, 3, isShare));
  check('meanRoughness', isShare(meanRoughness));
  check('hasHeight', typeof hasHeight === 'boolean');
  check('alphaCutoff', alphaCutoff === undefined || isShare(alphaCutoff));
  check('kind', manifest.kind === undefined || isText(manifest.kind));
  check('translucencyFactor', manifest.translucencyFactor === undefined || isShare(manifest.translucencyFactor));
  check('licence', licence === undefined || isText(licence));
  check('credit', credit === undefined || isText(credit));
  return manifest;
}
