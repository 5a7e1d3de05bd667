/**
 * Turns the program that a material asks its engine for into a patched one. Node materials take no plugins, and adding
 * a plugin to any other throws its programs away, so the request itself is what is changed.
 */
import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Effect, type IEffectCreationOptions, type IShaderPath } from '@babylonjs/core/Materials/effect.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Language } from '../../patch/code.ts';
import type { Composition } from '../../patch/composition.ts';
import { canHoldDiscards } from '../../patch/discards.ts';
import { IDENTITY } from '../../patch/identity.ts';
import { textureName, type Shader } from '../../patch/patch.ts';
import { remember } from '../../core/remember.ts';
import { roomOf, type Room } from '../../patch/room.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import { leftBy, usageOf } from '../program-room.ts';
import { identifyInstances } from './attributes.ts';
import { gpuOf } from './device.ts';
import { isNode } from './kinds.ts';
import { ANCHOR } from './shader/anchor.ts';
import { inject } from './shader/inject.ts';
import { injectionsFor } from './shader/injections.ts';
import { INSTANCE_IDENTITY, packCascadeDepths } from './shader/vertex.ts';

const WGSL = 1;
/** Starts our part of a program's defines. A shadow wrapper's program keeps it from the one that it was made of. */
export const MARK = '\n#define OLDGROWTH ';

/** More than any patch has. */
export const TEXTURE_NAMES: string[] = /* @__PURE__ */ Array.from({ length: 16 }, (_, i) => textureName(i));

export interface Request {
  source: string | IShaderPath;
  options: IEffectCreationOptions;
}

/** What the engine asks for, with no patch. */
interface StockProgram {
  /** Both are known once Babylon has loaded the shaders' text. */
  room?: Room;
  holdsDiscards?: boolean;
  /** By composition: the place in `programs`. */
  patched: Map<number, number>;
}

export interface Program {
  readonly compositionId: number;
  readonly stock: StockProgram;
}

const programs: Program[] = [];
const stockPrograms = new WeakMap<AbstractEngine, Map<string, StockProgram>>();
const programsOfEffects = new WeakMap<Effect, Program | null>();

const findProgram = ({ defines }: Effect): Program | null => programs[parseInt(defines.split(MARK)[1])] ?? null;

/** Null for a stock program. */
export const programOf = (effect: Effect): Program | null => remember(programsOfEffects, effect, findProgram);

/**
 * The stock shaders with every plugin's code, their includes expanded and their conditions resolved. Babylon's index
 * does not export its preprocessor, so an effect that compiles nothing runs it.
 */
function resolve({ source, options }: Request, engine: AbstractEngine): string[] {
  const effect = {
    name: source,
    defines: options.defines,
    _engine: engine,
    _indexParameters: options.indexParameters,
    _shaderLanguage: options.shaderLanguage,
    _processCodeAfterIncludes: options.processCodeAfterIncludes,
    _vertexSourceCode: '',
    _fragmentSourceCode: '',
    _prepareEffect() {},
  };
  // The text has been loaded by now, so nothing is awaited.
  void Effect.prototype._processShaderCodeAsync.call(effect, { shaderLanguage: options.shaderLanguage! });
  if (!effect._fragmentSourceCode)
    throw new Error(`oldgrowth: the shader preprocessor is missing from Babylon.js ${AbstractEngine.Version}.`);
  return [effect._vertexSourceCode, effect._fragmentSourceCode].map(packCascadeDepths);
}

function measure(request: Request, material: Material, language: Language): Omit<StockProgram, 'patched'> {
  const engine = material.getScene().getEngine();
  const { defines } = request.options;
  const [vertex, fragment] = resolve(request, engine);
  const matrices = vertex.match(/attribute (previousWorld|world)0/g)?.length;
  const used = usageOf({ language, vertex, fragment, defines, matrices });
  // Babylon gives every WGSL fragment shader `front_facing`, which counts as a varying.
  if (language === 'wgsl') used.varyings++;
  if (defines.includes('OG_INSTANCE_IDENTITY')) {
    used.attributes++;
    used.vertexBuffers++;
  }
  return {
    // A node material's graph may put its vertices anywhere, and by any means.
    room: roomOf({ ...leftBy(used, gpuOf(engine)), shaders: isNode(material) ? 1 : 2 }),
    holdsDiscards: language === 'glsl' && canHoldDiscards(fragment),
  };
}

