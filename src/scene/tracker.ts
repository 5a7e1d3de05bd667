/**
 * Notices meshes and materials that come, go and change. What has changed lately is looked at in every frame. The rest
 * takes turns, so that a frame costs little however large the scene is, and a small scene is seen whole each time.
 */
import { followList, isSameList } from '../core/lists.ts';
import type { Work } from '../core/slices.ts';
import type { SceneHost } from './host.ts';

/** Work is counted in instance matrices. Reaching an object in memory costs about as much as reading four. */
const OBJECT_WEIGHT = 4;
/** A frame looks at this much of what is at rest, or at this share of it if that is more. */
const [LEAST_WEIGHT_A_FRAME, SHARE_A_FRAME] = [2048, 1 / 64];
/** A thing that has just come or changed is looked at every time for this many frames. */
const WATCHED_FRAMES = 8;
/** So many things that have moved before are looked at every time too, since they will probably move again. */
const MOST_MOVERS = 256;
/** A frame gives this long to new objects. A whole level that arrives at once takes several. */
const ARRIVALS_MS = 3;
/** A list of the scene's objects that seems unchanged is compared whole, at about this many a frame. */
const COMPARED_A_FRAME = 4096;
const VISITS_A_STEP = 128;

/** An object of the scene. It is a mesh for as long as it has materials. */
export class Tracked {
  readonly mesh: object;
  readonly children: object[] = [];
  materials: readonly object[] = NONE;
  fingerprint = 0;
  shapeVersion = 0;
  instanceCount = 0;
  /** The frames in which it last changed at all, and in which its vertices last did. */
  changedIn = -Infinity;
  reshapedIn = -Infinity;
  /** Its vertices were rewritten twice in close succession, and have not rested since. */
  writhes = false;
  parent: Tracked | undefined;
  /** The comparison of its parent's children that last found it there. */
  foundIn = 0;
  /** Its place in the list of turns, or −1 once it has left the scene. */
  turn = -1;

  constructor(mesh: object) {
    this.mesh = mesh;
  }
}

export interface TrackerListener {
  /** It has come, changed or gone. One that has gone has no materials. */
  meshChanged(tracked: Tracked): void;
  /** The number of meshes that use it has gone up or down by one. */
  materialCounted(material: object, change: 1 | -1): void;
}

type Move = [object: object, parent: Tracked, comparison: number];

const NONE: readonly object[] = [];

export class Tracker {
  /** Every object, in no order. */
  readonly all: Tracked[] = [];
  frame = 0;
  readonly #host: SceneHost;
  readonly #listener: TrackerListener;
  readonly #root: Tracked;
  readonly #byObject = new Map<object, Tracked>();
  readonly #watched = new Set<Tracked>();
  readonly #movers = new Set<Tracked>();
  readonly #arrivals: Move[] = [];
  readonly #departures: Move[] = [];
  #parent: Tracked;
  #comparisons = 0;
  #weight = 0;
  #credit = 0;
  #nextTurn = 0;
  #arrived = 0;

  constructor(host: SceneHost, listener: TrackerListener) {
    this.#host = host;
    this.#listener = listener;
    this.#parent = this.#root = new Tracked(host.scene);
    this.#root.turn = 0;
  }

