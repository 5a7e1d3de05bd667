import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type Folder, pathsOnDisk } from './folder.ts';

export interface Credits {
  text?: string;
  /** The files on disk that it came from. */
  paths: string[];
}

/** The licence and credit files in a folder, or else in the one above it. */
export async function readCredits(folder: Folder, above = folder.parent ?? null): Promise<Credits> {
  const names = (await folder.list()).files.filter((name) =>
    /^(licen[cs]e|copying|credits?|source|attribution)(\.(txt|md))?$/i.test(name),
  );
  if (!names.length && above) return readCredits(above, null);
  const files = await Promise.all(names.map((name) => folder.read(name)));
  const texts = files.map((bytes) => legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252'));
  return {
    text:
      texts
        .join('\n')
        .replace(/[ \t]*(\r\n?|\n)/g, '\n')
        .trim() || undefined,
    paths: pathsOnDisk(folder, names),
  };
}
