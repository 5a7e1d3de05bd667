/** Follows the casters from frame to frame, tells each cascade when one in it has changed, and culls them for it. */
import { boundsOf, radiusOf } from '../../core/bounds.ts';
import { isSameList } from '../../core/lists.ts';
import type { Geometry } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import type { Work } from '../../core/slices.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { Tracked } from '../../scene/tracker.ts';
import { Batch, phaseOf } from './batches.ts';
import type { Cascade } from './cascades.ts';
import type { SunEngine } from './engine.ts';
import { along, type Frame } from './frame.ts';
import type { CasterPolicy } from './policy.ts';

/** The survey does not follow marks, layers or shaders, so this many casters a frame take turns to be asked. */
const ASKED_A_FRAME = 256;
/** A frame gives this long to casters that must be read again. The rest wait for the next. */
const READING_MS = 3;
/** Room in the bounds of a mesh whose vertices move. */
const SWAY = 1.5;
/** A centre, a radius, and 1 for a small plant. */
const SPHERE_FLOATS = 5;

interface Part {
  /** Absent if the engine draws it. */
  batch: Batch | undefined;
  transforms: Float32Array;
  spheres: Float64Array;
}

interface Caster {
  readonly tracked: Tracked;
  parts: Part[];
  /** Whether it was shown, marked and deforming, and the policy's version, when it was read. */
  state: number;
  /** Its instances' version if a feature fills it, and its pose if it deforms. */
  castVersion: number;
  pose: number;
  deforms: boolean;
  changedIn: number;
  /** Its place in the list. */
  index: number;
}

/** The casters that one cascade can see, as of one placing of it. */
interface Sight {
  readonly casters: Set<Caster>;
  placing: number;
}

export class Casters {
  /** What `cull` found. */
  readonly batches: Batch[] = [];
  readonly meshes: object[] = [];
  readonly #engine: SunEngine;
  readonly #policy: CasterPolicy;
  readonly #frame: Frame;
  readonly #cascades: readonly Cascade[];
  readonly #sights: Sight[];
  readonly #release: (drawn: object) => void;
  readonly #batches = new WeakMap<SurveyedMaterial, WeakMap<Geometry, Batch>>();
  readonly #known = new Map<Tracked, Caster>();
  readonly #list: Caster[] = [];
  readonly #unread = new Set<Tracked>();
  /** Those with a material that has not been surveyed yet. */
  readonly #early = new Set<Tracked>();
  /** Those that can change with no word from the survey. */
  readonly #lively = new Set<Caster>();
  #turn = 0;
  #frames = 0;

  constructor(
    engine: SunEngine,
    policy: CasterPolicy,
    frame: Frame,
    cascades: readonly Cascade[],
    release: (drawn: object) => void,
  ) {
    this.#engine = engine;
    this.#policy = policy;
    this.#frame = frame;
    this.#cascades = cascades;
    this.#sights = cascades.map(() => ({ casters: new Set(), placing: -1 }));
    this.#release = release;
    for (const tracked of engine.host.context.survey?.tracker.all ?? []) this.note(tracked);
  }

