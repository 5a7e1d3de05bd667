/** Counts what a program's text takes of a device, and so what it leaves for a patch. */
import type { Language } from '../patch/code.ts';
import { remember } from '../core/remember.ts';
import type { Room } from '../patch/room.ts';
import type { Gpu } from './device.ts';

/** What one program takes, or what a device allows one. */
export interface Usage {
  /** In vectors of four. */
  varyings: number;
  attributes: number;
  vertexBuffers: number;
  textures: number;
  samplers: number;
  vertexTextures: number;
  vertexSamplers: number;
}

function readLimits(gpu: Gpu): Usage {
  if ('limits' in gpu) {
    const { maxSampledTexturesPerShaderStage: textures, maxSamplersPerShaderStage: samplers } = gpu.limits;
    return {
      varyings: gpu.limits.maxInterStageShaderVariables,
      // Compatibility mode counts the vertex's and the instance's index as attributes.
      attributes: gpu.limits.maxVertexAttributes - (gpu.features.has('core-features-and-limits') ? 0 : 2),
      vertexBuffers: gpu.limits.maxVertexBuffers,
      textures,
      samplers,
      vertexTextures: textures,
      vertexSamplers: samplers,
    };
  }
  return {
    varyings: gpu.getParameter(gpu.MAX_VARYING_VECTORS),
    attributes: gpu.getParameter(gpu.MAX_VERTEX_ATTRIBS),
    vertexBuffers: Infinity,
    textures: gpu.getParameter(gpu.MAX_TEXTURE_IMAGE_UNITS),
    samplers: Infinity,
    vertexTextures: gpu.getParameter(gpu.MAX_VERTEX_TEXTURE_IMAGE_UNITS),
    vertexSamplers: Infinity,
  };
}

const limits = new WeakMap<Gpu, Usage>();

/** What is left, which is negative where the program itself takes too much. */
export function leftBy(used: Usage, gpu: Gpu): Omit<Room, 'shaders'> {
  const most = remember(limits, gpu, readLimits);
  const left = (name: keyof Usage): number => most[name] - used[name];
  return {
    varyings: left('varyings'),
    // One of our buffers holds up to two attributes.
    attributes: Math.min(left('attributes'), 2 * left('vertexBuffers')),
    textures: Math.min(left('textures'), left('samplers')),
    vertexTextures: Math.min(left('vertexTextures'), left('vertexSamplers')),
  };
}

/** The rows that WebGL packs varyings into, from how many there are of one, two, three and four floats. */
export function packedRows([ones, twos, threes, fours]: readonly number[]): number {
  const spareFloats = threes + 2 * (twos % 2);
  return fours + threes + Math.ceil(twos / 2) + Math.ceil(Math.max(0, ones - spareFloats) / 4);
}

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Babylon.js passes an instance's matrix as four attributes in one buffer. */
const buffersFor = (attributes: number, matrices: number): number => attributes - 3 * matrices;

function glslUsage(vertex: string, fragment: string, defines: string): Usage {
  const lengthOf = (length = '1'): number =>
    Number(length) || Number(new RegExp(`#define ${length.trim()} (\\d+)`).exec(defines)?.[1] ?? 1);
  const declared = (text: string, qualifier: string): { type: string; name: string; length: number }[] =>
    [
      ...text.matchAll(
        new RegExp(`\\b(?:${qualifier})\\s+(?:(?:high|medium|low)p\\s+)?(\\w+)\\s+([\\w\\s,[\\]]+);`, 'g'),
      ),
    ].flatMap(([, type, list]) =>
      [...list.matchAll(/(\w+)\s*(?:\[([^\]]*)])?/g)].map(([, name, length]) => ({
        type,
        name,
        length: lengthOf(length),
      })),
    );
  // The linker gives no unit to a texture that is only declared.
  const texturesIn = (text: string): number =>
    declared(text, 'uniform')
      .filter(({ type, name }) => type.includes('sampler') && count(text, new RegExp(`\\b${name}\\b`, 'g')) > 1)
      .reduce((sum, { length }) => sum + length, 0);
  const byWidth = (qualifier: string): number[] => {
    const counts = [0, 0, 0, 0];
    for (const { type, length } of declared(vertex, qualifier)) {
      const width = Number(type.at(-1)) || 1;
      counts[width - 1] += length * (type.startsWith('mat') ? width : 1);
    }
    return counts;
  };
  return {
    varyings: packedRows(byWidth('varying|out')),
    attributes: byWidth('attribute|in').reduce((sum, each) => sum + each),
    vertexBuffers: 0,
    textures: texturesIn(fragment),
    samplers: 0,
    vertexTextures: texturesIn(vertex),
    vertexSamplers: 0,
  };
}

function wgslUsage(vertex: string, fragment: string, matrices: number): Usage {
  const inputsOf = (text: string): string => /\bfn main\s*\(([^{]*)->/.exec(text)?.[1] ?? '';
  const texturesIn = (text: string): number => count(text, /\bvar\s+\w+\s*:\s*texture_(?!storage)/g);
  const samplersIn = (text: string): number => count(text, /\bvar\s+\w+\s*:\s*sampler/g);
  const attributes = count(vertex, /\battribute\s+\w+\s*:/g) + count(inputsOf(vertex), /@location/g);
  return {
    varyings:
      count(vertex, /\bvarying\s+\w+\s*:/g) +
      count(inputsOf(fragment), /@location|@builtin\(\s*(front_facing|sample_index|sample_mask)/g),
    attributes,
    vertexBuffers: buffersFor(attributes, matrices),
    textures: texturesIn(fragment),
    samplers: samplersIn(fragment),
    vertexTextures: texturesIn(vertex),
    vertexSamplers: samplersIn(vertex),
  };
}

export interface ProgramText {
  language: Language;
  /** With their conditions resolved. WGSL may still declare its inputs as Babylon.js does. */
  vertex: string;
  fragment: string;
  /** The `#define` lines that give arrays their lengths. */
  defines?: string;
  /** How many matrices are among the attributes. */
  matrices?: number;
}

export function usageOf({ language, vertex, fragment, defines = '', matrices = 0 }: ProgramText): Usage {
  const [bareVertex, bareFragment] = [vertex, fragment].map((text) => text.replace(/\/\/.*|\/\*[^]*?\*\//g, ''));
  return language === 'glsl'
    ? glslUsage(bareVertex, bareFragment, defines)
    : wgslUsage(bareVertex, bareFragment, matrices);
}