  /** Once a frame. */
  advance(): void {
    const { all } = this;
    this.frame++;
    if (this.#isRootDue()) this.#followChildren(this.#root);
    this.#watched.forEach(this.#visitWatched);
    this.#movers.forEach(this.#visit);
    // A mesh of many instances overdraws the account, and the next frames pay.
    const allowance = Math.max(LEAST_WEIGHT_A_FRAME, SHARE_A_FRAME * this.#weight);
    this.#credit = Math.min(this.#credit, 0) + allowance;
    for (let visits = 0; visits < all.length && this.#credit > 0; visits++) {
      const tracked = all[(this.#nextTurn = (this.#nextTurn + 1) % all.length)];
      this.#credit -= OBJECT_WEIGHT + tracked.instanceCount;
      if (!this.#watched.has(tracked)) this.#visit(tracked);
    }
    if (!this.#arrivals.length && !this.#departures.length) return;
    const deadlineMs = performance.now() + ARRIVALS_MS;
    while (this.#settleSome() && performance.now() < deadlineMs);
  }

  /** Looks at everything, or at all that passes a test. */
  *catchingUp(passes: (tracked: Tracked) => boolean = Boolean): Work {
    this.#followChildren(this.#root);
    for (const [index, tracked] of this.all.filter(passes).entries()) {
      if (tracked.turn >= 0) this.#visit(tracked);
      if (index % VISITS_A_STEP === 0 || tracked.instanceCount > VISITS_A_STEP) yield;
    }
    while (this.#settleSome()) yield;
  }

  /** Engines add at the end of their list, so a long one that ends as it did has almost never changed. */
  #isRootDue(): boolean {
    const known = this.#root.children;
    const current = this.#host.childrenOf(this.#root.mesh);
    const endsAsBefore = known.length === current.length && known.at(-1) === current.at(-1);
    return !endsAsBefore || this.frame % Math.ceil(known.length / COMPARED_A_FRAME) === 0;
  }

  readonly #visitWatched = (tracked: Tracked): void => {
    this.#visit(tracked);
    if (this.frame - tracked.changedIn > WATCHED_FRAMES) this.#watched.delete(tracked);
  };

  readonly #visit = (tracked: Tracked): void => {
    const host = this.#host;
    const { mesh } = tracked;
    if (this.#followChildren(tracked) && !tracked.materials.length) this.#noteMover(tracked);
    const materials = host.materialsOf(mesh);
    if (!materials.length && !tracked.materials.length) return;
    const isNew = !tracked.materials.length;
    let changed = !isSameList(materials, tracked.materials);
    if (changed) this.#setMaterials(tracked, [...materials]);
    if (tracked.materials.length) changed = this.#measure(tracked, isNew) || changed;
    if (!changed) return;
    tracked.changedIn = this.frame;
    if (!isNew) this.#noteMover(tracked);
    if (!isNew || this.#watched.size < MOST_MOVERS) this.#watched.add(tracked);
    this.#listener.meshChanged(tracked);
  };

  /** True if the mesh is not as it was. */
  #measure(tracked: Tracked, isNew: boolean): boolean {
    const host = this.#host;
    const { mesh } = tracked;
    const own = host.context.facts.meshes.get(mesh);
    const fingerprint = own ? ~own.version : host.fingerprint(mesh);
    const shapeVersion = own ? 0 : host.shapeVersion(mesh);
    const count = own ? 0 : host.instanceCount(mesh);
    const reshaped = !isNew && shapeVersion !== tracked.shapeVersion;
    const lately = this.frame - tracked.reshapedIn < WATCHED_FRAMES;
    const writhes = lately && (reshaped || tracked.writhes);
    const changed = reshaped || fingerprint !== tracked.fingerprint || writhes !== tracked.writhes;
    if (reshaped) tracked.reshapedIn = this.frame;
    this.#weight += count - tracked.instanceCount;
    tracked.fingerprint = fingerprint;
    tracked.shapeVersion = shapeVersion;
    tracked.instanceCount = count;
    tracked.writhes = writhes;
    return changed;
  }

  #noteMover(tracked: Tracked): void {
    const movers = this.#movers;
    if (tracked.instanceCount > OBJECT_WEIGHT || movers.has(tracked)) return;
    if (movers.add(tracked).size > MOST_MOVERS) movers.delete(movers.values().next().value!);
  }

  #setMaterials(tracked: Tracked, materials: readonly object[]): void {
    const before = tracked.materials;
    tracked.materials = materials;
    for (const material of materials) this.#listener.materialCounted(material, 1);
    for (const material of before) this.#listener.materialCounted(material, -1);
  }

  /** True if they are not as they were. */
  #followChildren(parent: Tracked, children = this.#host.childrenOf(parent.mesh)): boolean {
    if (!children.length && !parent.children.length) return false;
    const moves = this.#arrivals.length + this.#departures.length;
    this.#parent = parent;
    this.#comparisons++;
    followList(parent.children, children, this.#noteDeparture, this.#noteArrival);
    return this.#arrivals.length + this.#departures.length > moves;
  }

  readonly #noteArrival = (object: object): void => void this.#arrivals.push([object, this.#parent, this.#comparisons]);
  readonly #noteDeparture = (object: object): void =>
    void this.#departures.push([object, this.#parent, this.#comparisons]);

  /** Arrivals go first, so that a thing which has only changed parents never leaves. False once none is waiting. */
  #settleSome(): boolean {
    const arrivals = this.#arrivals;
    for (let count = 0; count < VISITS_A_STEP; count++) {
      if (this.#arrived < arrivals.length) {
        this.#arrive(arrivals[this.#arrived++]);
        continue;
      }
      this.#arrived = arrivals.length = 0;
      if (!this.#departures.length) return false;
      this.#depart(this.#departures.pop()!);
    }
    return true;
  }

  #arrive([object, parent, comparison]: Move): void {
    if (parent.turn < 0) return;
    let tracked = this.#byObject.get(object);
    if (!tracked) {
      this.#byObject.set(object, (tracked = new Tracked(object)));
      tracked.turn = this.all.push(tracked) - 1;
      this.#weight += OBJECT_WEIGHT;
    }
    tracked.parent = parent;
    tracked.foundIn = comparison;
    this.#visit(tracked);
  }

  #depart([object, parent, comparison]: Move): void {
    const tracked = this.#byObject.get(object);
    if (tracked?.parent !== parent || tracked.foundIn >= comparison) return;
    this.#followChildren(tracked, NONE);
    const last = this.all.pop()!;
    if (last !== tracked) this.all[(last.turn = tracked.turn)] = last;
    tracked.turn = -1;
    this.#weight -= OBJECT_WEIGHT + tracked.instanceCount;
    this.#byObject.delete(object);
    this.#watched.delete(tracked);
    this.#movers.delete(tracked);
    if (!tracked.materials.length) return;
    this.#setMaterials(tracked, NONE);
    this.#listener.meshChanged(tracked);
  }
}
