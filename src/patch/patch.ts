import { finishAmbient, finishSunlight } from '../generated/light/occlusion.ts';
import { Ambient, Cutout, Lamp, Outgoing, Sunlight, Surface, Vertex, World } from '../generated/stages.ts';
import {
  isTextureType,
  shaderText,
  variableOf,
  type Language,
  type Member,
  type PlainType,
  type ShaderCode,
  type TextureType,
} from './code.ts';
import { EFFECT_KINDS, STAGES, touches, type Effect, type PatchTexture, type Stage } from './effect.ts';
import { channelsOf, type Channel } from './channels.ts';
import { RELEASE_DISCARDS } from './discards.ts';
import { remember } from '../core/remember.ts';
import { declareVariable, floatCount, UniformLayout, UNIFORMS } from './uniforms.ts';
import { carriedStructs, receive, varyingsOf, type Varying } from './varyings.ts';

/** Expressions that an adapter may use in its own lines: `World` is always the first input. */
export const TO_SUN = `${UNIFORMS}[0].xyz`;
export const SUN_IRRADIANCE = `${UNIFORMS}[1].xyz`;
export const WORLD_ORIGIN = `${UNIFORMS}[2].xyz`;

const FINISH: Effect = { kind: 'finish', steps: { sun: [finishSunlight], ambient: [finishAmbient] } };

const STAGE_STRUCTS: Record<Stage, ShaderCode> = {
  vertex: Vertex,
  cutout: Cutout,
  surface: Surface,
  sun: Sunlight,
  lamp: Lamp,
  ambient: Ambient,
  outgoing: Outgoing,
};

export const isStageStruct = (type: unknown): boolean => Object.values(STAGE_STRUCTS).includes(type as ShaderCode);

/** Fields that start at one where the engine gives no value. The others start at zero. */
const STARTS_AT_ONE = /^(gain|bakedOcclusion|roughness|specular|openSky|shadow|visibility|reflection|diffuse)$/;
const STARTS_AS: Record<string, string> = { occlusion: 'bakedOcclusion', front: 'stock', behind: 'stock' };

const fieldOf = (stage: Stage, field: string): string => `${STAGE_STRUCTS[stage].name.replace('og_', '')}.${field}`;

export const textureName = (index: number): string => `ogTexture${index}`;

export type Shader = 'vertex' | 'fragment';

const shaderOf = (stage: Stage): Shader => (stage === 'vertex' ? stage : 'fragment');

export interface TextureSlot {
  readonly type: TextureType;
  /** The shaders that read it. */
  readonly shaders: Set<Shader>;
  read(): PatchTexture;
}

const programIds = new Map<string, number>();

/** All the effects of one material: its shader text in either language, and the data to bind. */
export class Patch {
  /** Equal for patches that have the same text, and so can share a program. */
  readonly programId: number;
  readonly uniforms: Float32Array;
  readonly textures: TextureSlot[] = [];
  readonly varyings: readonly Varying[];
  /** The data that each geometry must be given. */
  readonly channels: readonly Channel[];
  readonly attributes: Channel['attributes'];
  /** A step reads `Vertex.identity`, so each mesh must be given its own. */
  readonly identifies: boolean;
  /** The condition under which an effect lights thin surfaces from behind, if one does. */
  readonly transmits: string | undefined;
  readonly isEmpty: boolean;
  readonly #effects: readonly Effect[];
  readonly #allFoliage: boolean;
  readonly #layout = new UniformLayout();
  readonly #steps = new Map<Stage, ShaderCode[]>();
  readonly #calls = new Map<Stage, string[]>();
  #world: Float32Array = new Float32Array(floatCount(World));
  #frame = -1;