/**
 * Babylon calls the result for each shader, and again after a lost device. It keeps it as long as the program, so
 * `subject` is let go once the text is made: it holds a forest's textures.
 */
function placer(
  request: Request,
  stock: StockProgram,
  subject: { material: Material; composition: Composition } | undefined,
): IEffectCreationOptions['processCodeAfterIncludes'] {
  const { shaderLanguage, indexParameters, processCodeAfterIncludes } = request.options;
  const language = shaderLanguage === WGSL ? 'wgsl' : 'glsl';
  const texts: Record<string, string> = {};
  return (shader, stockCode, defines) => {
    if (!subject) return texts[shader];
    const { material, composition } = subject;
    if (!stock.room) Object.assign(stock, measure(request, material, language));
    const patch = composition.patchFor(stock.room!);
    const target = {
      patch,
      language,
      lightCount: indexParameters.maxSimultaneousLights,
      holdsDiscards: stock.holdsDiscards!,
    } as const;
    const injections = injectionsFor(material, shader as Shader, target);
    const code = processCodeAfterIncludes?.(shader, stockCode, defines) ?? stockCode;
    texts[shader] = inject(
      patch.varyings.length ? packCascadeDepths(code) : code,
      injections,
      shader as Shader,
      language,
    );
    if (shader === 'fragment') subject = undefined;
    return texts[shader];
  };
}

/** Defines and attributes for what the patch reads of a mesh, and the stock material may not. */
function wantedInputs(defines: string, mesh: AbstractMesh, material: Material, composition: Composition): string[][] {
  const has = (name: string): boolean => defines.includes(`#define ${name}\n`);
  const canAdd = (name: string, kind: string): boolean => !has(name) && mesh.isVerticesDataPresent(kind);
  if (isNode(material)) return [];
  const isInstanced = has('INSTANCES') && !has('THIN_INSTANCES');
  return [
    canAdd('NORMAL', 'normal') && ['NORMAL', 'normal'],
    canAdd('UV1', 'uv') && composition.readsVertex('uv') && ['UV1', 'uv'],
    composition.whole.identifies &&
      isInstanced &&
      identifyInstances(mesh, material) && ['OG_INSTANCE_IDENTITY', INSTANCE_IDENTITY],
  ].filter((input) => !!input);
}

export function patchedOptions(
  { source, options }: Request,
  mesh: AbstractMesh,
  material: Material,
  composition: Composition,
): IEffectCreationOptions {
  const inputs = wantedInputs(options.defines, mesh, material, composition);
  const added = inputs.map(([name]) => `#define ${name}\n`).join('');
  const request = { source, options: { ...options, defines: options.defines + added } };
  const known = remember(stockPrograms, material.getScene().getEngine(), () => new Map<string, StockProgram>());
  const name = typeof source === 'string' ? source : source.vertexSource! + source.fragmentSource;
  const stock = remember(known, name + request.options.defines, (): StockProgram => ({ patched: new Map() }));
  const index = remember(stock.patched, composition.id, (compositionId) => programs.push({ compositionId, stock }) - 1);

  return {
    ...options,
    defines: `${options.defines}${MARK}${index}\n${added}`,
    attributes: [
      ...options.attributes,
      ...inputs.map(([, kind]) => kind),
      ...composition.channels.flatMap(({ attributes }) => attributes.map((attribute) => attribute.name)),
    ],
    uniformsNames: [...options.uniformsNames, UNIFORMS, IDENTITY, ANCHOR],
    samplers: [...options.samplers, ...TEXTURE_NAMES],
    processCodeAfterIncludes: placer(request, stock, { material, composition }),
  };
}
