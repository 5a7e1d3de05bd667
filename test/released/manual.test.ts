import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'oldgrowth/pbr';
import { build } from 'vite';
import { expect, test, vi } from 'vitest';
import { ROOT, SOURCE_ALIASES } from '../../tools/project.ts';
import { inPage, onStage } from '../support/index.ts';

const OWN = 'test/released/597252d';
const FOLDER = '.cache/released-manual';
const manual = readFileSync(join(ROOT, OWN, 'manual.md'), 'utf8');

function placeOf(code) {
  const imported = code.match(/ from '[^']+'/g).join();
  return ['react', 'babylon', 'three-webgpu', 'three'].find((name) => imported.includes(name)) ?? 'node';
}
const TARGET_OF = { babylon: 'babylon-webgl2', three: 'three-webgl', 'three-webgpu': 'three-webgpu' };

mkdirSync(join(ROOT, FOLDER), { recursive: true });
// Without the project's promise of no side effects, under which a bundler would drop a whole program.
writeFileSync(join(ROOT, FOLDER, 'package.json'), '{ "type": "module" }');
const programs = [...manual.matchAll(/^## (.+)\n\n```(tsx?)\n([^]*?)^```/gm)].map(([, name, extension, code]) => {
  const file = `${FOLDER}/${name}.${extension}`;
  writeFileSync(join(ROOT, file), `${code}\nexport const ended = true;`);
  return { name, file, place: placeOf(code) };
});
const programsIn = (...places) => programs.filter(({ place }) => places.includes(place));

test('the whole manual is there', () => expect(programs).toHaveLength(19));

// What an example takes for granted is given to it as globals.
test.each(programsIn('node'))('$name runs in Node', async ({ file }) => {
  const up = vec3(0, 1, 0);
  const given = {
    inputPath: join(ROOT, OWN, 'tree.glb'),
    outputPath: join(ROOT, FOLDER, 'out.glb'),
    sky: { width: 16, height: 8, data: new Float32Array(512).fill(1) },
    baseColor: vec3(0.5),
    metalness: 0,
    cosView: 1,
  };
  for (const [name, value] of Object.entries(given)) vi.stubGlobal(name, value);
  for (const name of ['normal', 'view', 'toLight', 'reflected']) vi.stubGlobal(name, up);
  await expect(import(join(ROOT, file)).finally(vi.unstubAllGlobals)).resolves.toMatchObject({ ended: true });
});

test.each(programsIn(...Object.keys(TARGET_OF)))('$name runs and leaves a picture', async ({ file, place }) => {
  const seen = await onStage(
    { target: TARGET_OF[place], width: 8, height: 8 },
    async (stage, { file, modelUrl }) => {
      const mapUrl = await (await load('/test/bark/charts.ts')).imageUrl(() => [0.5, 0.5, 1], 8);
      const material = { colour: [0.2, 0.13, 0.08] };
      const given = { scene: stage.scene, renderer: stage.renderer, modelUrl, walker: { x: 4, z: -11.8 } };
      given.litter = stage.add({ name: 'ground', geometry: { shape: 'ground', size: 30 }, material }).material;
      for (const name of ['colorUrl', 'normalUrl', 'roughnessUrl']) given[name] = mapUrl;
      for (const [x, name] of ['trunk', 'log', 'table', 'shelf', 'fir', 'maple', 'giant', 'fern', 'grass'].entries())
        given[name] = stage.add({
          name,
          geometry: { shape: 'cylinder', radius: 0.3, height: 3 },
          position: [x - 4, 0, 0],
          material,
        });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setSun({ direction: [0, 1, 1], irradiance: 3 });
      stage.setCamera({ eye: [0, 9, 4], target: [0, 0, 0] });
      Object.assign(globalThis, given);
      const { ended } = await load(`/${file}`);
      for (const name in given) delete globalThis[name];
      const [, green, , coverage] = (await stage.read()).mean();
      return { ended, lit: green > 0.01, covered: coverage > 0.9 };
    },
    { file, modelUrl: `/${OWN}/tree.glb` },
  );
  expect(seen).toEqual({ ended: true, lit: true, covered: true });
});

test.each(programsIn('react'))('$name mounts, and its forest is ready', async ({ file }) => {
  // React comes as CommonJS, which a page cannot import as it is.
  const entry = join(ROOT, FOLDER, 'entry.js');
  writeFileSync(
    entry,
    `export { createRoot } from 'react-dom/client'; export const run = () => import('../../${file}');`,
  );
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias: SOURCE_ALIASES },
    define: { 'process.env.NODE_ENV': '"development"' },
    build: {
      outDir: join(ROOT, FOLDER, 'react'),
      lib: { entry, formats: ['es'], fileName: 'entry' },
      rolldownOptions: { external: /^three/ },
    },
  });
  const canvases = await inPage(async (url) => {
    const { createRoot, run } = await load(url);
    const holder = document.body.appendChild(document.createElement('div'));
    holder.style.cssText = 'width: 8px; height: 8px';
    const root = createRoot(holder);
    await new Promise((onReady, reject) => {
      addEventListener('error', ({ error }) => reject(error), { once: true });
      Object.assign(globalThis, { root, Trees: () => null, onReady });
      run().catch(reject);
    });
    const { length } = holder.querySelectorAll('canvas');
    root.unmount();
    holder.remove();
    for (const name of ['root', 'Trees', 'onReady']) delete globalThis[name];
    return length;
  }, `/${FOLDER}/react/entry.js`);
  expect(canvases).toBe(1);
});
