/**
 * Compares a shading function on the CPU with its GLSL and WGSL, knowing nothing of it but its types.
 *
 * A GPU rounds to 32 bits, so the most that it can promise is the exact answer for inputs a little different from
 * those it was given. The CPU therefore runs on each input and on a cloud around it, and the GPU's answer must lie in
 * the span of those results. Beside a discontinuity the span is wide; outside the function's domain the CPU gives NaN,
 * and the input is passed over. So that this cannot excuse everything, enough inputs must have a narrow span.
 */
import { shaderText, typeName } from '../../src/patch/code.ts';
import { hashCell } from '../../src/shading/random.ts';
import { normalize, Vec2, vec3, Vec3, Vec4 } from '../../src/shading/gpu.ts';
import { inPage } from '../support/index.ts';

const INPUTS = 48;
const CLOUD = 8;
/** Relative: what a hundred roundings can add up to. */
const JITTER = 1e-5;
/** WGSL lets a sine be off by 2⁻¹¹. */
const tolerance = (value) => 2e-3 * Math.abs(value) + 2e-4;
const LEAST_SHARP_INPUTS = 6;
/** A cloud of eight can miss a step that lies just beside it. */
const MOST_STRAYS = 1;

const VECTORS = { Vec2, Vec3, Vec4 };
const axesOf = (type) => ['x', 'y', 'z', 'w'].slice(0, Number(type[3]));
const random = (a, b, c) => hashCell(vec3(a, b, c));

/** The path to each number in a value of this type. */
function leaves(type) {
  if (typeof type !== 'string') return type.members.flatMap(([name, of]) => leaves(of).map((path) => [name, ...path]));
  return type in VECTORS ? axesOf(type).map((axis) => [axis]) : [[]];
}

/** Builds a value from the floats that `next` gives: with `make` for the CPU, or as an expression of shader text. */
function assemble(type, next, make) {
  if (typeof type !== 'string')
    return make(
      type,
      type.members.map(([, of]) => assemble(of, next, make)),
    );
  return make(type, Array.from(leaves(type), next));
}

function cpuValue(type, parts) {
  if (typeof type !== 'string') return Object.fromEntries(type.members.map(([name], i) => [name, parts[i]]));
  if (type in VECTORS) return new VECTORS[type](...parts);
  return type === 'boolean' ? parts[0] > 0.5 : parts[0];
}

/** Half the inputs are shares from 0 to 1; then come unit vectors, signed values, and small and large lengths. */
function seededInput(code, index) {
  let drawn = 0;
  const family = index % 8;
  const share = () => 0.02 + 0.96 * random(index, drawn++, 1).x;
  const next = () =>
    family === 5 ? 4 * share() - 2 : family === 6 ? share() / 20 : family === 7 ? 8 * share() : share();
  const flatten = (type, parts) => {
    if (type !== 'Vec3' || (family !== 3 && family !== 4)) return parts.flat();
    const { x, y, z } = normalize(vec3(...parts).sub(family === 4 ? 0.5 : 0));
    return [x, y, z];
  };
  return code.members.flatMap(([, type]) => assemble(type, next, flatten)).map(Math.fround);
}

function onCpu({ code, run }, input) {
  const floats = input.values();
  const result = run(...code.members.map(([, type]) => assemble(type, () => floats.next().value, cpuValue)));
  return leaves(code.returns).map((path) => Number(path.reduce((value, key) => value[key], result)));
}

