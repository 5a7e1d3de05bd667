import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SUN_TIERS } from '../../src/features/sun/options.ts';
import { MOST_RINGS } from '../../src/shading/sun/shadow.ts';
import { allShaderCode, divergentText, takesGradient, unboundedLoops } from './shader-text.ts';

const ALL = allShaderCode();
const namesOf = (isFaulty) => ALL.filter(isFaulty).map(({ name }) => name);

test('every loop has a constant bound', () => {
  expect(namesOf(({ wgsl }) => wgsl.includes('for(')).length).toBeGreaterThan(10);
  expect(ALL.flatMap(({ wgsl }) => unboundedLoops(wgsl))).toEqual([]);
  expect(unboundedLoops('for(var a=0.;(a<b);a+=1.){}while(a){}')).toHaveLength(2);
  for (const { mostTaps } of Object.values(SUN_TIERS)) expect(mostTaps).toBeLessThanOrEqual(4 * MOST_RINGS);
});

test.each(['wgsl', 'glsl'])('no loop or branch takes a derivative or an implicit mip level: %s', (language) => {
  const isFaulty = (code) => takesGradient(code, language, divergentText(code[language]));
  expect(namesOf(isFaulty)).toEqual([]);
  const reader = ALL.find((code) => takesGradient(code, language));
  const caller = (body) => ({ uses: [reader], [language]: `f(){${body.replace('READ', `${reader.name}()`)}}` });
  const bodies = ['READ;if(a){return b;}', 'if(a){READ;}', 'if(a){return b;}READ;', 'b=a?READ:c;'];
  expect(bodies.map((body) => isFaulty(caller(body)))).toEqual([false, true, true, true]);
});

test("nothing uses what WebGPU's compatibility mode forbids", () => {
  expect(namesOf(({ wgsl }) => /\b(textureLoad|\w+Fine)\(/.test(wgsl))).toEqual([]);
});

test('time is read only by angleAt, which is seamless where the clock starts again', () => {
  const sources = Object.keys(import.meta.glob('../../src/shading/**/*.ts')).filter(
    (path) => !path.endsWith('/clock.ts'),
  );
  const arithmetic = /[-+*/] (\w+\.)?seconds\b|\bseconds [-+*/]|\.(add|sub|mul|div)\((\w+\.)?seconds\b/;
  const codeOf = (path) => readFileSync(new URL(path, import.meta.url), 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*/g, '');
  expect(sources.filter((path) => codeOf(path).includes('seconds')).length).toBeGreaterThan(3);
  expect(sources.filter((path) => arithmetic.test(codeOf(path)))).toEqual([]);
});
