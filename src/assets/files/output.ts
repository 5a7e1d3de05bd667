import { randomUUID } from 'node:crypto';
import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { lstat, mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isInside } from './folder.ts';
import { InputError, systemCause } from './input.ts';
import { hashOf, Ledger, LEDGER_FILE } from './ledger.ts';

/** They get their names in order, so list last the one that refers to the others. */
export type OutputFiles = Map<string, Uint8Array | string>;

/** A file cannot be written, or must not be. The whole command stops. */
export class OutputError extends InputError {}

/** The same for every name of a file, and every link to it. */
const identityOf = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => undefined,
  );

/** Throws if writing any of `outputs` would replace one of `inputs`, a folder or a device. */
export async function checkOutputs(outputs: Iterable<string>, inputs: readonly string[]): Promise<void> {
  const taken = new Set(await Promise.all(inputs.map(identityOf)));
  for (const path of outputs) {
    const identity = await identityOf(path);
    if (!identity) continue;
    if (taken.has(identity)) throw new OutputError(`"${path}" is part of the input. Choose another output.`);
    const stats = await stat(path);
    if (!stats.isFile())
      throw new OutputError(`The output "${path}" is ${stats.isDirectory() ? 'a folder' : 'not an ordinary file'}.`);
  }
}

/** Lines are added to the ledger in place, so a link by its name would lead them into some other file. */
async function checkLedger(folder: string): Promise<void> {
  const path = join(folder, LEDGER_FILE);
  if ((await lstat(path).catch(() => undefined))?.isFile() === false)
    throw new OutputError(`"${path}" is not an ordinary file. Nothing was written: move it, or choose another output.`);
}

const FILE_ENDING = /\.(zip|ktx2?|png|jpe?g|webp|tga|tiff?|hdr|exr|json|html?|txt|obj|fbx|usdz|bin)$/i;

/** Throws if `path`, which the user gave, cannot be a folder or was not meant to be one. `forms` are its other forms. */
export async function checkOutputFolder(path: string, forms: string): Promise<void> {
  const stats = await stat(path).catch(() => undefined);
  if (stats ? !stats.isDirectory() : FILE_ENDING.test(path))
    throw new OutputError(`The output "${path}" is ${stats ? '' : 'named like '}a file. Give a folder, ${forms}.`);
}

/** Blames the file that the user asked for, and not its temporary stand-in. */
function writing(path: string, write: () => Promise<void>): Promise<void> {
  return write().catch((error) => {
    const cause = systemCause(error);
    throw cause ? new OutputError(`Cannot write "${path}": ${cause}.`, { cause: error }) : error;
  });
}

/**
 * All that one command writes. Files wait under temporary names until `commit`, so a refusal or a failure changes
 * nothing. Only the file that the user named, and files that oldgrowth wrote, are ever replaced.
 */
export class Output {
  private readonly named: string;
  private readonly ledger = new Ledger();
  private readonly inputs = new Set<string>();
  private readonly waiting = new Map<string, { temporary: string; hash?: string }>();
  private readonly taken = new Set<string>();
  /** Innermost first. */
  private readonly newFolders: string[] = [];

  /** `named` is the path that the user gave as the output. */
  constructor(named: string) {
    this.named = resolve(named);
  }

  /** `inputs` are the files that these were made from. */
  async add(files: OutputFiles, inputs: readonly string[]): Promise<void> {
    const taken = [...files.keys()].find((path) => this.taken.has(path));
    if (taken) throw new InputError(`Another input is written to "${taken}". Rename one of them.`);
    await checkOutputs(files.keys(), inputs);
    const needed: OutputFiles = new Map();
    for (const [path, content] of files) if (await this.needsWriting(path, content)) needed.set(path, content);

    for (const path of needed.keys()) if (resolve(path) !== this.named) await checkLedger(dirname(path));

    for (const path of inputs) this.inputs.add(path);
    for (const path of files.keys()) this.taken.add(path);
    for (const [path, content] of needed) await writing(path, () => this.stage(path, content));
  }

  /** False if the same content is there already. Throws if something of the user's is. */
  private async needsWriting(path: string, content: Uint8Array | string): Promise<boolean> {
    const stats = await lstat(path).catch(() => undefined);
    if (!stats || resolve(path) === this.named) return true;
    const old = await readFile(path, typeof content === 'string' ? 'utf8' : null).catch(() => undefined);
    if (old !== undefined && hashOf(old) === hashOf(content)) return false;
    const owner = old === undefined || stats.isSymbolicLink() ? 'user' : await this.ledger.ownerOf(path, old);
    if (owner === 'oldgrowth') return true;
    const why =
      owner === 'edited' ? 'has changed since oldgrowth wrote it' : 'exists, and oldgrowth has no record of writing it';
    throw new OutputError(`"${path}" ${why}. Nothing was written: move it, or choose another output.`);
  }

  private async stage(path: string, content: Uint8Array | string): Promise<void> {
    const folder = dirname(resolve(path));
    const outermost = await mkdir(folder, { recursive: true });
    const made: string[] = [];
    for (let at = folder; outermost && isInside(outermost, at); at = dirname(at)) made.push(at);
    this.newFolders.unshift(...made);
    const temporary = join(folder, `.${randomUUID()}.tmp`);
    this.waiting.set(path, { temporary, hash: resolve(path) === this.named ? undefined : hashOf(content) });
    await writeFile(temporary, content);
  }

  async commit(): Promise<void> {
    // In a batch, one item's output may be a later one's input.
    await checkOutputs(this.waiting.keys(), [...this.inputs]);
    for (const [path, { hash }] of this.waiting) if (hash) await writing(path, () => this.ledger.record(path, hash));
    for (const [path, { temporary }] of this.waiting) await writing(path, () => rename(temporary, path));
    this.waiting.clear();
    this.newFolders.length = 0;
  }

  /** Removes what was not committed. It is synchronous, so that it can run as the process ends. */
  discard(): void {
    for (const { temporary } of this.waiting.values()) rmSync(temporary, { force: true });
    // Another process may have written to a folder that this one made.
    for (const folder of this.newFolders) if (!readdirSync(folder).length) rmdirSync(folder);
    this.waiting.clear();
    this.newFolders.length = 0;
  }
}

/** Writes all of `files` or none. `named` is the output that the user gave; by default it is the last file. */
export async function writeWhole(
  files: OutputFiles,
  inputs: readonly string[],
  named = [...files.keys()].at(-1)!,
): Promise<void> {
  const output = new Output(named);
  try {
    await output.add(files, inputs);
    await output.commit();
  } finally {
    output.discard();
  }
}
