import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import type { Entry, Options, ZipFile } from 'yauzl';
import type { Folder } from './folder.ts';
import { checkFileSize, formatBytes, InputError, LIMITS, reading, unsupported } from './input.ts';

const UTF8_FLAG = 0x800;
const [STORED, DEFLATED] = [0, 8];

/** Opens a .zip on disk or in memory. Entries are inflated one at a time, in memory, and never past their declared size. */
export async function openArchive(source: string | Uint8Array): Promise<{ folder: Folder; close(): void }> {
  const { default: yauzl } = await import('yauzl');
  await checkSignature(source);
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = await reading('The archive', () =>
    typeof source === 'string'
      ? promisify<string, Options, ZipFile>(yauzl.open)(source, options)
      : promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer)(
          Buffer.from(source.buffer, source.byteOffset, source.length),
          options,
        ),
  );
  const entries = await reading('The archive', () => listEntries(zip)).catch((error) => {
    zip.close();
    throw error;
  });

  const folderAt = (way: string, parent?: Folder): Folder => {
    const folder: Folder = {
      way,
      parent,
      async list() {
        const below = [...entries.keys()].filter((name) => name.startsWith(way)).sort();
        const steps = below.map((name) => name.slice(way.length).split('/'));
        return {
          files: steps.filter((step) => step.length === 1).map(([name]) => name),
          folders: [...new Set(steps.filter((step) => step.length > 1).map(([name]) => name))],
          links: [],
        };
      },
      enter: (name) => folderAt(`${way}${name}/`, folder),
      follow: async (name) => folder.enter(name),
      read: (name) => reading(`"${name}"`, () => inflate(zip, entries.get(way + name)!, name)),
    };
    return folder;
  };
  return { folder: folderAt(''), close: () => zip.close() };
}

/** A failed download is often a web page, and other archives are renamed. Neither is a damaged zip. */
async function checkSignature(source: string | Uint8Array): Promise<void> {
  const start = typeof source === 'string' ? await buffer(createReadStream(source, { end: 1 })) : source.subarray(0, 2);
  if (!'PK'.startsWith(String.fromCharCode(...start)))
    throw unsupported('What this file holds', 'It is not a zip archive, whatever its name says.');
}

async function inflate(zip: ZipFile, entry: Entry, name: string): Promise<Uint8Array> {
  if (entry.isEncrypted()) throw unsupported(`The encryption of "${name}"`, 'Unpack the archive first.');
  if (![STORED, DEFLATED].includes(entry.compressionMethod))
    throw unsupported(`Zip method ${entry.compressionMethod}, which "${name}" uses,`, 'Unpack the archive first.');
  // Filled in place: joining the pieces would hold an 8K map twice.
  const bytes = Buffer.alloc(entry.uncompressedSize);
  let filled = 0;
  const stream = await new Promise<NodeJS.ReadableStream>((resolve, reject) =>
    zip.openReadStream(entry, (error, opened) => (error ? reject(error) : resolve(opened))),
  );
  for await (const piece of stream) filled += (piece as Buffer).copy(bytes, filled);
  if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
  return bytes;
}

async function listEntries(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > LIMITS.archiveEntries)
    throw new InputError(`The archive holds ${zip.entryCount} entries, past the limit of ${LIMITS.archiveEntries}.`);
  const { default: yauzl } = await import('yauzl');
  const found = await new Promise<Entry[]>((resolve, reject) => {
    const list: Entry[] = [];
    zip.on('entry', (entry: Entry) => {
      list.push(entry);
      zip.readEntry();
    });
    zip.on('end', () => resolve(list));
    zip.on('error', reject);
    zip.readEntry();
  });

  const entries = new Map<string, Entry>();
  let total = 0;
  for (const entry of found) {
    // `zip -r` and the Finder write UTF-8 names without the flag that says so.
    const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : entry.generalPurposeBitFlag;
    const name = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
    const fault = yauzl.validateFileName(name);
    if (fault) throw new InputError(`An entry leaves the archive (${fault}).`);
    checkFileSize(name, entry.uncompressedSize);
    total += entry.uncompressedSize;
    if (!name.endsWith('/')) entries.set(posix.normalize(name), entry);
  }
  if (total > LIMITS.archiveBytes)
    throw new InputError(`The archive unpacks to ${formatBytes(total)}, past the limit of 8 GiB.`);
  return entries;
}