  /** `allFoliage` starts `Surface.foliage` at one, where no effect computes it. */
  constructor(effects: readonly Effect[], allFoliage = false) {
    const switched = effects.every((effect) => effect.switch);
    const anyOn = {
      get on() {
        for (let i = 0; i < effects.length; i++) if (effects[i].switch!.on) return true;
        return false;
      },
    };
    const ordered = [...effects, switched ? { ...FINISH, switch: anyOn } : FINISH].sort(
      (a, b) => EFFECT_KINDS.indexOf(a.kind) - EFFECT_KINDS.indexOf(b.kind),
    );
    this.isEmpty = !effects.length;
    this.#effects = ordered;
    this.#allFoliage = allFoliage;
    this.channels = channelsOf(effects);
    this.attributes = this.channels.flatMap(({ attributes }) => attributes);
    this.varyings = varyingsOf(effects, this.channels);

    const world = this.#layout.add(World, () => this.#world, 'world');
    const conditions = new Map<object, string>();
    const condition = ({ switch: state }: Effect): string =>
      state ? remember(conditions, state, () => this.#layout.add('boolean', () => state.on, 'switch')) : '(true)';
    this.transmits = effects.filter((effect) => effect.transmits).map(condition)[0];
    const inputs = new Map(ordered.map((effect) => [effect, new Map<string, string>()]));
    const slots = new Map<string, TextureSlot>();
    const kept = new Set<unknown>(Object.values(STAGE_STRUCTS));
    for (const stage of STAGES) {
      const steps: ShaderCode[] = [];
      const calls: string[] = [];
      for (const effect of ordered) {
        for (const step of effect.steps[stage] ?? []) {
          const argument = (member: Member): string => {
            if (member[1] === World) return world;
            if (kept.has(member[1])) return variableOf(member[1] as ShaderCode);
            const text = remember(inputs.get(effect)!, member[0], () => this.#bind(effect, member));
            if (isTextureType(member[1]))
              remember(slots, text, () => this.textures.at(-1)!).shaders.add(shaderOf(stage));
            return text;
          };
          const call = `${variableOf(step.returns as ShaderCode)}=${step.name}(${step.members.map(argument).join(',')});`;
          calls.push(effect.switch ? `if${condition(effect)}{${call}}\n` : `${call}\n`);
          kept.add(step.returns);
          steps.push(step);
        }
      }
      this.#steps.set(stage, steps);
      this.#calls.set(stage, calls);
    }
    this.identifies = this.reads('vertex', 'identity');
    this.uniforms = new Float32Array(this.#layout.vectorCount * 4);
    const names = this.attributes.map(({ name }) => name);
    const text = [...this.#calls.values(), this.transmits, allFoliage, ...names].join('|');
    this.programId = remember(programIds, text, () => programIds.size + 1);
  }

  #bind(effect: Effect, [name, type]: Member): string {
    const read = (): never => (effect.inputs as Record<string, never>)?.[name];
    if (!isTextureType(type)) return this.#layout.add(type, read, name);
    const texture = textureName(this.textures.push({ type, read, shaders: new Set() }) - 1);
    return `${texture},${texture}Sampler`;
  }

  has(stage: Stage): boolean {
    return this.#calls.get(stage)!.length > 0 || (stage === 'vertex' && this.varyings.length > 0);
  }

  reads(stage: Stage, field: string): boolean {
    return touches(this.#effects, stage, 'reads', fieldOf(stage, field));
  }

  /** Whether a step changes this field of its stage's struct, so that an adapter can leave the others alone. */
  writes(stage: Stage, field: string): boolean {
    return touches(this.#effects, stage, 'writes', fieldOf(stage, field));
  }

  /** Structs, functions and variables. Uniforms, textures, varyings and attributes are the adapter's to declare. */
  declarations(shader: Shader, language: Language): string {
    const stages = STAGES.filter((stage) => shaderOf(stage) === shader);
    const steps = stages.flatMap((stage) => this.#steps.get(stage)!);
    const kept = new Set([
      ...stages.map((stage) => STAGE_STRUCTS[stage]),
      ...carriedStructs(this.#effects),
      ...steps.map((s) => s.returns as ShaderCode),
    ]);
    const variables = [...kept].map((struct) => declareVariable(variableOf(struct), struct.name, language));
    return shaderText([...kept, ...steps], language) + variables.join('');
  }

  /** Statements that fill a stage's struct from the engine's expressions, and run its steps. */
  run(stage: Stage, language: Language, fields: Record<string, string | false | undefined>): string {
    const struct = STAGE_STRUCTS[stage];
    const initial = (name: string, type: PlainType): string => {
      if (name in STARTS_AS) return initial(STARTS_AS[name], type);
      const scalar = STARTS_AT_ONE.test(name) || (name === 'foliage' && this.#allFoliage) ? '1.0' : '0.0';
      return fields[name] || (type === 'number' ? scalar : `${type.toLowerCase()}(${scalar})`);
    };
    const values = struct.members.map(([name, type]) => initial(name, type as PlainType));
    const lines = [...this.#calls.get(stage)!];
    if (stage === 'surface' && language === 'glsl')
      lines.splice(this.#steps.get(stage)!.findLastIndex((step) => step.differentiates) + 1, 0, RELEASE_DISCARDS);
    if (stage === 'surface') lines.unshift(...carriedStructs(this.#effects).map((of) => receive(of, fields)));
    const calls = lines.join('');
    const withoutSamplers = language === 'glsl' ? calls.replace(/,ogTexture\d+Sampler/g, '') : calls;
    return `${variableOf(struct)}=${struct.name}(${values.join(',')});\n${withoutSamplers}`;
  }

  /** Reads every input into `uniforms`, once a frame. True if it did. */
  update({ world, frame }: { world: Float32Array; frame: number }): boolean {
    if (world === this.#world && frame === this.#frame) return false;
    this.#world = world;
    this.#frame = frame;
    this.#layout.write(this.uniforms);
    return true;
  }
}

/** Fields for `Patch.run`, from a patch's attributes or varyings and an engine's way to read one by its name. */
export const fieldsFrom = <Value>(
  sources: readonly { name: string; field: string; type: PlainType }[],
  read: (name: string, type: PlainType) => Value,
): Record<string, Value> => Object.fromEntries(sources.map(({ name, field, type }) => [field, read(name, type)]));

/** `Surface.stepX` and `stepY`, from a position that is measured from somewhere near the eye, along the world's axes. */
export function pixelSteps(nearPosition: string, language: Language): Record<'stepX' | 'stepY', string> {
  const derivative = language === 'glsl' ? 'dFd' : 'dpd';
  return { stepX: `${derivative}x(${nearPosition})`, stepY: `${derivative}y(${nearPosition})` };
}
