import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { MANIFEST_FILE } from '../textures/manifest.ts';
import { openArchive } from './files/archive.ts';
import { diskFolder, folded, type Folder, type FolderEntry, isIgnored } from './files/folder.ts';
import { InputError, unsupported } from './files/input.ts';
import { isModelPath, referencedFiles } from './model/read.ts';
import { groupScans, type ScanFiles } from './scan/group.ts';
import { isImageName, readName } from './scan/names.ts';
import { findManifest, isPackedName } from './scan/packed.ts';

/** Something to audit, fix or pack. `file` is its path as a person would write it. */
export type Source = { file: string } & (
  | { kind: 'model' | 'sky'; folder: Folder; name: string }
  | { kind: 'scan'; folder: Folder; scan: ScanFiles }
  | { kind: 'packed'; folder: Folder; manifest: string }
  | { kind: 'unreadable'; error: unknown }
);

const SKY = /\.(hdr|exr)$/i;
const ARCHIVE = /\.zip$/i;

/** A .zip in a folder or in another .zip, which is opened when its turn comes. */
type Archive = { kind: 'archive'; file: string } & FolderEntry;

const TOO_DEEP = unsupported('A zip that lies two zips deep', 'Unpack the outer one first.');

/** Turns a failure into a source that reports it, so that a batch goes on. */
async function* guarded<Item>(file: string, find: () => AsyncGenerator<Item>): AsyncGenerator<Item | Source> {
  try {
    yield* find();
  } catch (error) {
    yield { kind: 'unreadable', file, error };
  }
}

/** Finds the models, scans and skies at a path. Use each before asking for the next: archives close as it goes. */
export const findSources = (path: string): AsyncGenerator<Source> =>
  guarded(path, async function* () {
    const isFolder = (await stat(path)).isDirectory();
    if (!isFolder && !ARCHIVE.test(path)) return yield await sourceOfFile(path);
    let found = false;
    for await (const item of isFolder ? walkRoot(diskFolder(path), path) : walkArchive(path)) {
      found = true;
      yield* item.kind === 'archive' ? findSources(item.file) : [item];
    }
    if (!found) throw new InputError('It holds no .glb, .gltf, sky or scan (images named like "Bark_Color.jpg").');
  });

async function sourceOfFile(file: string): Promise<Source> {
  // A file that was named outright may be a link: its folder is the one that it really lies in.
  const real = await realpath(file);
  const [folder, name] = [diskFolder(dirname(real)), basename(real)];
  const manifest =
    (name === MANIFEST_FILE || (isPackedName(name) && !isModelPath(name))) && (await findManifest(folder));
  if (manifest) return { kind: 'packed', file, folder, manifest };
  const [scan] = groupScans([name], name);
  if (scan) return { kind: 'scan', file, folder, scan };
  if (SKY.test(file)) return { kind: 'sky', file, folder, name };
  if (isModelPath(file)) return { kind: 'model', file, folder, name };
  throw unsupported('This kind of file', 'It is not a .glb, .gltf, .zip, .hdr, .exr or the folder of a scan.');
}

/** `bytes` are those of an archive that lies in another. */
async function* walkArchive(path: string, bytes?: Uint8Array): AsyncGenerator<Source> {
  const { folder, close } = await openArchive(bytes ?? path);
  try {
    const found: (Source | Archive)[] = [];
    for await (const item of walkRoot(folder, path)) found.push(item);
    for (const item of found) {
      const file = found.length === 1 ? path : item.file;
      if (item.kind !== 'archive') yield { ...item, file };
      else if (bytes) yield { kind: 'unreadable', file, error: TOO_DEEP };
      else
        yield* guarded(file, async function* () {
          yield* walkArchive(file, await item.folder.read(item.name));
        });
    }
  } finally {
    close();
  }
}

/** Whether some model, anywhere in what the user gave, refers to a file. */
type IsClaimed = (folder: Folder, name: string) => Promise<boolean>;

function walkRoot(root: Folder, path: string): AsyncGenerator<Source | Archive> {
  // It takes a read of every model, so it waits until there is an image to ask about.
  let claims: Promise<Set<string>> | undefined;
  const isClaimed: IsClaimed = async (folder, name) =>
    (await (claims ??= claimsIn(root).then((ways) => new Set(ways.map(folded))))).has(folded(folder.way + name));
  return walk(root, path, isClaimed);
}

