/** The passes of `src/features/sun/programs.ts` as Babylon effects. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { shaderText, type ShaderCode } from '../../patch/code.ts';
import type { BatchKind } from '../../features/sun/batches.ts';
import * as programs from '../../features/sun/programs.ts';

interface Program {
  /** Each with its number of floats. */
  attributes: (readonly [name: string, size: number, ...unknown[]])[];
  position: string;
  card?: string;
  vertexCode: readonly ShaderCode[];
  fragmentCode: readonly ShaderCode[];
  /** How it reads the texture `source`, if it has one. */
  source?: 'loaded' | 'sampled';
  discard?: string;
  color?: string;
}

function sources(wgsl: boolean, program: Program): { vertexSource: string; fragmentSource: string } {
  const { attributes, position, card, source, discard = '', color } = program;
  const language = wgsl ? 'wgsl' : 'glsl';
  const declare = (qualifier: string, name: string, size: number): string =>
    wgsl
      ? `${qualifier} ${name}: ${size > 1 ? `vec${size}f` : 'f32'};`
      : `${qualifier} ${size > 1 ? `vec${size}` : 'float'} ${name};`;
  const varying = card ? declare('varying', 'vCard', 3) : '';
  const sampler = source === 'sampled' ? '\nvar sourceSampler: sampler;' : '';
  const vertex = [
    ...attributes.map(([name, size]) => declare('attribute', name, size)),
    varying,
    shaderText(program.vertexCode, language),
    wgsl ? '@vertex\nfn main(input: VertexInputs)->FragmentInputs{' : 'void main(void){',
    `${wgsl ? 'vertexOutputs.position' : 'gl_Position'}=${position};`,
    card ? `${wgsl ? 'vertexOutputs.' : ''}vCard=${card};` : '',
    '}',
  ];
  const fragment = [
    varying,
    ...(card ? ['channel', 'mask'].map((name) => declare('uniform', name, 4)) : []),
    !source ? '' : wgsl ? `var source: texture_2d<f32>;${sampler}` : 'uniform highp sampler2D source;',
    shaderText(program.fragmentCode, language),
    wgsl ? '@fragment\nfn main(input: FragmentInputs)->FragmentOutputs{' : 'void main(void){',
    discard,
    `${wgsl ? 'fragmentOutputs.color' : 'gl_FragColor'}=${color ?? 'vec4(0.)'};`,
    '}',
  ];
  return { vertexSource: vertex.join('\n'), fragmentSource: fragment.join('\n') };
}

function createEffect(engine: AbstractEngine, program: Program): Effect {
  const options = {
    attributes: program.attributes.map(([name]) => name),
    uniformsNames: ['channel', 'mask'],
    uniformBuffersNames: [],
    samplers: ['source'],
    defines: '',
    fallbacks: null,
    onCompiled: null,
    onError: null,
    shaderLanguage: Number(engine.isWebGPU),
  };
  return engine.createEffect(sources(engine.isWebGPU, program), options, engine);
}

export function casterEffect(engine: AbstractEngine, kind: BatchKind): Effect {
  const [attribute, input, uniform] = ['vertexInputs.', 'fragmentInputs.', 'uniforms.'].map(
    (scope) => (name: string) => (engine.isWebGPU ? scope + name : name),
  );
  const solid = kind === 'solid';
  return createEffect(engine, {
    attributes: [
      ['position', 3],
      ...(solid ? programs.INSTANCE_ATTRIBUTES.slice(0, 3) : [['card', 3] as const, ...programs.INSTANCE_ATTRIBUTES]),
    ],
    position: programs.casterPosition(attribute),
    card: solid ? undefined : programs.casterCard(attribute),
    vertexCode: programs.CASTER_VERTEX_CODE,
    fragmentCode: solid ? [] : programs.CASTER_FRAGMENT_CODE,
    source: kind === 'cutout' ? 'sampled' : undefined,
    discard: programs.casterDiscard(kind, {
      card: input('vCard'),
      texel: engine.isWebGPU ? 'input.position.xy' : 'gl_FragCoord.xy',
      map: engine.isWebGPU ? 'source,sourceSampler' : 'source',
      channel: uniform('channel'),
      mask: uniform('mask'),
    }),
  });
}

export function rangeEffect(engine: AbstractEngine, { uses, readsDepths, call }: programs.RangePass): Effect {
  const wgsl = engine.isWebGPU;
  return createEffect(engine, {
    attributes: [['position', 2]],
    position: `vec4(${wgsl ? 'vertexInputs.' : ''}position,0.,1.)`,
    vertexCode: [],
    fragmentCode: uses,
    source: readsDepths ? 'loaded' : 'sampled',
    color: call(
      wgsl && !readsDepths ? 'source,sourceSampler' : 'source',
      wgsl ? 'input.position.xy' : 'gl_FragCoord.xy',
      wgsl ? 'wgsl' : 'glsl',
    ),
  });
}
