import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { writeHdr } from 'hdrify';
import { expect, test } from 'vitest';
import { buildCommandLine } from '../../bench/command-line.ts';
import { readFloatImage } from '../../src/assets/image/float.ts';
import { createIO } from '../../src/assets/model/read.ts';
import { barkColor, png, rulesOf, scanFiles, soundTree, workspace } from '../assets/fixtures.ts';

// As it is shipped, which also starts several times sooner than the source.
const MAIN = buildCommandLine('test-cli');
const NAME = '<img src=x onerror=alert(1)>\x1b[2J';

const { document, leaf } = await soundTree();
const sound = await createIO().writeBinary(document);
leaf.setName(NAME).setMetallicFactor(1);
const metallic = await createIO().writeBinary(document);
const sky = new Float32Array(64 * 32 * 4).fill(0.5).fill(2000, 4 * (8 * 64 + 48), 4 * (8 * 64 + 49));

const folder = workspace()({
  'sound.glb': sound,
  'trees/A broken.glb': metallic.subarray(0, 200),
  'trees/Бреза & Co.glb': metallic,
  'Bark.zip': zipSync(await scanFiles('Bark', 16)),
  'app/manifest.json': '{ "name": "My game" }',
  'app/LICENSE.txt': 'Mine',
  'app/level.json': '{ "enemies": 3 }',
  'app/oak.bin': 'Mine',
  'app/z.glb': 'Mine',
  'pair/a.glb': metallic,
  'pair/z.glb': metallic,
  'scan/license.txt': 'CC0',
  'scan/Bark_Cavity.png': await png(barkColor, 4),
  'scan/Bark_Wetness.png': await png(barkColor, 4),
  ...(await scanFiles('scan/Bark', 16)),
  'sky.hdr': writeHdr({ width: 64, height: 32, data: sky, linearColorSpace: 'linear-rec709' }),
});
const read = (path) => readFileSync(join(folder, path));

const oldgrowth = (...args) =>
  new Promise((resolve) => {
    const options = { cwd: folder, env: { ...process.env, XDG_CACHE_HOME: join(folder, 'cache') } };
    execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

test('audit exits 0 when clean or switched off, and 1 on findings', async () => {
  const [clean, found] = await Promise.all([
    oldgrowth('audit', 'sound.glb', 'Bark.zip', 'trees/Бреза & Co.glb', '--off', 'metallic-dielectric'),
    oldgrowth('audit', 'trees/Бреза & Co.glb', '--max-triangles', '10'),
  ]);
  expect([clean.code, found.code]).toEqual([0, 1]);
  expect(clean.stdout).toContain('sound.glb: clean');
  expect(found.stdout).toMatch(/metallic-dielectric[^]*Metallic is 1 on leaf[^]*triangle-count/);
  expect(found.stdout).not.toContain('\x1b');
});

test('a bad file exits 2 with one line, the rest is reported, and names in the page stay text', async () => {
  const { code, stdout, stderr } = await oldgrowth('audit', 'trees', '--json', '--html', 'report.html');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^trees.A broken.glb: The file is truncated[^\n]*\n$/)]);
  expect(JSON.parse(stdout).files).toMatchObject([
    { findings: [], error: expect.stringContaining('truncated') },
    {
      file: join('trees', 'Бреза & Co.glb'),
      findings: [{ rule: 'metallic-dielectric', severity: 'error', material: NAME }],
    },
  ]);
  const page = read('report.html').toString();
  expect(page.match(/<img [^>]{0,33}/g)).toEqual(['<img alt="" src="data:image/webp;base6']);
  expect(page).toContain('Бреза &amp; Co.glb');
});

test('fix does the rest of a batch, and never writes over its input', async () => {
  const [batch, over] = await Promise.all([
    oldgrowth('fix', 'trees', '-o', 'fixed', '--json'),
    oldgrowth('fix', 'sound.glb', '-o', './sound.glb'),
  ]);
  expect([batch.code, readdirSync(join(folder, 'fixed'))]).toEqual([2, ['.oldgrowth-written', 'Бреза & Co.glb']]);
  expect(rulesOf(JSON.parse(batch.stdout).files[1].changes)).toEqual(['metallic-dielectric']);
  expect([over.code, over.stderr, read('sound.glb').equals(sound)]).toEqual([
    2,
    expect.stringContaining('part of the input'),
    true,
  ]);
});

