/** Decides when a mesh that has changed is worth reading, so that what flies past or lasts a moment costs nothing. */
import type { Tracked } from '../tracker.ts';

/** A mesh is at rest after this long, and this many frames, without a change. */
const [REST_MS, REST_FRAMES] = [300, 2];
/** One that has been travelling waits longer, since a car that stops at a junction will drive on. */
const TRAVELLER_REST_MS = 1000;
/** Distance rings never rest while the player walks, and are read this often. */
const RESTLESS_READ_MS = 1000;

export interface Knowledge {
  /** It has been read before. */
  has(tracked: Tracked): boolean;
  moves(tracked: Tracked): boolean;
  /** Its parts may stand still while it changes, or the role of one of its materials is not known yet. */
  mattersInMotion(tracked: Tracked): boolean;
  /** A feature speaks for it, and says when. */
  isDeclared(tracked: Tracked): boolean;
}

interface Wait {
  changedAtMs: number;
  /** When it may be read even if it has not come to rest. */
  dueAtMs: number;
}

export class Schedule {
  readonly #knowledge: Knowledge;
  readonly #waiting = new Map<Tracked, Wait>();

  constructor(knowledge: Knowledge) {
    this.#knowledge = knowledge;
  }

  get isEmpty(): boolean {
    return !this.#waiting.size;
  }

  note(tracked: Tracked): void {
    if (!tracked.materials.length && !this.#knowledge.has(tracked)) return void this.#waiting.delete(tracked);
    const nowMs = performance.now();
    const wait = this.#waiting.get(tracked);
    if (wait) wait.changedAtMs = nowMs;
    else this.#waiting.set(tracked, { changedAtMs: nowMs, dueAtMs: nowMs + 2 * REST_MS });
  }

  /** A mesh that is being read may leave meanwhile, when it is not yet known to have been read. */
  recheck(tracked: Tracked): void {
    if (!tracked.materials.length) this.note(tracked);
  }

  isAnyWaiting(passes: (tracked: Tracked) => boolean): boolean {
    return [...this.#waiting.keys()].some(passes);
  }

  isAnyDue(frame: number): boolean {
    const nowMs = performance.now();
    for (const [tracked, wait] of this.#waiting) if (this.#stateOf(tracked, wait, frame, nowMs)) return true;
    return false;
  }

  /** Each mesh that is due, with whether it is at rest. `asked` takes every one as it stands. */
  take(frame: number, asked: boolean): Map<Tracked, boolean> {
    const nowMs = performance.now();
    const due = new Map<Tracked, boolean>();
    for (const [tracked, wait] of this.#waiting) {
      const state = asked ? 'rests' : this.#stateOf(tracked, wait, frame, nowMs);
      if (state) due.set(tracked, state === 'rests');
    }
    // The rings of one forest are read together, or a tree that has changed rings would be missed.
    if ([...due.keys()].some(({ instanceCount }) => instanceCount))
      for (const tracked of this.#waiting.keys())
        if (tracked.instanceCount && !due.has(tracked) && this.#knowledge.has(tracked)) due.set(tracked, false);
    for (const [tracked, rests] of due) {
      if (rests) this.#waiting.delete(tracked);
      else this.#waiting.get(tracked)!.dueAtMs = nowMs + RESTLESS_READ_MS;
    }
    return due;
  }

  #stateOf(tracked: Tracked, wait: Wait, frame: number, nowMs: number): 'rests' | 'restless' | undefined {
    const knowledge = this.#knowledge;
    const stillMs = nowMs - wait.changedAtMs;
    if (knowledge.isDeclared(tracked)) return 'rests';
    // A tree that has gone waits as long as the one that came in its place.
    if (!tracked.materials.length) return stillMs > REST_MS ? 'rests' : undefined;
    const moves = knowledge.moves(tracked);
    if (stillMs > (moves ? TRAVELLER_REST_MS : REST_MS) && frame - tracked.changedIn >= REST_FRAMES) return 'rests';
    if (nowMs < wait.dueAtMs || stillMs > REST_MS) return undefined;
    return (knowledge.has(tracked) && !moves) || knowledge.mattersInMotion(tracked) ? 'restless' : undefined;
  }
}
