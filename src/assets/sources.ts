import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { MANIFEST_FILE } from '../textures/manifest.ts';
import { openArchive } from './files/archive.ts';
import { diskFolder, folded, type Folder, isIgnored } from './files/folder.ts';
import { InputError, unsupported } from './files/input.ts';
import { referencedFiles } from './model/read.ts';
import { isModelPath } from './model/write.ts';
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

/** Finds the models, scans and skies at a path. Use each before asking for the next: archives close as it goes. */
export async function* findSources(path: string): AsyncGenerator<Source> {
  try {
    const isFolder = (await stat(path)).isDirectory();
    if (!isFolder && !ARCHIVE.test(path)) return yield await sourceOfFile(path);
    let found = false;
    for await (const source of isFolder ? walkRoot(diskFolder(path), path) : walkArchive(path)) {
      found = true;
      yield source;
    }
    if (!found) throw new InputError('It holds no .glb, .gltf, sky or scan (images named like "Bark_Color.jpg").');
  } catch (error) {
    yield { kind: 'unreadable', file: path, error };
  }
}

async function sourceOfFile(file: string): Promise<Source> {
  // A file that was named outright may be a link: its folder is the one that it really lies in.
  const real = await realpath(file);
  const [folder, name] = [diskFolder(dirname(real)), basename(real)];
  const [scan] = groupScans([name], name);
  if (scan) return { kind: 'scan', file, folder, scan };
  if (SKY.test(file)) return { kind: 'sky', file, folder, name };
  if (isModelPath(file)) return { kind: 'model', file, folder, name };
  const manifest = name === MANIFEST_FILE && (await findManifest(folder));
  if (manifest) return { kind: 'packed', file, folder, manifest };
  throw unsupported('This kind of file', 'It is not a .glb, .gltf, .zip, .hdr, .exr or the folder of a scan.');
}

async function* walkArchive(path: string): AsyncGenerator<Source> {
  const { folder, close } = await openArchive(path);
  try {
    const sources: Source[] = [];
    for await (const source of walkRoot(folder, path)) sources.push(source);
    yield* sources.length === 1 ? [{ ...sources[0], file: path }] : sources;
  } finally {
    close();
  }
}

/** Whether some model, anywhere in what the user gave, refers to a file. */
type IsClaimed = (folder: Folder, name: string) => Promise<boolean>;

function walkRoot(root: Folder, path: string): AsyncGenerator<Source> {
  // It takes a read of every model, so it waits until there is an image to ask about.
  let claims: Promise<Set<string>> | undefined;
  const isClaimed: IsClaimed = async (folder, name) =>
    (await (claims ??= claimsIn(root).then((ways) => new Set(ways.map(folded))))).has(folded(folder.way + name));
  return walk(root, path, isClaimed);
}

async function visibleIn(folder: Folder): ReturnType<Folder['list']> {
  const { files, folders } = await folder.list();
  return { files: files.filter((name) => !isIgnored(name)), folders: folders.filter((name) => !isIgnored(name)) };
}

/** Whatever cannot be read is reported when its own turn comes. */
const listQuietly = (folder: Folder): ReturnType<Folder['list']> =>
  visibleIn(folder).catch(() => ({ files: [], folders: [] }));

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

async function* walk(folder: Folder, path: string, isClaimed: IsClaimed): AsyncGenerator<Source> {
  try {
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

    for (const name of folder.path ? files : []) if (ARCHIVE.test(name)) yield* findSources(join(path, name));
    for (const name of listing.folders) yield* walk(folder.enter(name), join(path, name), isClaimed);
  } catch (error) {
    yield { kind: 'unreadable', file: path, error };
  }
}