test('pack shows progress and costs, and skips unchanged work', async () => {
  const first = await oldgrowth('pack', 'Bark.zip', '-o', 'bark', '--size', '1x2');
  expect([first.code, first.stderr]).toEqual([0, expect.stringContaining('100%')]);
  expect(first.stdout).toMatch(/download +GPU memory\n +source .*\n +1k [^]*Encoded 3 maps/);
  expect(JSON.parse(read('bark/manifest.json')).sizeMetres).toEqual([1, 2]);
  expect(JSON.parse((await oldgrowth('pack', 'Bark.zip', '-o', 'bark', '--json')).stdout)).toMatchObject({
    encoded: 0,
    unchanged: 3,
  });
});

test('sky writes the sun, and the sky without it', async () => {
  const { code, stdout } = await oldgrowth('sky', 'sky.hdr', '-o', 'split.exr');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/three.js\nconst sun = [^]*Babylon.js\n[^]*const sun = /)]);
  expect(JSON.parse(read('split.json')).sun.direction).toEqual(
    [0, 0.67, 0.74].map((value) => expect.closeTo(value, 1)),
  );
  expect(Math.max(...(await readFloatImage({ name: '', bytes: read('split.exr') })).data)).toBeLessThan(1.1);
});

test('a wrong argument exits 2 and writes nothing', async () => {
  const results = await Promise.all([
    oldgrowth('pack', 'Bark.zip', '-o', 'none', '--tiers', '3k'),
    oldgrowth('sky', 'sound.glb', '-o', 'none'),
  ]);
  expect(results.map(({ code, stderr }) => [code, /\n +at /.test(stderr)])).toEqual([
    [2, false],
    [2, false],
  ]);
  expect(existsSync(join(folder, 'none'))).toBe(false);
});

test.each([
  ['pack scan -o packed.zip', 'is named like a file'],
  ['sky sky.hdr -o sky.png', 'is named like a file'],
  ['fix scan -o app/LICENSE.txt', 'is a file'],
])('"%s" makes no folder of that name', async (command, cause) => {
  const { code, stderr } = await oldgrowth(...command.split(' '));
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test.each([
  ['manifest.json', 'pack scan -o app'],
  ['LICENSE.txt', 'fix scan -o app'],
  ['level.json', 'sky sky.hdr -o app/level.hdr'],
  ['oak.bin', 'fix sound.glb -o app/oak.gltf'],
  ['oak.bin', 'wood sound.glb -o app/oak.gltf --size 64'],
  ['z.glb', 'fix pair -o app'],
])('the user\'s %s stops "%s" before it writes anything', async (name, command) => {
  const contents = () => readdirSync(join(folder, 'app')).map((file) => [file, read(`app/${file}`).toString()]);
  const before = contents();
  const { code, stdout, stderr } = await oldgrowth(...command.split(' '));
  expect([code, contents()]).toEqual([2, before]);
  expect([stderr.includes(`"${join('app', name)}" exists`), stdout.includes('Wrote')]).toEqual([true, false]);
});

test('an image that is not used is listed with its reason, and an unknown one is never clean', async () => {
  const results = await Promise.all(
    ['audit scan', 'fix scan -o listed/a', 'pack scan -o listed/b'].map((command) => oldgrowth(...command.split(' '))),
  );
  expect(results.map(({ code }) => code)).toEqual([1, 0, 0]);
  for (const { stdout } of results)
    expect(stdout).toMatch(/map-unknown[^]*Bark_Wetness.png[^]*unused +Bark_Cavity.png: It is made/);
});

test('pack names every file that it wrote, and replaces its own on a second run', async () => {
  for (const input of ['sound.glb', 'pair/a.glb']) {
    const { code, stdout } = await oldgrowth('pack', input, '-o', 'own/oak.glb', '--levels', '--tiers', '8,4');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Wrote own.oak.levels, own.oak-4.glb, own.oak.glb\n/)]);
  }
});
