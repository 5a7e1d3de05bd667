// Installs the packed tarball in an empty folder, as a stranger would. It needs the registry, so `npm test` leaves it out.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Document, NodeIO } from '@gltf-transform/core';
import * as esbuild from 'esbuild';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import webpack from 'webpack';
import { launchChromium } from '../../tools/browser/chromium.ts';
import { ROOT } from '../../tools/project.ts';

const folder = mkdtempSync(join(tmpdir(), 'oldgrowth-user-'));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const vite = { root: folder, configFile: false, logLevel: 'error' };
const local = { host: '127.0.0.1', port: 0 };
let browser, files, tarball;

function writePage(name, script, head = '') {
  const body = `<body><script type="module" src="${script}"></script>`;
  writeFileSync(join(folder, `${name}.html`), `<!doctype html><link rel="icon" href="data:,">${head}${body}`);
  return `${name}.html`;
}

async function outcomeOf(server, path) {
  const page = await browser.newPage();
  const crashed = new Promise((resolve) => {
    page.on('pageerror', ({ message }) => resolve(message));
    page.on(
      'console',
      (message) => /shader|compil/i.test(message.text()) && message.type() === 'error' && resolve(message.text()),
    );
  });
  const loaded = async () => {
    await page.goto(server.resolvedUrls.local[0] + path);
    while (!(await page.evaluate(() => 'outcome' in globalThis))) await page.waitForTimeout(50);
    return page.evaluate(() => globalThis.outcome);
  };
  return Promise.race([crashed, loaded()]).finally(() => page.close());
}

const A_QUARTER = expect.closeTo(0.25, 1);

beforeAll(async () => {
  run(ROOT, 'npm', 'pack', '--pack-destination', folder);
  tarball = join(folder, readdirSync(folder)[0]);
  cpSync(join(import.meta.dirname, 'app'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const peers = ['three', '@babylonjs/core', 'react', 'react-dom', '@react-three/fiber'];
  const pinned = peers.map(
    (name) => `${name}@${JSON.parse(readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8')).version}`,
  );
  run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', tarball, ...pinned);
  files = await preview({ ...vite, appType: 'mpa', build: { outDir: folder }, preview: local });
  browser = await launchChromium();
}, 600_000);

afterAll(async () => {
  await Promise.all([browser?.close(), files?.close()]);
  rmSync(folder, { recursive: true, force: true });
});

test('publint and arethetypeswrong pass', () => {
  expect(() => run(ROOT, 'npx', 'publint', 'run', tarball, '--strict')).not.toThrow();
  expect(() =>
    run(ROOT, 'npx', 'attw', tarball, '--profile', 'esm-only', '--exclude-entrypoints', 'worker.js'),
  ).not.toThrow();
});

test('npx oldgrowth audit runs, and every entry can be imported on a server', async () => {
  const document = new Document();
  document.createScene();
  await new NodeIO().write(join(folder, 'empty.glb'), document);
  expect(JSON.parse(run(folder, 'npx', 'oldgrowth', 'audit', 'empty.glb', '--json')).files).toHaveLength(1);
  const entries = ['', '/pbr', '/gltf', '/three', '/three-webgpu', '/react'].map(
    (name) => `await import('oldgrowth${name}');`,
  );
  expect(run(folder, 'node', '--input-type=module', '-e', `${entries.join('')} console.log('ok')`)).toContain('ok');
});

test.each(['three', 'babylon', 'react'])('a Vite build: %s', async (name) => {
  const input = join(folder, writePage(name, `./${name}.js`));
  const { output } = await build({
    ...vite,
    base: './',
    build: { outDir: `vite-${name}`, minify: false, rolldownOptions: { input } },
  });
  expect(await outcomeOf(files, `vite-${name}/${name}.html?everything`)).toEqual(A_QUARTER);
  const bundled = output.flatMap((chunk) => chunk.moduleIds ?? []).join('\n');
  expect(bundled).not.toMatch(name === 'babylon' ? /node_modules\/three\// : /@babylonjs/);
  expect(bundled).not.toMatch(/browser-external|sharp|gltf-transform/);
});

test("Vite's dev server, and React's StrictMode in it", async () => {
  const entries = ['three', 'react'].map((name) => writePage(name, `./${name}.js`));
  const server = await (await createServer({ ...vite, server: local, optimizeDeps: { entries } })).listen();
  try {
    for (const page of entries) expect(await outcomeOf(server, page), page).toEqual(A_QUARTER);
  } finally {
    await server.close();
  }
});

test('webpack', async () => {
  const output = { path: join(folder, 'webpack') };
  const stats = await promisify(webpack)({ context: folder, entry: './three.js', mode: 'none', output });
  expect(stats.compilation.errors).toEqual([]);
  const head = '<script defer src="webpack/main.js"></script>';
  expect(await outcomeOf(files, writePage('webpack', 'data:text/javascript,', head))).toEqual(A_QUARTER);
});

test('esbuild, also under a strict content security policy', async () => {
  await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ['three.js'],
    bundle: true,
    format: 'esm',
    outdir: 'esbuild',
  });
  expect(await outcomeOf(files, writePage('esbuild', 'esbuild/three.js'))).toEqual(A_QUARTER);
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'">`;
  const strict = writePage('strict', 'esbuild/three.js', policy);
  expect(await outcomeOf(files, strict)).toContain('workerUrl');
  expect(await outcomeOf(files, `${strict}?workerUrl=/node_modules/oldgrowth/dist/worker.js`)).toEqual(A_QUARTER);
});

test('installed from a git URL, it runs on the oldest engines', async () => {
  const [origin, user] = ['origin', 'oldest'].map((name) => join(folder, name));
  // A repository of the files as they are now, committed or not.
  for (const file of run(ROOT, 'git', 'ls-files', '-zco', '--exclude-standard').split('\0').filter(Boolean))
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(origin, file));
  const git = (...args) => run(origin, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Test']]) git(...args);
  cpSync(join(import.meta.dirname, 'app'), user, { recursive: true });
  writeFileSync(join(user, 'package.json'), '{ "type": "module" }');
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const oldest = ['three', '@babylonjs/core'].map((name) => `${name}@${peerDependencies[name].replace('>=', '')}`);
  run(user, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `git+${pathToFileURL(origin)}`, ...oldest);
  expect(run(user, 'npx', 'oldgrowth', 'audit', '--help')).toContain('--json');
  for (const name of ['three', 'babylon']) {
    await esbuild.build({
      absWorkingDir: user,
      entryPoints: [`${name}.js`],
      bundle: true,
      format: 'esm',
      outdir: 'out',
    });
    const page = writePage(`oldest-${name}`, `oldest/out/${name}.js`);
    expect(await outcomeOf(files, `${page}?everything`), name).toEqual(A_QUARTER);
  }
});

test('a plain import map', async () => {
  const imports = {
    three: '/node_modules/three/build/three.module.js',
    'oldgrowth/three': '/node_modules/oldgrowth/dist/three.js',
  };
  const head = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  expect(await outcomeOf(files, writePage('import-map', './three.js', head))).toEqual(A_QUARTER);
});
