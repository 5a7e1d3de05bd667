/** Reads back the folder that `pack` writes for a scan. */
import { filesOf, MANIFEST_FILE, parseManifest, type ScanManifest } from '../../textures/manifest.ts';
import { type Folder, locate } from '../files/folder.ts';
import { InputError, reading } from '../files/input.ts';
import { readHeader } from '../image/header.ts';
import type { MapKind } from './kinds.ts';
import { holdsOf, type Scan } from './scan.ts';

/** The text of a folder's manifest, if `pack` wrote it. A web app's has the same name. */
export async function findManifest(folder: Folder): Promise<string | undefined> {
  if (!(await folder.list()).files.includes(MANIFEST_FILE)) return undefined;
  const text = new TextDecoder().decode(await folder.read(MANIFEST_FILE).catch(() => undefined));
  return /"format"\s*:\s*"oldgrowth-scan"/.test(text) ? text : undefined;
}

/** Also those of tiers that an earlier run wrote, which the manifest no longer lists. */
export const isPackedName = (file: string): boolean =>
  /^((color|normal|surface|translucency)-\d+k?\.ktx2|material-\d+k?\.gltf)$/.test(file);

async function readManifest(text: string): Promise<ScanManifest> {
  const json = await reading('The manifest', () => JSON.parse(text));
  try {
    return parseManifest(json);
  } catch (cause) {
    throw new InputError((cause as Error).message, { cause });
  }
}

/** Checks the files of every tier, and gives the largest as a scan. */
export async function readPackedScan(folder: Folder, text: string): Promise<Scan> {
  const manifest = await readManifest(text);
  const scan: Scan = { name: manifest.name, maps: {}, unused: [], manifest };
  for (const tier of manifest.tiers) {
    const files: Partial<Record<MapKind, string>> = {
      color: tier.color,
      normal: tier.normal,
      [manifest.hasHeight ? 'ord' : 'occlusionRoughness']: tier.surface,
      translucentColor: tier.translucency,
    };
    for (const [kind, name] of Object.entries(files) as [MapKind, string | undefined][]) {
      if (!name) continue;
      const found = await locate(folder, name);
      if (!found) throw new InputError(`The manifest needs "${name}", which is missing.`);
      const map = { name, load: () => found.folder.read(found.name), holds: holdsOf(kind), label: 'opengl' } as const;
      const { width, height } = await readHeader(map);
      if (width !== tier.width || height !== tier.height)
        throw new InputError(`"${name}" is ${width}×${height}, where the manifest says ${tier.width}×${tier.height}.`);
      if (scan.maps[kind]) scan.unused.push({ file: name, reason: `It is a lower tier of "${scan.maps[kind].name}".` });
      else scan.maps[kind] = map;
    }
  }
  for (const file of (await folder.list()).files)
    if (isPackedName(file) && !filesOf(manifest).includes(file))
      scan.unused.push({ file, reason: 'The manifest no longer lists it.' });
  return scan;
}
