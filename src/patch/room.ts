/** What a program has left for a patch, once the engine's own shaders have taken their share of the device. */
import type { Patch, Shader } from './patch.ts';
import { remember } from '../core/remember.ts';

const RESOURCES = ['varyings', 'attributes', 'textures', 'vertexTextures', 'shaders'] as const;

/**
 * `textures` are the fragment shader's, each with a sampler. `shaders` is 2 where steps can run in both, 1 where they
 * can in the fragment shader alone, and 0 where they cannot.
 */
export type Room = Readonly<Record<(typeof RESOURCES)[number], number>>;

/** More than any patch takes. */
const PLENTY = 16;

const rooms = new Map<string, Room>();

/** Equal rooms are the same object. What is not named is plentiful. */
export function roomOf(left: Partial<Room>): Room {
  const entries = RESOURCES.map((name) => [name, Math.max(0, Math.min(left[name] ?? PLENTY, PLENTY))] as const);
  return remember(rooms, entries.join(), () => Object.fromEntries(entries) as Room);
}

export function needsOf(patch: Patch): Room {
  const texturesIn = (shader: Shader): number => patch.textures.filter(({ shaders }) => shaders.has(shader)).length;
  return {
    varyings: patch.varyings.length,
    attributes: patch.attributes.length,
    textures: texturesIn('fragment'),
    vertexTextures: texturesIn('vertex'),
    shaders: patch.has('vertex') ? 2 : Number(!patch.isEmpty),
  };
}

export function fits(patch: Patch, room: Room): boolean {
  const needs = needsOf(patch);
  return RESOURCES.every((name) => needs[name] <= room[name]);
}

/** The rooms of the programs that a material was last drawn with, and of those compiled for it since. */
export class RoomsInUse {
  readonly rooms: Room[] = [];
  #frame: number | undefined;

  note(room: Room, frame: number | undefined = this.#frame): void {
    if (frame !== this.#frame) this.rooms.length = 0;
    this.#frame = frame;
    if (!this.rooms.includes(room)) this.rooms.push(room);
  }
}
