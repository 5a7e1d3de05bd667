/** What goes from the vertex shader to the fragment shader. */
import { Surface, Vertex } from '../generated/stages.ts';
import type { Channel } from './channels.ts';
import { variableOf, type PlainType, type ShaderCode } from './code.ts';
import { STAGES, touches, type Effect } from './effect.ts';
import { floatCount } from './uniforms.ts';

export interface Varying {
  readonly name: string;
  /** Its name among the fields that an adapter gives to the fragment stages. */
  readonly field: string;
  readonly type: 'number' | 'Vec4';
  /** One of these two: what it is once the vertex stage has run, or the attribute that it copies. */
  readonly value?: string;
  readonly attribute?: string;
}

const FRAGMENT_STAGES = STAGES.slice(1);

/** Structs of plain fields that a vertex step makes and a later stage takes. They are interpolated whole. The engine fills `Surface` afresh. */
export function carriedStructs(effects: readonly Effect[]): ShaderCode[] {
  const made = new Set(effects.flatMap(({ steps }) => steps.vertex ?? []).map(({ returns }) => returns as ShaderCode));
  const later = effects.flatMap(({ steps }) => FRAGMENT_STAGES.flatMap((stage) => steps[stage] ?? []));
  return [...made].filter(
    (struct) => struct !== Surface && later.some(({ members }) => members.some(([, type]) => type === struct)),
  );
}

const carrier = (struct: ShaderCode, float: number): string => `${variableOf(struct)}${float >> 2}`;

function carriersOf(struct: ShaderCode): Varying[] {
  const floats = struct.members.flatMap(([field, type]) => {
    const [whole, size] = [`${variableOf(struct)}.${field}`, floatCount(type as PlainType)];
    return size > 1 ? Array.from('xyzw'.slice(0, size), (axis) => `${whole}.${axis}`) : whole;
  });
  return Array.from({ length: Math.ceil(floats.length / 4) }, (_, i) => {
    const name = carrier(struct, 4 * i);
    return { name, field: name, type: 'Vec4', value: `vec4(${[0, 1, 2, 3].map((k) => floats[4 * i + k] ?? '0.')})` };
  });
}

/** The statement that puts a carried struct together again, from an adapter's expression for each varying. */
export function receive(struct: ShaderCode, fields: Record<string, unknown>): string {
  let float = 0;
  const next = (): string => `${fields[carrier(struct, float)]}.${'xyzw'[float++ & 3]}`;
  const values = struct.members.map(([, type]) => {
    const size = floatCount(type as PlainType);
    return size > 1 ? `vec${size}(${Array.from({ length: size }, next)})` : next();
  });
  return `${variableOf(struct)}=${struct.name}(${values});\n`;
}

export function varyingsOf(effects: readonly Effect[], channels: readonly Channel[]): Varying[] {
  const isRead = (field: string): boolean =>
    FRAGMENT_STAGES.some((stage) =>
      ['Cutout', 'Surface'].some((of) => touches(effects, stage, 'reads', `${of}.${field}`)),
    );
  const computed = ['A', 'B', 'C']
    .map((letter) => ({ name: `ogVarying${letter}`, field: `varying${letter}`, type: 'Vec4' }) as const)
    .filter(({ field }) => touches(effects, 'vertex', 'writes', `Vertex.${field}`) && isRead(field))
    .map((varying) => ({ ...varying, value: `${variableOf(Vertex)}.${varying.field}` }));
  const copied = channels
    .flatMap(({ attributes }) => attributes)
    .filter(({ field }) => field === 'foliage')
    .map(({ name, field, type }) => ({ name: 'ogFoliage', field, type, attribute: name }));
  return [...computed, ...copied, ...carriedStructs(effects).flatMap(carriersOf)];
}
