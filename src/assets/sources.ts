import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { diskFolder, type Folder, openArchive } from './files/folder.ts';
import { InputError } from './files/input.ts';
import { groupScans, type ScanFiles } from './scan/scan.ts';

/** Something to audit, fix or pack. `file` is its path as a person would write it. */
export type Source = { file: string } & (
  | { kind: 'model' | 'sky'; folder: Folder; name: string }
  | { kind: 'scan'; folder: Folder; scan: ScanFiles; /** The folder above, where a licence may lie. */ parent?: Folder }
  | { kind: 'unreadable'; error: unknown }
);

const MODEL = /\.(glb|gltf)$/i;
const SKY = /\.(hdr|exr)$/i;
const ARCHIVE = /\.zip$/i;
const IGNORED = /^(\.|__MACOSX$|node_modules$)/;

/** Finds the models, scans and skies at a path. Use each before asking for the next: archives close as it goes. */
export async function* findSources(path: string): AsyncGenerator<Source> {
  try {
    const isFolder = (await stat(path)).isDirectory();
    // A file that was named outright may be a link: its folder is the one that it really lies in.
    const real = await realpath(path);
    const [folder, name] = [diskFolder(dirname(real)), basename(real)];
    let found = false;
    if (isFolder || ARCHIVE.test(path)) {
      for await (const source of isFolder ? walk(diskFolder(path), path) : walkArchive(path)) {
        found = true;
        yield source;
      }
      if (!found) throw new InputError('It holds no .glb, .gltf, sky or scan (images named like "Bark_Color.jpg").');
      return;
    }
    const [scan] = groupScans([name], name);
    if (scan) yield { kind: 'scan', file: path, folder, scan };
    else if (SKY.test(path)) yield { kind: 'sky', file: path, folder, name };
    else if (MODEL.test(path)) yield { kind: 'model', file: path, folder, name };
    else throw new InputError('It is not a .glb, .gltf, .zip, .hdr, .exr or the folder of a scan.');
  } catch (error) {
    yield { kind: 'unreadable', file: path, error };
  }
}

async function* walkArchive(path: string): AsyncGenerator<Source> {
  const { folder, close } = await openArchive(path);
  try {
    const sources: Source[] = [];
    for await (const source of walk(folder, path)) sources.push(source);
    yield* sources.length === 1 ? [{ ...sources[0], file: path }] : sources;
  } finally {
    close();
  }
}

async function* walk(folder: Folder, path: string, claimed: string[] = [], parent?: Folder): AsyncGenerator<Source> {
  try {
    const listing = await folder.list();
    const files = listing.files.filter((name) => !IGNORED.test(name));
    const models = files.filter((name) => MODEL.test(name));
    for (const name of models) yield { kind: 'model', file: join(path, name), folder, name };

    // A model's own textures are often named like a scan's, and are audited with the model.
    claimed = claimed.concat(...(await Promise.all(models.map((name) => namedImages(folder, name)))));
    const sets = groupScans(files, basename(resolve(path)));
    const scans = sets.filter((set) => {
      const own = Object.values(set.files).map((name) => claimed.includes(name.normalize().toLowerCase()));
      // Poly Haven's scans come with a sample model that uses all but their height.
      return !own.includes(true) || (own.includes(false) && set.files.height);
    });
    for (const scan of scans)
      yield {
        kind: 'scan',
        file: scans.length > 1 || models.length ? join(path, scan.name) : path,
        folder,
        scan,
        parent,
      };

    for (const name of files) {
      const file = join(path, name);
      if (SKY.test(name) && !(sets.length && /exr$/i.test(name))) yield { kind: 'sky', file, folder, name };
      if (ARCHIVE.test(name) && folder.path) yield* findSources(file);
    }
    for (const name of listing.folders)
      if (!IGNORED.test(name)) yield* walk(folder.enter(name), join(path, name), claimed, folder);
  } catch (error) {
    yield { kind: 'unreadable', file: path, error };
  }
}

/** The file names in a .gltf's URIs, in lower case. A file that cannot be read is reported when its turn comes. */
async function namedImages(folder: Folder, name: string): Promise<string[]> {
  if (!/gltf$/i.test(name)) return [];
  const text = new TextDecoder().decode(await folder.read(name).catch(() => undefined));
  return [...text.matchAll(/"uri"\s*:\s*"([^"]{1,1000})"/g)].map(([, uri]) =>
    unescape(uri).split(/[/\\]/).pop()!.normalize().toLowerCase(),
  );
}