async function visibleIn(folder: Folder): ReturnType<Folder['list']> {
  const { files, folders, links } = await folder.list();
  const visible = (names: string[]): string[] => names.filter((name) => !isIgnored(name));
  return { files: visible(files), folders: visible(folders), links: visible(links) };
}

/** Whatever cannot be read is reported when its own turn comes. */
const listQuietly = (folder: Folder): ReturnType<Folder['list']> =>
  visibleIn(folder).catch(() => ({ files: [], folders: [], links: [] }));

async function claimsIn(folder: Folder): Promise<string[]> {
  const { files, folders } = await listQuietly(folder);
  const ways: string[][] = [];
  for (const name of files.filter(isModelPath)) ways.push(await referencedFiles(folder, name).catch(() => []));
  for (const name of folders) ways.push(await claimsIn(folder.enter(name)));
  return ways.flat();
}

/** The images below a folder that belong to no model, and to no scan of their own. */
async function straysBelow(folder: Folder, isClaimed: IsClaimed): Promise<string[]> {
  const strays: string[] = [];
  for (const step of (await listQuietly(folder)).folders) {
    const below = folder.enter(step);
    const { files } = await listQuietly(below);
    if (files.some((name) => isModelPath(name) || name === MANIFEST_FILE) || groupScans(files, step).length) continue;
    const images = files.filter((name) => isImageName(name) && !SKY.test(name));
    for (const name of images) if (!(await isClaimed(below, name))) strays.push(`${step}/${name}`);
    for (const way of await straysBelow(below, isClaimed)) strays.push(`${step}/${way}`);
  }
  return strays;
}

/** The scans in a folder, and the .hdr and .exr files that are no part of them. */
async function sortImages(
  folder: Folder,
  files: string[],
  folderName: string,
  isClaimed: IsClaimed,
): Promise<{ scans: ScanFiles[]; skies: string[] }> {
  const sets = groupScans(files, folderName);
  const starts = sets.map(({ name }) => readName(name).words);
  const isMap = (name: string): boolean =>
    sets.some(({ candidates }) => candidates.some(({ file }) => file === name)) ||
    (isImageName(name) && starts.some((start) => readName(name).words.startsWith(start)));
  const skies = files.filter((name) => SKY.test(name) && !isMap(name));
  if (!sets.length) return { scans: [], skies };

  // A model's own textures are often named like a scan's, and are audited with the model.
  const leftOut = new Set(skies);
  for (const name of files.filter(isImageName)) if (await isClaimed(folder, name)) leftOut.add(name);
  for (const { candidates, unused } of sets) {
    if (!candidates.some(({ file }) => leftOut.has(file))) continue;
    // Poly Haven's scans come with a sample model that uses all but their height.
    const isScan = candidates.some(({ file, kinds }) => kinds.includes('height') && !leftOut.has(file));
    for (const { file } of candidates) leftOut[isScan ? 'delete' : 'add'](file);
    for (const { file, unknown } of unused) if (!isScan && !unknown) leftOut.add(file);
  }
  const own = files.filter((name) => !leftOut.has(name));
  return { scans: groupScans(own, folderName, await straysBelow(folder, isClaimed)), skies };
}

const walk = (folder: Folder, path: string, isClaimed: IsClaimed): AsyncGenerator<Source | Archive> =>
  guarded(path, async function* (): AsyncGenerator<Source | Archive> {
    const listing = await visibleIn(folder);
    const manifest = await findManifest(folder);
    if (manifest) yield { kind: 'packed', file: path, folder, manifest };
    const files = listing.files.filter((name) => !(manifest && isPackedName(name)));
    const models = files.filter(isModelPath);
    for (const name of models) yield { kind: 'model', file: join(path, name), folder, name };

    const { scans, skies } = await sortImages(folder, files, basename(resolve(path)), isClaimed);
    const isAlone = scans.length === 1 && !models.length && !manifest;
    for (const scan of scans) yield { kind: 'scan', file: isAlone ? path : join(path, scan.name), folder, scan };
    for (const name of skies) yield { kind: 'sky', file: join(path, name), folder, name };

    for (const name of files) if (ARCHIVE.test(name)) yield { kind: 'archive', file: join(path, name), folder, name };
    for (const name of listing.folders) yield* walk(folder.enter(name), join(path, name), isClaimed);
    // What a link leads to is found under its own name, unless it lies outside.
    for (const name of listing.links) {
      const error = await folder.follow(name).then(
        () => undefined,
        (cause: unknown) => cause,
      );
      if (error) yield { kind: 'unreadable', file: join(path, name), error };
    }
  });