function callText(code, index, language) {
  let read = 0;
  const make = (type, parts) => (type === 'boolean' ? `${parts[0]} > 0.5` : `${typeName(type, language)}(${parts})`);
  const call = `${code.name}(${code.members.map(([, type]) => assemble(type, () => `arg(${read++})`, make))})`;
  // naga renames some fields, so in GLSL they are found by their place in the declaration.
  const access = (type, [key, ...rest]) => {
    if (!key) return '';
    if (typeof type === 'string') return `.${key}`;
    const place = type.members.findIndex(([name]) => name === key);
    const field = language === 'glsl' ? type.glsl.match(/\w+(?=;)/g)[place] : key;
    return `.${field}${access(type.members[place][1], rest)}`;
  };
  const writes = leaves(code.returns).map(
    (path, i) => `result[${i}] = ${typeName('number', language)}(value${access(code.returns, path)});`,
  );
  return `case ${index}: { ${language === 'glsl' ? typeName(code.returns, language) : 'let'} value = ${call}; ${writes.join('')} break; }`;
}

function judge(subject, inputs, answers) {
  const strays = Object.fromEntries(Object.keys(answers).map((language) => [language, []]));
  let sharpInputs = 0;
  inputs.forEach((input, row) => {
    // Each point of the cloud has its mirror image, so that the span lies on both sides.
    const cloud = Array.from({ length: CLOUD }, (_, k) =>
      input.map((value, i) => value * (1 + JITTER * (k & 1 ? 1 : -1) * (2 * random(row, i, 2 + (k >> 1)).x - 1))),
    );
    const results = [input, ...cloud].map((point) => onCpu(subject, point));
    if (!results.flat().every((value) => Math.abs(value) < 1e30)) return;
    const spans = results[0].map((_, i) =>
      [Math.min, Math.max].map((end) => end(...results.map((result) => result[i]))),
    );
    if (spans.every(([low, high]) => high - low < 25 * tolerance(high))) sharpInputs++;
    for (const [language, answer] of Object.entries(answers)) {
      const wrong = spans.findIndex(
        ([low, high], i) => !(Math.abs(answer(row, i) - (low + high) / 2) <= high - low + tolerance(high)),
      );
      if (wrong < 0) continue;
      const field = leaves(subject.code.returns)[wrong].join('.');
      strays[language].push(
        `${field} is ${answer(row, wrong)}, not ${results[0][wrong]}, for (${input.map((value) => value.toPrecision(3))})`,
      );
    }
  });
  const faults = Object.entries(strays)
    .filter(([, found]) => found.length > MOST_STRAYS)
    .map(([language, found]) => `${language} differs on ${found.length} inputs: ${found[0]}`);
  if (sharpInputs < LEAST_SHARP_INPUTS) faults.push(`only ${sharpInputs} inputs give a finite, steady result`);
  return faults.map((fault) => `${subject.code.name}: ${fault}`);
}

/** `subjects` are `{ code, run }`: the generated text and the CPU function. Returns what is wrong with them. */
export async function disagreements(subjects) {
  const codes = subjects.map(({ code }) => code);
  const inputs = codes.map((code) => Array.from({ length: INPUTS }, (_, i) => seededInput(code, i)));
  const width = Math.max(1, ...inputs.map(([input]) => input.length));
  const resultsPerRow = 4 * Math.ceil(Math.max(...codes.map((code) => leaves(code.returns).length)) / 4);
  const [glsl, wgsl] = ['glsl', 'wgsl'].map((language) => ({
    declarations: shaderText(codes, language),
    cases: codes.map((code, i) => callText(code, i, language)).join('\n'),
  }));
  const rows = inputs.flat();
  const packed = new Float32Array(rows.length * width);
  rows.forEach((input, row) => packed.set(input, row * width));
  const results = await inPage(
    async (batch) => {
      const { runWebGl, runWebGpu } = await load('/test/shading/bare-gpu.ts');
      const pending = runWebGpu(batch);
      return { GLSL: runWebGl(batch), WGSL: await pending };
    },
    { glsl, wgsl, inputs: packed, rows: rows.length, rowsPerCase: INPUTS, resultsPerRow },
  );
  return subjects.flatMap((subject, index) => {
    const answers = Object.entries(results).map(([language, floats]) => [
      language,
      (row, i) => floats[(index * INPUTS + row) * resultsPerRow + i],
    ]);
    return judge(subject, inputs[index], Object.fromEntries(answers));
  });
}