  /** It has come, changed or gone. */
  note(tracked: Tracked): void {
    if (tracked.materials.length || this.#known.has(tracked)) this.#unread.add(tracked);
    else this.#unread.delete(tracked);
  }

  surveyed(): void {
    for (const tracked of this.#early) this.#unread.add(tracked);
  }

  /** Once a frame. */
  check(): void {
    const list = this.#list;
    this.#frames++;
    for (let asked = Math.min(ASKED_A_FRAME, list.length); asked > 0; asked--)
      this.#ask(list[(this.#turn = (this.#turn + 1) % list.length)]);
    this.#lively.forEach(this.#watch);
    if (!this.#unread.size) return;
    const deadlineMs = performance.now() + READING_MS;
    let count = 0;
    for (const tracked of this.#unread) {
      this.#read(tracked);
      // A small scene is always read whole, or a slow machine would draw its shadows a frame late.
      if (++count > ASKED_A_FRAME / 4 && performance.now() > deadlineMs) break;
    }
  }

  /** Asks and reads every caster, however many there are. */
  *checkingAll(): Work {
    for (const caster of this.#list.slice()) yield this.#ask(caster);
    this.#lively.forEach(this.#watch);
    for (const tracked of Array.from(this.#unread)) yield this.#read(tracked);
  }

  cull(cascade: Cascade, toClip: Float64Array): void {
    const { batches, meshes } = this;
    const sight = this.#sights[cascade.index];
    if (sight.placing !== cascade.placings) {
      sight.placing = cascade.placings;
      sight.casters.clear();
      for (const caster of this.#list) if (this.#seesAny(cascade, caster.parts)) sight.casters.add(caster);
    }
    for (const batch of batches) batch.count = 0;
    batches.length = meshes.length = 0;
    const { steepest } = this.#policy.ground;
    for (const { tracked, parts, deforms } of sight.casters) {
      if (deforms) meshes.push(tracked.mesh);
      // Ground's sunny faces shade nothing. Only its back faces cast, and a high sun leaves it none.
      if (deforms || (steepest.get(tracked.mesh) ?? 1) < -this.#frame.axisZ[1] - 1e-6) continue;
      for (const { batch, transforms, spheres } of parts) {
        for (let i = 0; i < transforms.length / 16; i++) {
          if (!this.#sees(cascade, spheres, i * SPHERE_FLOATS)) continue;
          const empty = !batch!.count;
          batch!.add(toClip, transforms, 16 * i, phaseOf(placeOf(transforms, 16 * i)));
          if (empty && batch!.count) batches.push(batch!);
        }
      }
    }
  }

  #sees(cascade: Cascade, spheres: Float64Array, at: number): boolean {
    if (cascade.index && spheres[at + 4]) return false;
    const { axisX, axisY, axisZ } = this.#frame;
    const x = spheres[at];
    const y = spheres[at + 1];
    const z = spheres[at + 2];
    return cascade.sees(along(axisX, x, y, z), along(axisY, x, y, z), along(axisZ, x, y, z), spheres[at + 3]);
  }

  #seesAny(cascade: Cascade, parts: readonly Part[]): boolean {
    for (let i = 0; i < parts.length; i++) {
      const { spheres } = parts[i];
      for (let at = 0; at < spheres.length; at += SPHERE_FLOATS) if (this.#sees(cascade, spheres, at)) return true;
    }
    return false;
  }

  #stateOf({ mesh, writhes }: Tracked): number {
    const { context } = this.#engine.host;
    const own = context.facts.meshes.get(mesh);
    const { camera } = context.viewers.all[0];
    const shown = own
      ? !!own.casts?.()
      : this.#engine.isShown(mesh) && (!camera || this.#engine.host.sees(camera, mesh));
    // Vertices that are rewritten all the time are drawn from the engine's own buffers, and not uploaded again.
    const deforms = shown && !own?.still && (writhes || this.#engine.deforms(mesh));
    return +shown + 2 * +deforms + 4 * +this.#policy.isMarked(mesh) + 8 * this.#policy.version;
  }

  #ask({ tracked, state }: Caster): void {
    if (!tracked.materials.length || this.#stateOf(tracked) !== state) this.#unread.add(tracked);
  }

  readonly #watch = (caster: Caster): void => {
    const { mesh, materials } = caster.tracked;
    if (!materials.length) return;
    const own = this.#engine.host.context.facts.meshes.get(mesh);
    if (own && (own.castVersion?.() ?? 0) !== caster.castVersion) this.#unread.add(caster.tracked);
    else if (own) this.#ask(caster);
    if (!caster.deforms) return;
    const pose = this.#engine.poseOf(mesh);
    if (pose !== caster.pose) this.#disturb(caster, 'soon');
    caster.pose = pose;
  };

  #read(tracked: Tracked): void {
    const { mesh, materials } = tracked;
    this.#unread.delete(tracked);
    this.#early.delete(tracked);
    if (!materials.length) return this.#forget(tracked);
    const caster = remember(this.#known, tracked, this.#adopt);
    const own = this.#engine.host.context.facts.meshes.get(mesh);
    const state = this.#stateOf(tracked);
    const deforms = !!(state & 2);
    const parts = state & 1 ? this.#partsOf(tracked, deforms) : [];
    const same = (part: Part, i: number): boolean =>
      part.batch === caster.parts[i].batch &&
      isSameList(part.transforms, caster.parts[i].transforms) &&
      isSameList(part.spheres, caster.parts[i].spheres);
    if (tracked.writhes || parts.length !== caster.parts.length || !parts.every(same)) {
      this.#replaceParts(
        caster,
        parts,
        state === caster.state && this.#frames - caster.changedIn === 1 ? 'soon' : 'now',
      );
      caster.changedIn = this.#frames;
    }
    const pose = deforms ? this.#engine.poseOf(mesh) : 0;
    if (pose !== caster.pose) this.#disturb(caster, 'soon');
    Object.assign(caster, { state, deforms, pose, castVersion: own?.castVersion?.() ?? 0 });
    if (deforms || own?.casts) this.#lively.add(caster);
    else this.#lively.delete(caster);
  }

  readonly #adopt = (tracked: Tracked): Caster => {
    const unread = { state: -1, castVersion: 0, pose: 0, deforms: false, changedIn: -Infinity };
    const caster = { tracked, parts: [], index: this.#list.length, ...unread };
    this.#list.push(caster);
    return caster;
  };

  #forget(tracked: Tracked): void {
    const caster = this.#known.get(tracked);
    if (!caster) return;
    this.#replaceParts(caster, [], 'now');
    this.#known.delete(tracked);
    this.#lively.delete(caster);
    const last = this.#list.pop()!;
    if (last !== caster) this.#list[(last.index = caster.index)] = last;
  }

  #partsOf(tracked: Tracked, deforms: boolean): Part[] {
    const { host } = this.#engine;
    const { mesh, materials } = tracked;
    if (host.describeMesh(mesh).decoration) return [];
    return [...new Set(materials)].flatMap((material) => {
      const surveyed = this.#policy.materials.get(material);
      if (!surveyed) return (this.#early.add(tracked), []);
      const byGeometry = remember(this.#batches, surveyed, () => new WeakMap<Geometry, Batch>());
      return host
        .readInstances(mesh, material)
        .filter(
          ({ hidden, geometry, transforms }) => !hidden && this.#policy.casts(mesh, surveyed, geometry, transforms),
        )
        .map(({ geometry, transforms }) => ({
          batch: deforms ? undefined : remember(byGeometry, geometry, () => new Batch(geometry, surveyed, host)),
          transforms,
          spheres: this.#spheres(surveyed, geometry, transforms, deforms ? SWAY : 1),
        }));
    });
  }

  /** A NaN in the geometry or a matrix gives a sphere that no cascade sees. */
  #spheres({ role }: SurveyedMaterial, geometry: Geometry, m: Float32Array, room: number): Float64Array {
    const { centre } = boundsOf(geometry);
    const spheres = new Float64Array((m.length / 16) * SPHERE_FLOATS);
    for (let at = 0, to = 0; at < m.length; at += 16, to += SPHERE_FLOATS) {
      for (let i = 0; i < 3; i++)
        spheres[to + i] =
          m[at + i] * centre[0] + m[at + 4 + i] * centre[1] + m[at + 8 + i] * centre[2] + m[at + 12 + i];
      spheres[to + 3] = radiusOf(geometry, m, at) * room;
      spheres[to + 4] = +this.#policy.isSmall(role, geometry, m, at);
    }
    return spheres;
  }

  #replaceParts(caster: Caster, parts: Part[], when: 'soon' | 'now'): void {
    this.#disturb(caster, when);
    for (const { batch } of parts) if (batch) batch.users++;
    for (const { batch } of caster.parts) if (batch && !--batch.users) this.#release(batch);
    if (caster.deforms && !parts.length) this.#release(caster.tracked.mesh);
    caster.parts = parts;
    for (const cascade of this.#cascades) {
      const { casters } = this.#sights[cascade.index];
      if (this.#seesAny(cascade, parts)) casters.add(caster);
      else casters.delete(caster);
    }
    this.#disturb(caster, when);
  }

  /** Has the cascades that see a caster drawn again. */
  #disturb(caster: Caster, when: 'soon' | 'now'): void {
    for (let i = 0; i < this.#cascades.length; i++) {
      const cascade = this.#cascades[i];
      if (cascade.redraw !== 'now' && this.#sights[i].casters.has(caster)) cascade.redraw = when;
    }
  }
}

/** A whole number from an instance's matrix, so that its dither is the same in whichever buffer and order it comes. */
const placeOf = (m: Float32Array, at: number): number =>
  (m[at + 12] * 7919 + m[at + 13] * 2731 + m[at + 14] * 5003 + m[at] * 613 + m[at + 2] * 1321 + m[at + 9] * 997) | 0;
