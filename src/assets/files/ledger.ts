/** Which files in a folder oldgrowth wrote, and so may replace. */
import { createHash } from 'node:crypto';
import { appendFile, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { remember } from '../../core/remember.ts';
import { filesOf, MANIFEST_FILE, parseManifest } from '../../textures/manifest.ts';

/** A line for each version of each file: its SHA-256, two spaces and its name. Lines are only ever added. */
export const LEDGER_FILE = '.oldgrowth-written';

const HASH_LENGTH = 64;

/** Git may change a text file's line ends, which is no edit of the user's. */
export const hashOf = (content: Uint8Array | string): string =>
  createHash('sha256')
    .update(typeof content === 'string' ? content.replaceAll('\r\n', '\n') : content)
    .digest('hex');

export class Ledger {
  private readonly folders = new Map<string, Promise<Map<string, string[]>>>();

  private async hashesOf(path: string): Promise<string[] | undefined> {
    const read = async (): Promise<Map<string, string[]>> => {
      const text = await readFile(join(dirname(path), LEDGER_FILE), 'utf8').catch(() => '');
      const hashes = new Map<string, string[]>();
      for (const line of text.split(/\r?\n/))
        remember(hashes, line.slice(HASH_LENGTH + 2), () => []).push(line.slice(0, HASH_LENGTH));
      return hashes;
    };
    return (await remember(this.folders, dirname(path), read)).get(basename(path).normalize());
  }

  /** Whose the file at `path` is. One that oldgrowth wrote becomes the user's when they edit it. */
  async ownerOf(path: string, content: Uint8Array | string): Promise<'oldgrowth' | 'edited' | 'user'> {
    const hashes = await this.hashesOf(path);
    if (hashes) return hashes.includes(hashOf(content)) ? 'oldgrowth' : 'edited';
    return (await isOwnFormat(path, content)) ? 'oldgrowth' : 'user';
  }

  async record(path: string, hash: string): Promise<void> {
    if ((await this.hashesOf(path))?.includes(hash)) return;
    await appendFile(join(dirname(path), LEDGER_FILE), `${hash}  ${basename(path).normalize()}\n`);
  }
}

/** A copy of a folder often lacks its hidden files. The formats that only oldgrowth writes are known without them. */
async function isOwnFormat(path: string, content: Uint8Array | string): Promise<boolean> {
  try {
    if (path.endsWith('.levels')) return gunzipSync(content).subarray(0, 64).includes('"oldgrowth levels');
    const keys = path.endsWith('.json') ? Object.keys(JSON.parse(content as string)) : [];
    if (keys.join() === 'sun,brightest,meanLuminance') return true;
    const manifest = parseManifest(JSON.parse(await readFile(join(dirname(path), MANIFEST_FILE), 'utf8')));
    return [MANIFEST_FILE, ...filesOf(manifest)].includes(basename(path));
  } catch {
    return false;
  }
}
