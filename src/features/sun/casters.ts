/** Follows the casters from frame to frame, tells each cascade when one in it has changed, and culls them for it. */
import { remember } from '../../core/remember.ts';
import { contributions } from '../../scene/placements.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { TrackedMesh } from '../../scene/tracker.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Geometry } from '../../core/part.ts';
import { Batch, phaseOf } from './batches.ts';
import type { Cascade } from './cascades.ts';
import type { SunEngine } from './engine.ts';
import { along, type Frame } from './frame.ts';
import type { CasterPolicy } from './policy.ts';

/** Instances at rest that are looked at in one frame. A larger scene takes turns, over at most `LONGEST_ROUND`. */
const CHECKS_A_FRAME = 2048;
const LONGEST_ROUND = 16;
/** Frames after a change in which a caster is still looked at every time. */
const RESTLESS_FRAMES = 8;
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
  readonly id: number;
  readonly tracked: TrackedMesh;
  parts: Part[];
  fingerprint: number;
  /** All else that was true when it was read. */
  state: number;
  marked: boolean;
  policyVersion: number;
  deforms: boolean;
  changedIn: number;
  /** A bit for each cascade that it was drawn into. */
  drawnInto: number;
}

export class Casters {
  /** What `cull` found. */
  readonly batches: Batch[] = [];
  readonly meshes: object[] = [];
  readonly #engine: SunEngine;
  readonly #policy: CasterPolicy;
  readonly #frame: Frame;
  readonly #cascades: readonly Cascade[];
  readonly #release: (drawn: object) => void;
  readonly #batches = new WeakMap<SurveyedMaterial, WeakMap<Geometry, Batch>>();
  readonly #known = new WeakSet<TrackedMesh>();
  readonly #list: Caster[] = [];
  #nextId = 0;
  #instances = 0;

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
    this.#release = release;
  }

  /** `thorough` looks at every caster, however many there are. */
  check(inScene: ReadonlyMap<object, TrackedMesh>, light: object, frame: number, thorough: boolean): void {
    const list = this.#list;
    for (let i = list.length - 1; i >= 0; i--) {
      const caster = list[i];
      if (caster.tracked.materials.length) continue;
      this.#replaceParts(caster, [], 'now');
      list[i] = list[list.length - 1];
      list.pop();
    }
    if (list.length < inScene.size) inScene.forEach(this.#adopt);

    const round = thorough ? 1 : Math.min(Math.ceil(this.#instances / CHECKS_A_FRAME), LONGEST_ROUND) || 1;
    for (let i = 0; i < list.length; i++) {
      const caster = list[i];
      const turn = caster.id + frame;
      const outdated = caster.policyVersion !== this.#policy.version;
      // Babylon answers this by searching a list.
      if (outdated || thorough || turn % (1 + (list.length >> 6)) === 0)
        caster.marked = this.#policy.isMarked(caster.tracked.mesh, light);
      if (outdated || turn % round === 0 || frame - caster.changedIn < RESTLESS_FRAMES)
        this.#compare(caster, frame, outdated);
      if (caster.deforms) this.#disturb(caster.drawnInto, 'soon');
    }
  }

  cull(cascade: Cascade, toClip: Float64Array): void {
    const { batches, meshes } = this;
    for (const batch of batches) batch.count = 0;
    batches.length = meshes.length = 0;
    const bit = 1 << cascade.index;
    for (const caster of this.#list) {
      caster.drawnInto &= ~bit;
      // Ground's sunny faces shade nothing. Only its back faces cast, and a high sun leaves it none.
      if (
        !caster.deforms &&
        (this.#policy.ground.steepest.get(caster.tracked.mesh) ?? 1) < -this.#frame.axisZ[1] - 1e-6
      )
        continue;
      for (const { batch, transforms, spheres } of caster.parts) {
        for (let i = 0; i < transforms.length / 16; i++) {
          if (!this.#sees(cascade, spheres, i * SPHERE_FLOATS)) continue;
          caster.drawnInto |= bit;
          if (!batch) break;
          const empty = !batch.count;
          batch.add(toClip, transforms, 16 * i, phaseOf(i + 7919 * caster.id));
          if (empty && batch.count) batches.push(batch);
        }
      }
      if (caster.deforms && caster.drawnInto & bit) meshes.push(caster.tracked.mesh);
    }
  }

  readonly #adopt = (tracked: TrackedMesh): void => {
    if (this.#known.has(tracked)) return;
    this.#known.add(tracked);
    const unread = { fingerprint: -1, state: -1, marked: false, policyVersion: -1, deforms: false };
    this.#list.push({ id: this.#nextId++, tracked, parts: [], changedIn: -Infinity, drawnInto: 0, ...unread });
  };

  #sees(cascade: Cascade, spheres: Float64Array, at: number): boolean {
    if (cascade.index && spheres[at + 4]) return false;
    const { axisX, axisY, axisZ } = this.#frame;
    const x = spheres[at];
    const y = spheres[at + 1];
    const z = spheres[at + 2];
    return cascade.sees(along(axisX, x, y, z), along(axisY, x, y, z), along(axisZ, x, y, z), spheres[at + 3]);
  }

  #compare(caster: Caster, frame: number, outdated: boolean): void {
    const { mesh, materials } = caster.tracked;
    const own = contributions.get(mesh);
    const shown = own ? !!own.casts?.() : this.#engine.isShown(mesh);
    const deforms = shown && !own?.still && this.#engine.deforms(mesh);
    const state = +shown + 2 * +deforms + 4 * +caster.marked + 8 * materials.length;
    const fingerprint = shown ? this.#engine.host.fingerprint(mesh) : 0;
    const changed = state !== caster.state || fingerprint !== caster.fingerprint;
    if (!changed && !outdated) return;
    const steady = state === caster.state && frame - caster.changedIn === 1;
    if (changed && caster.state >= 0) caster.changedIn = frame;
    const parts = shown ? this.#read(caster, deforms) : [];
    const same = (part: Part, i: number): boolean =>
      part.batch === caster.parts[i].batch && part.spheres.every((value, k) => value === caster.parts[i].spheres[k]);
    if (changed || parts.length !== caster.parts.length || !parts.every(same))
      this.#replaceParts(caster, parts, steady ? 'soon' : 'now');
    Object.assign(caster, { state, fingerprint, deforms, policyVersion: this.#policy.version });
  }

  #read({ tracked: { mesh, materials }, marked }: Caster, deforms: boolean): Part[] {
    const { host } = this.#engine;
    if (host.describeMesh(mesh).decoration) return [];
    return materials.flatMap((material) => {
      const surveyed = this.#policy.materials.get(material);
      if (!surveyed || !this.#policy.casts(mesh, surveyed, marked)) return [];
      const byGeometry = remember(this.#batches, surveyed, () => new WeakMap<Geometry, Batch>());
      return host.readInstances(mesh, material).map(({ geometry, transforms }) => ({
        batch: deforms ? undefined : remember(byGeometry, geometry, () => new Batch(geometry, surveyed, host)),
        transforms,
        spheres: this.#spheres(surveyed, geometry, transforms, deforms ? SWAY : 1),
      }));
    });
  }

  /** A NaN in the geometry or a matrix gives a sphere that no cascade sees. */
  #spheres({ role }: SurveyedMaterial, geometry: Geometry, m: Float32Array, room: number): Float64Array {
    const { centre, radius } = boundsOf(geometry);
    const spheres = new Float64Array((m.length / 16) * SPHERE_FLOATS);
    for (let at = 0, to = 0; at < m.length; at += 16, to += SPHERE_FLOATS) {
      let stretch = 0;
      for (let i = 0; i < 3; i++) {
        spheres[to + i] =
          m[at + i] * centre[0] + m[at + 4 + i] * centre[1] + m[at + 8 + i] * centre[2] + m[at + 12 + i];
        stretch = Math.max(stretch, m[at + 4 * i] ** 2 + m[at + 4 * i + 1] ** 2 + m[at + 4 * i + 2] ** 2);
      }
      spheres[to + 3] = radius * Math.sqrt(stretch) * room;
      spheres[to + 4] = +this.#policy.isSmall(role, geometry, m, at);
    }
    return spheres;
  }

  #replaceParts(caster: Caster, parts: Part[], when: 'soon' | 'now'): void {
    let touched = caster.drawnInto;
    for (const { batch, spheres } of parts) {
      if (batch) batch.users++;
      this.#instances += spheres.length / SPHERE_FLOATS;
      for (const cascade of this.#cascades) {
        const bit = 1 << cascade.index;
        for (let at = 0; at < spheres.length && !(touched & bit); at += SPHERE_FLOATS)
          if (this.#sees(cascade, spheres, at)) touched |= bit;
      }
    }
    for (const { batch, spheres } of caster.parts) {
      this.#instances -= spheres.length / SPHERE_FLOATS;
      if (batch && !--batch.users) this.#release(batch);
    }
    if (caster.deforms && !parts.length) this.#release(caster.tracked.mesh);
    caster.parts = parts;
    this.#disturb(touched, when);
  }

  #disturb(bits: number, when: 'soon' | 'now'): void {
    for (const cascade of this.#cascades)
      if (bits & (1 << cascade.index) && cascade.redraw !== 'now') cascade.redraw = when;
  }
}
