import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LEDGER_FILE } from '../../src/assets/files/ledger.ts';
import { Output, writeWhole } from '../../src/assets/files/output.ts';
import { workspace } from './fixtures.ts';

const folderWith = workspace();
const inFolder = (folder, files) =>
  new Map(Object.entries(files).map(([name, content]) => [join(folder, name), content]));
const write = (folder, files, inputs = []) => writeWhole(inFolder(folder, files), inputs, folder);
const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder).flatMap((name) =>
      name === LEDGER_FILE ? [] : [[name, readFileSync(join(folder, name), 'utf8')]],
    ),
  );

test("through any history of runs and edits, the user's text is never replaced, and nothing else is refused", async () => {
  const names = fc.subarray(['a', 'b c', 'кой'], { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(3), names), { maxLength: 8 }), async (steps) => {
      const folder = folderWith();
      for (const [i, [who, own]] of steps.entries()) {
        const before = contentsOf(folder);
        const files = Object.fromEntries(own.map((name) => [name, `${who ? 'ours' : 'user'} ${i}`]));
        const blocked = own.find((name) => before[name]?.startsWith('user'));
        if (!who) for (const [path, text] of inFolder(folder, files)) writeFileSync(path, text);
        else if (blocked) await expect(write(folder, files)).rejects.toThrow(`"${join(folder, blocked)}"`);
        else await write(folder, files);
        expect(contentsOf(folder)).toEqual(who && blocked ? before : { ...before, ...files });
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('the file that the user named is replaced, and needs no ledger', async () => {
  const folder = folderWith({ 'a.light': 'Mine' });
  await writeWhole(inFolder(folder, { 'a.light': 'baked' }), []);
  expect([readdirSync(folder), contentsOf(folder)]).toEqual([['a.light'], { 'a.light': 'baked' }]);
});

test("a file of the user's with the same content is no obstacle, and stays theirs", async () => {
  const folder = folderWith({ 'LICENSE.txt': 'CC0\r\n' });
  await write(folder, { 'LICENSE.txt': 'CC0\n' });
  await expect(write(folder, { 'LICENSE.txt': 'MIT\n' })).rejects.toThrow('no record of writing it');
  expect(contentsOf(folder)).toEqual({ 'LICENSE.txt': 'CC0\r\n' });
});

test('a packed scan is known without its ledger, but not the files beside it', async () => {
  const tiers = [{ name: '1k', width: 4, height: 4, color: 'c.ktx2', surface: 's.ktx2' }];
  const manifest = {
    format: 'oldgrowth-scan',
    version: 1,
    name: 'a',
    tiers,
    meanColor: [0, 0, 0],
    meanRoughness: 1,
    hasHeight: false,
  };
  const folder = folderWith({ 'manifest.json': JSON.stringify(manifest), 'c.ktx2': 'old', 'other.ktx2': 'Mine' });
  await expect(write(folder, { 'other.ktx2': 'new' })).rejects.toThrow('other.ktx2');
  await write(folder, { 'c.ktx2': 'new', 'manifest.json': '{}' });
  expect(contentsOf(folder)).toEqual({ 'c.ktx2': 'new', 'manifest.json': '{}', 'other.ktx2': 'Mine' });
});

test('output appears whole or not at all, and never replaces an input or a link', async () => {
  const folder = folderWith({ 'in.bin': 'input', file: '' });
  const at = (name) => join(folder, name);
  await expect(write(folder, { 'new/deep/a': 'a', 'file/b': 'b' })).rejects.toThrow(`Cannot write "${at('file/b')}"`);
  mkdirSync(at('links'));
  symlinkSync('../in.bin', at('links/out.bin'));
  symlinkSync('../gone', at('links/loose'));
  await expect(writeWhole(new Map([[at('links/out.bin'), 'x']]), [at('in.bin')])).rejects.toThrow('part of the input');
  await expect(write(folder, { 'links/loose': 'x' })).rejects.toThrow('no record');
  expect([readdirSync(folder), readFileSync(at('in.bin'), 'utf8')]).toEqual([['file', 'in.bin', 'links'], 'input']);
});

test("a link in the ledger's place does not lead its lines into another file", async () => {
  const folder = folderWith({ notes: 'Mine' });
  symlinkSync('notes', join(folder, LEDGER_FILE));
  await expect(write(folder, { a: 'a' })).rejects.toThrow(`${LEDGER_FILE}" is not an ordinary file`);
  expect(contentsOf(folder)).toEqual({ notes: 'Mine' });
});

test('a failed run leaves what another has written in the folder that it made', async () => {
  const folder = join(folderWith(), 'new');
  const output = new Output(folder);
  await output.add(inFolder(folder, { 'a/one': '1' }), []);
  await write(folder, { 'b/two': '2' });
  output.discard();
  expect([existsSync(join(folder, 'a')), contentsOf(join(folder, 'b'))]).toEqual([false, { two: '2' }]);
});

test.skipIf(!process.geteuid)('a read-only folder is reported by the name of the file that was asked for', async () => {
  const folder = folderWith();
  chmodSync(dirname(folder), 0o755);
  chmodSync(folder, 0o555);
  // Permissions do not bind root.
  const [user, nobody] = [process.geteuid(), 65_534];
  process.seteuid(user || nobody);
  const error = await write(folder, { 'oak.glb': 'x' }).catch(({ message }) => message);
  process.seteuid(user);
  rmSync(folder, { recursive: true });
  expect(error).toBe(`Cannot write "${join(folder, 'oak.glb')}": permission denied.`);
});
