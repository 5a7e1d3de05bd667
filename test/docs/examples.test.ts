import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { createIO } from '../../src/assets/model/read.ts';
import { vec3 } from '../../src/pbr.ts';
import { ROOT, SOURCE_ALIASES } from '../../tools/project.ts';
import { barkColor, png, soundTree } from '../assets/fixtures.ts';
import { fileUrl, onStage } from '../support/index.ts';
import { NAMES } from './given.ts';

const FOLDER = join(ROOT, '.cache/examples');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function placeOf(code) {
  const imported = [...code.matchAll(/ from '([^']+)'/g)].map(([, name]) => name).join();
  if (/babylon/.test(imported)) return 'babylon-webgl2';
  if (/webgpu/.test(imported)) return 'three-webgpu';
  return /three|react/.test(imported) ? 'three-webgl' : 'node';
}

// The reference holds declarations, which do not run.
const examples = PAGES.filter((page) => page !== 'docs/api.md').flatMap((page) =>
  [...textOf(page).matchAll(/^```(tsx?)\n([^]*?)^```/gm)].map(([, extension, code], i) => ({
    file: `${page.replace(/^docs\/|\.md$/g, '')}-${i + 1}.${extension}`,
    place: placeOf(code),
    code,
  })),
);

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
// Or they would take the project's promise of no side effects, and be bundled to nothing.
writeFileSync(join(FOLDER, 'package.json'), '{ "type": "module" }');
for (const { file, place, code } of examples) {
  const declares = (name) => new RegExp(`const (\\{[^}]*)?\\b${name}\\b`).test(code);
  const names = NAMES.filter(
    (name) => new RegExp(`(?<!\\.)\\b${name}\\b(?!:)`).test(code.replace(/\/\/.*/g, '')) && !declares(name),
  );
  const given = `(globalThis as unknown as { given: import('../../test/docs/given.ts').Given['${place}'] }).given`;
  writeFileSync(join(FOLDER, file), `const { ${names} } = ${given};\n${code}`);
}
const files = { inputPath: join(FOLDER, 'oak.glb'), outputPath: join(FOLDER, 'out.glb'), map: join(FOLDER, 'map.png') };
await createIO().write(files.inputPath, (await soundTree()).document);
writeFileSync(files.map, await png(barkColor));

test('every example in the manual has the right types', () => {
  const compilerOptions = { noUnusedLocals: false, jsx: 'react-jsx' };
  writeFileSync(
    join(FOLDER, 'tsconfig.json'),
    JSON.stringify({ extends: '../../tsconfig.json', compilerOptions, include: ['.', '../../src/**/*.d.ts'] }),
  );
  expect(examples.length).toBeGreaterThan(12);
  try {
    execFileSync('npx', ['tsc', '-p', FOLDER], { cwd: ROOT, encoding: 'utf8' });
  } catch ({ stdout }) {
    expect.fail(stdout);
  }
});

test.each(examples.filter(({ place }) => place === 'node'))('$file runs in Node', async ({ file }) => {
  const up = vec3(0, 1, 0);
  const sky = { width: 16, height: 8, data: new Float32Array(512).fill(1) };
  const directions = { normal: up, view: up, toLight: up, reflected: up };
  globalThis.given = { ...files, ...directions, sky, baseColor: vec3(0.5), metalness: 0, cosView: 1 };
  await expect(import(join(FOLDER, file))).resolves.toBeDefined();
});

test.each(examples.filter(({ place }) => place !== 'node'))('$file runs and draws', async ({ file, place }) => {
  if (file.endsWith('x')) {
    // React comes as CommonJS, which a page cannot import as it is.
    const contents = `import { createRoot } from 'react-dom/client';
      const holder = document.body.appendChild(document.createElement('div'));
      holder.style.cssText = 'width: 16px; height: 16px';
      const root = createRoot(holder);
      export const finished = new Promise((onReady, reject) => {
        addEventListener('error', ({ error }) => reject(error));
        globalThis.given = { root, Trees: () => null, onReady };
        import('./${file}').catch(reject);
      }).then(() => root.unmount());`;
    writeFileSync(join(FOLDER, 'react-entry.js'), contents);
    await build({
      configFile: false,
      logLevel: 'error',
      resolve: { alias: SOURCE_ALIASES },
      define: { 'process.env.NODE_ENV': '"development"' },
      build: {
        outDir: join(FOLDER, 'react'),
        lib: { entry: join(FOLDER, 'react-entry.js'), formats: ['es'], fileName: 'entry' },
        rolldownOptions: { external: /^three/ },
      },
    });
    file = 'react/entry.js';
  }
  const urls = { modelUrl: await fileUrl(files.inputPath), mapUrl: await fileUrl(files.map) };
  const coverage = await onStage(
    { target: place, width: 8, height: 8 },
    async (stage, { file, modelUrl, mapUrl }) => {
      const { scene, renderer } = stage;
      const plain = { colour: [0.2, 0.13, 0.08] };
      const post = (name, x) =>
        stage.add({
          name,
          geometry: { shape: 'cylinder', radius: 0.3, height: 3 },
          position: [x, 0, 0],
          material: plain,
        });
      const meshes = ['trunk', 'log', 'table', 'shelf', 'fir', 'maple', 'giant', 'fern', 'grass'];
      const litter = stage.add({ name: 'ground', geometry: { shape: 'ground', size: 30 }, material: plain }).material;
      const maps = { colorUrl: mapUrl, normalUrl: mapUrl, roughnessUrl: mapUrl };
      const posts = Object.fromEntries(meshes.map((name, i) => [name, post(name, i - 4)]));
      globalThis.given = { scene, renderer, litter, modelUrl, walker: { x: 4, z: -11.8 }, ...maps, ...posts };
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setSun({ direction: [0, 1, 1], irradiance: 3 });
      stage.setCamera({ eye: [0, 9, 4], target: [0, 0, 0] });
      await (
        await load(`/.cache/examples/${file}`)
      ).finished;
      return (await stage.read()).mean()[3];
    },
    { file, ...urls },
  );
  expect(coverage).toBeGreaterThan(0.9);
});

test('every link and picture in the manual leads somewhere', () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\(([\w./-]+\.\w+)?(?:#([\w-]+))?\)/g)].flatMap(([link, path, anchor]) => {
      try {
        const headings = [...textOf(path ? join(page, '..', path) : page).matchAll(/^#+ (.+)/gm)];
        return !anchor || headings.some(([, heading]) => slug(heading) === anchor) ? [] : `${page}: ${link}`;
      } catch {
        return `${page}: ${link}`;
      }
    }),
  );
  expect(broken).toEqual([]);
});

test('the API reference is that of the types', () => {
  expect(execFileSync('npx', ['tsx', 'tools/api.ts'], { cwd: ROOT, encoding: 'utf8' })).toBe(textOf('docs/api.md'));
});
