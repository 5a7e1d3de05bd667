/** The data that effects bring for each vertex. A channel is one buffer, which holds one or more attributes. */
import type { Effect, PerVertex } from './effect.ts';
import { remember } from '../core/remember.ts';

export interface Attribute {
  /** Differs between channels, so that a geometry can hold several at once. */
  readonly name: string;
  /** The field of a stage's struct that it fills. */
  readonly field: string;
  readonly type: 'number' | 'Vec4';
  /** In floats. */
  readonly size: number;
  readonly offset: number;
}

export interface Channel {
  readonly attributes: readonly Attribute[];
  /** Floats a vertex. */
  readonly stride: number;
  /** One array for each attribute. */
  readonly compute: NonNullable<Effect['attributes']>;
  readonly standIn?: PerVertex<readonly Float32Array[]>;
  /** It is computed from the geometry as the material reads it, with that material's UVs and colours. */
  readonly painted?: boolean;
}

const channels = new WeakMap<object, Channel>();
let channelCount = 0;

function createChannel(
  fields: string[],
  size: 1 | 4,
  compute: Channel['compute'],
  standIn?: Channel['standIn'],
): Channel {
  const type = size === 1 ? 'number' : 'Vec4';
  const prefix = `ogData${channelCount++}`;
  const attributes = fields.map((field, i) => ({ name: prefix + field, field, type, size, offset: i * size }) as const);
  return { attributes, stride: fields.length * size, compute, standIn };
}

function foliageChannel(foliage: NonNullable<Effect['foliage']>): Channel {
  const compute: Channel['compute'] = (geometry) => {
    const values = foliage(geometry);
    return 'then' in values ? values.then((arrived) => [arrived]) : [values];
  };
  const standIn: Channel['standIn'] = ({ positions }) => [new Float32Array(positions.length / 3).fill(1)];
  return { ...createChannel(['foliage'], 1, compute, standIn), painted: true };
}

export function channelsOf(effects: readonly Effect[]): Channel[] {
  const { attributes, roughAttributes } = effects.find((effect) => effect.attributes) ?? {};
  const { foliage } = effects.find((effect) => effect.foliage) ?? {};
  return [
    attributes &&
      remember(channels, attributes, () => createChannel(['attributeA', 'attributeB'], 4, attributes, roughAttributes)),
    foliage && remember(channels, foliage, () => foliageChannel(foliage)),
  ].filter((channel) => !!channel);
}
