import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { remember } from '../../core/remember.ts';
import { checkFileSize, InputError } from './input.ts';

/** A folder on disk or in an archive. Nothing outside the one that the user gave can be read through it. */
export interface Folder {
  /** Its place on disk, unless it is in an archive. */
  path?: string;
  /** The way to it from the folder that the user gave, with a slash after each step. */
  way: string;
  /** The folder that the user gave has none. */
  parent?: Folder;
  /** `links` lead to folders. */
  list(): Promise<{ files: string[]; folders: string[]; links: string[] }>;
  enter(name: string): Folder;
  /** The folder that a link leads to, under its own way. */
  follow(name: string): Promise<Folder>;
  /** Reads a file that `list` gave. */
  read(name: string): Promise<Uint8Array>;
}

export interface FolderEntry {
  folder: Folder;
  name: string;
}

/** Hidden files, the Finder's litter and installed packages. */
export const isIgnored = (name: string): boolean => /^(\.|__MACOSX$|node_modules$)/.test(name);

/** Nothing, if the folder is in an archive. */
export const pathsOnDisk = ({ path }: Folder, names: readonly string[]): string[] =>
  path ? names.map((name) => join(path, name)) : [];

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

export function diskFolder(root: string): Folder {
  const folderAt = (path: string, way: string, parent?: Folder): Folder => {
    let listing: ReturnType<Folder['list']> | undefined;
    const list = async (): ReturnType<Folder['list']> => {
      const found: Awaited<ReturnType<Folder['list']>> = { files: [], folders: [], links: [] };
      for (const entry of await readdir(path, { withFileTypes: true })) {
        const target = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => undefined) : undefined;
        found[entry.isDirectory() ? 'folders' : target?.isDirectory() ? 'links' : 'files'].push(entry.name);
      }
      for (const names of Object.values(found)) names.sort();
      return found;
    };
    /** From the root, with every link followed. */
    const trueWayTo = async (name: string): Promise<string> => {
      const [from, target] = [await realpath(root), await realpath(join(path, name))];
      if (!isInside(from, target))
        throw new InputError(`"${name}" is a link that leaves its folder. Give a folder that holds both.`);
      return relative(from, target);
    };
    const below = new Map<string, Folder>();
    const folder: Folder = {
      path,
      way,
      parent,
      list: () => (listing ??= list()),
      enter: (name) => remember(below, name, () => folderAt(join(path, name), `${way}${name}/`, folder)),
      follow: async (name) =>
        (await trueWayTo(name))
          .split(sep)
          .filter(Boolean)
          .reduce((above, step) => above.enter(step), top),
      read: async (name) => readWholeFile(join(root, await trueWayTo(name)), name),
    };
    return folder;
  };
  const top = folderAt(root, '');
  return top;
}

/** A name as Windows and macOS compare it. */
export const folded = (name: string): string => name.normalize().toLowerCase();

/** Finds a relative path: an exact name first, then any letter case and Unicode form. */
export async function locate(folder: Folder, path: string): Promise<FolderEntry | undefined> {
  const [step, ...rest] = path.split('/');
  const listing = await folder.list();
  const names = rest.length ? [...listing.folders, ...listing.links] : listing.files;
  const name = names.includes(step) ? step : names.find((other) => folded(other) === folded(step));
  if (name === undefined) return undefined;
  if (!rest.length) return { folder, name };
  return locate(listing.links.includes(name) ? await folder.follow(name) : folder.enter(name), rest.join('/'));
}
