/** A material's effects, and the patch that they make in each program that draws it. */
import { channelsOf, type Channel } from './channels.ts';
import { EFFECT_KINDS, STAGES, touches, type Effect, type EffectKind } from './effect.ts';
import { isStageStruct, Patch } from './patch.ts';
import { remember } from '../core/remember.ts';
import { fits, RoomsInUse, type Room } from './room.ts';

/** Where there is too little room, these kinds give theirs up in this order, and then any others. */
const DROP_ORDER: readonly EffectKind[] = ['moss', 'foliage', 'shadow', 'leaf', 'light', 'impostor', 'base'];

const KEEP_ORDER = /* @__PURE__ */ [...new Set([...DROP_ORDER, ...EFFECT_KINDS])].toReversed();

/** An effect, and then each lesser form of it. */
function formsOf(effect: Effect): Effect[] {
  const lesser = effect.fallback ?? (effect.foliage && { ...effect, foliage: undefined });
  return [effect, ...(lesser ? formsOf({ ...lesser, switch: effect.switch }) : [])];
}

const stepsOf = ({ steps }: Effect): NonNullable<Effect['steps']['sun']> =>
  STAGES.flatMap((stage) => steps[stage] ?? []);

interface Fitted {
  patch: Patch;
  dropped: EffectKind[];
}

const ids = new Map<string, number>();

export class Composition {
  /** Equal for compositions that make the same program in every room. */
  readonly id: number;
  /** One of each kind. */
  readonly effects: readonly Effect[];
  /** With nothing given up, and each effect in its quickest form. */
  readonly whole: Patch;
  /** All that it may need of a geometry. */
  readonly channels: readonly Channel[];
  readonly #inUse: RoomsInUse;
  readonly #fitted = new Map<Room, Fitted>();
  readonly #fit = (room: Room): Fitted =>
    fits(this.whole, room) ? { patch: this.whole, dropped: [] } : this.#reduce(room);

  /** Of two effects of one kind, the later counts. */
  constructor(effects: readonly Effect[], inUse: RoomsInUse = new RoomsInUse()) {
    const byKind = new Map(effects.map((effect) => [effect.kind, effect]));
    this.effects = KEEP_ORDER.flatMap((kind) => byKind.get(kind) ?? []);
    this.whole = new Patch(this.effects.map((it) => (it.quicker ? { ...it.quicker, switch: it.switch } : it)));
    this.channels = [...new Set(this.effects.flatMap(formsOf).flatMap((form) => channelsOf([form])))];
    this.#inUse = inUse;
    const describe = (form: Effect): unknown => [
      form.kind,
      stepsOf(form).map(({ name }) => name),
      channelsOf([form]).map(({ attributes }) => attributes[0].name),
      form.transmits,
    ];
    const text = JSON.stringify([this.whole.programId, this.effects.map((effect) => formsOf(effect).map(describe))]);
    this.id = remember(ids, text, () => ids.size + 1);
  }

  /** Whether a step of any form reads this field of `Vertex`. */
  readsVertex(field: string): boolean {
    return touches(this.effects.flatMap(formsOf), 'vertex', 'reads', `Vertex.${field}`);
  }

  has(kind: EffectKind): boolean {
    return this.effects.some((effect) => effect.kind === kind);
  }

  /** The most that a program with this room can hold. A draw also gives its frame. */
  patchFor(room: Room, frame?: number): Patch {
    this.#inUse.note(room, frame);
    return this.tryRoom(room);
  }

  /** The same for a room that may not be the one that is used. */
  tryRoom(room: Room): Patch {
    return remember(this.#fitted, room, this.#fit).patch;
  }

  /** Kinds that are reduced or left out in a program that is in use, in the order in which they were given up. */
  get dropped(): EffectKind[] {
    const dropped = this.#inUse.rooms.flatMap((room) => remember(this.#fitted, room, this.#fit).dropped);
    return KEEP_ORDER.filter((kind) => dropped.includes(kind)).toReversed();
  }

  /** Each effect in turn, most valued first, takes its fullest form that fits beside those before it. */
  #reduce(room: Room): Fitted {
    const plain = new Patch(this.effects);
    if (fits(plain, room)) return { patch: plain, dropped: [] };
    const hasFoliage = this.effects.some((effect) => effect.foliage);
    const products = (effects: readonly Effect[]): Set<unknown> =>
      new Set(effects.flatMap(stepsOf).map(({ returns }) => returns));
    const everyProduct = products(this.effects);
    const kept: Effect[] = [];
    const patchOf = (effects: Effect[]): Patch => new Patch(effects, hasFoliage && !effects.some((it) => it.foliage));

    const canJoin = (form: Effect): boolean => {
      const made = products([...kept, form]);
      const isThere = ([, type]: readonly [string, unknown]): boolean =>
        made.has(type) || !everyProduct.has(type) || isStageStruct(type);
      return stepsOf(form).every(({ members }) => members.every(isThere)) && fits(patchOf([...kept, form]), room);
    };
    // A step may take the struct of a less valued effect, so one that found no place is asked again.
    for (let before = -1; before < kept.length;) {
      before = kept.length;
      for (const effect of this.effects) {
        const form = !kept.some(({ kind }) => kind === effect.kind) && formsOf(effect).find(canJoin);
        if (form) kept.push(form);
      }
    }
    return {
      patch: patchOf(kept),
      dropped: this.effects.filter((effect) => !kept.includes(effect)).map(({ kind }) => kind),
    };
  }
}
