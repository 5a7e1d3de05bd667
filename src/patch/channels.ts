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

export function channelsOf(effects: readonly Effect[]): Channel[] {
  const { attributes, roughAttributes } = effects.find((effect) => effect.attributes) ?? {};
  const { foliage } = effects.find((effect) => effect.foliage) ?? {};
  return [
    attributes &&
      remember(channels, attributes, () => createChannel(['attributeA', 'attributeB'], 4, attributes, roughAttributes)),
    foliage && remember(channels, foliage, () => createChannel(['foliage'], 1, (geometry) => [foliage(geometry)])),
  ].filter((channel) => !!channel);
}
