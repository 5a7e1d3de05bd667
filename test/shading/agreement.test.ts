import { expect, test } from 'vitest';
import { shaderText } from '../../src/patch/code.ts';
import { disagreements } from './agreement.ts';

const sources = import.meta.glob('../../src/shading/**/*.ts');
const generated = import.meta.glob('../../src/generated/**/*.ts');

/** The exported functions of a module that need no texture and no neighbouring pixel. */
async function subjectsOf(name) {
  const source = await sources[`../../src/shading/${name}`]();
  return Object.entries(await generated[`../../src/generated/${name}`]())
    .map(([key, code]) => ({ code, run: source[key] }))
    .filter(
      ({ code, run }) => run && code.returns && !/\b(dpdx|dpdy|fwidth|texture_\w+)\b/.test(shaderText([code], 'wgsl')),
    );
}

const modules = Object.keys(generated)
  .map((path) => path.split('/generated/')[1])
  .filter((name) => `../../src/shading/${name}` in sources);

test.for(modules)('the CPU, GLSL and WGSL agree: %s', async (name, { skip }) => {
  const subjects = await subjectsOf(name);
  if (!subjects.length) skip('It has only structs, and functions of textures or derivatives.');
  expect(await disagreements(subjects)).toEqual([]);
});

test('a slip of 1% in one language, a wrong branch and a result that is never finite are each caught', async () => {
  const { code, run } = (await subjectsOf('brdf/brdf.ts')).find((subject) => subject.code.name === 'og_schlickKDirect');
  const variant = (name, glsl, cpu = run) => ({
    code: { ...code, name, glsl: glsl.replace(code.name, name), wgsl: code.wgsl.replace(code.name, name) },
    run: cpu,
  });
  const faults = await disagreements([
    variant('sound', code.glsl),
    variant('slipped', code.glsl.replace('return', 'return 1.01*')),
    variant('branched', code.glsl, (roughness) => (roughness > 0.8 ? 0 : run(roughness))),
    variant('broken', code.glsl, () => NaN),
  ]);
  expect(faults.map((fault) => fault.match(/^\w+: \w+/)[0])).toEqual([
    'slipped: GLSL',
    'branched: GLSL',
    'branched: WGSL',
    'broken: only',
  ]);
});
