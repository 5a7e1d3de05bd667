import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { Entry, Options, ZipFile } from 'yauzl';
import { checkFileSize, formatBytes, InputError, LIMITS, reading } from './input.ts';

/** A folder on disk or in an archive. Nothing outside it can be read through it. */
export interface Folder {
  /** Its place on disk, unless it is in an archive. */
  path?: string;
  list(): Promise<{ files: string[]; folders: string[] }>;
  enter(name: string): Folder;
  /** Reads a file that `list` gave. */
  read(name: string): Promise<Uint8Array>;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export async function readWholeFile(path: string, name = path): Promise<Uint8Array> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new InputError(`"${name}" is not a file.`);
  checkFileSize(name, stats.size);
  return readFile(path);
}

export function diskFolder(path: string, root = path): Folder {
  let listing: ReturnType<Folder['list']> | undefined;
  const list = async (): ReturnType<Folder['list']> => {
    const entries = await readdir(path, { withFileTypes: true });
    const names = (folders: boolean): string[] =>
      entries.flatMap((entry) => (entry.isDirectory() === folders ? [entry.name] : [])).sort();
    return { files: names(false), folders: names(true) };
  };
  return {
    path,
    list: () => (listing ??= list()),
    enter: (name) => diskFolder(join(path, name), root),
    async read(name) {
      const target = await realpath(join(path, name));
      if (!isInside(await realpath(root), target)) throw new InputError(`"${name}" is a link that leaves its folder.`);
      return readWholeFile(target, name);
    },
  };
}

/** Opens a .zip. Entries are inflated one at a time, in memory, and never past their declared size. */
export async function openArchive(path: string): Promise<{ folder: Folder; close(): void }> {
  const { default: yauzl } = await import('yauzl');
  const open = promisify<string, Options, ZipFile>(yauzl.open);
  const zip = await reading('The archive', () => open(path, { lazyEntries: true, autoClose: false }));
  const entries = await reading('The archive', () => listEntries(zip)).catch((error) => {
    zip.close();
    throw error;
  });

  const folderAt = (prefix: string): Folder => ({
    async list() {
      const below = [...entries.keys()].filter((name) => name.startsWith(prefix)).sort();
      const steps = below.map((name) => name.slice(prefix.length).split('/'));
      return {
        files: steps.filter((step) => step.length === 1).map(([name]) => name),
        folders: [...new Set(steps.filter((step) => step.length > 1).map(([name]) => name))],
      };
    },
    enter: (name) => folderAt(`${prefix}${name}/`),
    read: (name) =>
      reading(`"${name}"`, async () => {
        const entry = entries.get(prefix + name)!;
        if (entry.isEncrypted()) throw new InputError(`"${name}" is encrypted. Unpack the archive first.`);
        const stream = await new Promise<NodeJS.ReadableStream>((resolve, reject) =>
          zip.openReadStream(entry, (error, opened) => (error ? reject(error) : resolve(opened))),
        );
        return buffer(stream);
      }),
  });
  return { folder: folderAt(''), close: () => zip.close() };
}

function listEntries(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > LIMITS.archiveEntries)
    throw new InputError(`The archive holds ${zip.entryCount} entries, past the limit of ${LIMITS.archiveEntries}.`);
  return new Promise<Map<string, Entry>>((resolve, reject) => {
    const entries = new Map<string, Entry>();
    zip.on('entry', (entry: Entry) => {
      if (!entry.fileName.endsWith('/')) entries.set(posix.normalize(entry.fileName), entry);
      zip.readEntry();
    });
    zip.on('end', () => resolve(entries));
    zip.on('error', (error: Error) => {
      const escapes = /^(invalid relative|absolute) path/.test(error.message);
      reject(escapes ? new InputError(`An entry leaves the archive (${error.message}).`) : error);
    });
    zip.readEntry();
  }).then((entries) => {
    let total = 0;
    for (const [name, { uncompressedSize }] of entries) {
      checkFileSize(name, uncompressedSize);
      total += uncompressedSize;
    }
    if (total > LIMITS.archiveBytes)
      throw new InputError(`The archive unpacks to ${formatBytes(total)}, past the limit of 8 GiB.`);
    return entries;
  });
}

/** Finds a relative path as Windows and macOS would: an exact name first, then any letter case and Unicode form. */
export async function locate(folder: Folder, path: string): Promise<{ folder: Folder; name: string } | undefined> {
  const fold = (name: string): string => name.normalize().toLowerCase();
  const [step, ...rest] = path.split('/');
  const listing = await folder.list();
  const names = rest.length ? listing.folders : listing.files;
  const name = names.includes(step) ? step : names.find((other) => fold(other) === fold(step));
  if (name === undefined) return undefined;
  return rest.length ? locate(folder.enter(name), rest.join('/')) : { folder, name };
}

/** The text of the licence and credit files that lie in a folder. */
export async function readCredits(folder: Folder): Promise<string | undefined> {
  const names = (await folder.list()).files.filter((name) =>
    /^(licen[cs]e|copying|credits?|source|attribution)(\.(txt|md))?$/i.test(name),
  );
  const texts = await Promise.all(names.map(async (name) => new TextDecoder().decode(await folder.read(name))));
  return texts.join('\n').replaceAll('\r\n', '\n').trim() || undefined;
}
