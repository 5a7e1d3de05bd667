/** Keeps each mesh's placements, and decides how much of a mesh that is still changing can be believed. */
import { boundsOf, middleOf, radiusOf } from '../../core/bounds.ts';
import { concat, isSameList } from '../../core/lists.ts';
import { hashNumbers } from '../../core/maths.ts';
import type { Geometry } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import type { Instances, MeshFacts, SceneHost } from '../host.ts';
import type { Placement } from '../placements.ts';
import { isPlant, type Role } from '../roles/classify.ts';
import type { Tracked } from '../tracker.ts';
import { CullingMemory, poseOf, type Surroundings } from './culling.ts';
import { eachInstance, instancesWhere, NO_INSTANCES, spotOf, spotsOf } from './spots.ts';

/** A plant or a terrain that has moved by less than this share of its radius is swaying where it stood. */
const SWAY_SHARE = 0.1;
/** Where fewer of a mesh's plants than this stand at spots that are known, they are flying, as falling leaves do. */
const LEAST_KNOWN_SHARE = 0.25;

/** One geometry of one mesh, as it was last read. */
interface Slot extends Instances {
  material: object;
  facts: MeshFacts;
  /** The part of `transforms` that stood still. */
  steady: Float32Array;
  placement: Placement;
  pose: number[];
  culling?: CullingMemory;
  /** Its plants were at unknown spots. */
  flew?: boolean;
}

type Reading = Omit<Slot, 'steady' | 'placement' | 'pose'>;

const isInstanced = ({ transforms }: Instances): boolean => transforms.length !== 16;
const sameFacts = (a: MeshFacts, b: MeshFacts): boolean =>
  a.visible === b.visible && a.decoration === b.decoration && a.animated === b.animated && a.name === b.name;

function faultOf(name: string, geometry: Geometry, transforms: Float32Array): string | undefined {
  let sum = 0;
  for (let i = 0; i < transforms.length; i++) sum += transforms[i];
  if (!Number.isFinite(sum)) return `the mesh "${name}" has a NaN or infinite position, rotation or scale`;
  const finite = !geometry.positions.length || Number.isFinite(boundsOf(geometry).radius);
  return finite ? undefined : `the mesh "${name}" has NaN or infinite vertices`;
}

function hasTravelled(before: Instances, now: Instances): boolean {
  const [x, y, z] = [0, 1, 2].map(
    (axis) => middleOf(now.geometry, now.transforms, 0, axis) - middleOf(before.geometry, before.transforms, 0, axis),
  );
  return Math.hypot(x, y, z) > SWAY_SHARE * radiusOf(now.geometry, now.transforms, 0);
}

/** Games hide an instance by scaling it to nothing. */
const hasSize = (m: Float32Array, at: number): boolean =>
  m[at] !== 0 || m[at + 1] !== 0 || m[at + 2] !== 0 || m[at + 5] !== 0;

function* occupiedBy(parts: Iterable<Instances & { facts?: MeshFacts }>): Work<Set<number>> {
  const spots = new Set<number>();
  for (const { transforms, facts } of parts)
    if (!facts || (facts.visible && !facts.decoration)) yield* spotsOf(transforms, spots);
  return spots;
}

function once<Result>(start: () => Work<Result>): () => Work<Result> {
  let result: Result | undefined;
  return function* () {
    return (result ??= yield* start());
  };
}

export class MeshBook {
  readonly #host: SceneHost;
  readonly #roleOf: (material: object) => Role | undefined;
  readonly #slots = new Map<Tracked, Slot[]>();
  readonly #declared = new Map<Tracked, Placement[]>();

  constructor(host: SceneHost, roleOf: (material: object) => Role | undefined) {
    this.#host = host;
    this.#roleOf = roleOf;
  }

  has(tracked: Tracked): boolean {
    return this.#slots.has(tracked) || this.#declared.has(tracked);
  }

  /** It was in motion when it was last read. */
  moves(tracked: Tracked): boolean {
    return !!this.#slots.get(tracked)?.every(({ placement }) => placement.moves);
  }

  *placements(): Generator<Placement> {
    for (const slots of this.#slots.values()) for (const { placement } of slots) yield placement;
    for (const placements of this.#declared.values()) yield* placements;
  }

  /** Reads these meshes, each with whether it is at rest. True if any placement has changed. */
  *read(meshes: ReadonlyMap<Tracked, boolean>): Work<boolean> {
    const { context } = this.#host;
    const readings = new Map<Tracked, Reading[]>();
    let changed = false;
    // All are read before any is judged, since a tree that has left one may have entered another.
    for (const tracked of meshes.keys()) {
      const own = context.facts.meshes.get(tracked.mesh);
      if (tracked.materials.length && !own) readings.set(tracked, yield* this.#readMesh(tracked));
      else changed = this.#slots.delete(tracked) || changed;
      changed = this.#declared.delete(tracked) || changed;
      if (own && tracked.materials.length) changed = !!this.#declared.set(tracked, own.placements);
      yield;
    }

    const known = once(() =>
      occupiedBy(this.#all((slots) => slots.map(({ placement }) => ({ ...placement, slot: 0 })))),
    );
    const around: Surroundings = {
      viewers: context.viewers.all,
      occupied: once(() => occupiedBy(this.#all((slots, tracked) => readings.get(tracked) ?? slots, readings))),
    };
    const pose = poseOf(around.viewers);
    const judged = new Map<Tracked, Slot[]>();
    for (const [tracked, read] of readings) {
      const before = this.#slots.get(tracked) ?? [];
      const slots: Slot[] = [];
      for (const reading of read) {
        const old = before.find(({ material, slot }) => material === reading.material && slot === reading.slot);
        const steady = meshes.get(tracked) ? reading.transforms : yield* this.#steadyPart(reading, old, known);
        if (steady === 'as before') slots.push({ ...old!, flew: reading.flew });
        else slots.push(yield* place(tracked.mesh, reading, steady, old, old?.pose ?? pose, around));
      }
      changed ||= slots.length !== before.length || slots.some((slot, i) => slot.placement !== before[i].placement);
      judged.set(tracked, slots);
      yield;
    }
    // What one mesh remembers may depend on another, since a tree may have moved to another ring.
    const anyInstanced = [...meshes.keys()].some(({ instanceCount }) => instanceCount);
    for (const [tracked, slots] of anyInstanced ? this.#slots : []) {
      if (readings.has(tracked) || !tracked.instanceCount) continue;
      for (const [i, slot] of slots.entries()) {
        if (!slot.culling?.remembersAny || slot.placement.moves) continue;
        slots[i] = yield* place(tracked.mesh, slot, slot.steady, slot, pose, around);
        changed ||= slots[i].placement !== slot.placement;
      }
    }
    for (const [tracked, slots] of judged) this.#slots.set(tracked, slots);
    return changed;
  }

  /** Only what is instanced, since a mesh that merely has its origin at a felled tree's spot is not that tree. */
  *#all<Part extends Instances>(
    partsOf: (slots: Slot[], tracked: Tracked) => Part[],
    fresh?: ReadonlyMap<Tracked, Part[]>,
  ): Generator<Part> {
    for (const [tracked, slots] of this.#slots) if (tracked.instanceCount) yield* partsOf(slots, tracked);
    for (const [tracked, parts] of fresh ?? []) if (tracked.instanceCount && !this.#slots.has(tracked)) yield* parts;
  }

  *#readMesh({ mesh, materials }: Tracked): Work<Reading[]> {
    const facts = this.#host.describeMesh(mesh);
    const parts = [...new Set(materials)].flatMap((material) =>
      this.#host
        .readInstances(mesh, material)
        .map((part) => ({ ...part, material, facts: part.hidden ? { ...facts, visible: false } : facts })),
    );
    for (const part of parts) {
      const { transforms } = part;
      // Measuring a large mesh is a step of its own.
      yield;
      yield void boundsOf(part.geometry);
      if (isInstanced(part)) part.transforms = yield* instancesWhere(transforms, (at) => hasSize(transforms, at));
    }
    return parts;
  }

  /** What stands still of a mesh that keeps changing, or nothing if it is in motion as a whole. */
  *#steadyPart(
    now: Reading,
    old: Slot | undefined,
    known: () => Work<ReadonlySet<number>>,
  ): Work<Float32Array | 'as before' | undefined> {
    const role = this.#roleOf(now.material) ?? 'other';
    const natural = isPlant(role) || role === 'ground';
    const { transforms } = now;
    if (!isInstanced(now) && !(old && isInstanced(old))) {
      if (!old) return undefined;
      const stays = natural
        ? !hasTravelled(old, now)
        : now.geometry === old.geometry && isSameList(transforms, old.transforms);
      if (stays) return old.placement.moves ? transforms : 'as before';
      return role === 'ground' ? transforms : undefined;
    }
    if (!natural) {
      const seen = concat([old?.transforms ?? NO_INSTANCES, old?.placement.transforms ?? NO_INSTANCES]);
      const matrices = new Set<number>();
      yield* eachInstance(seen, (at) => matrices.add(hashNumbers(0, seen.subarray(at, at + 16))));
      return yield* instancesWhere(transforms, (at) => matrices.has(hashNumbers(0, transforms.subarray(at, at + 16))));
    }
    const own = yield* spotsOf(old?.transforms ?? NO_INSTANCES);
    const stayed = yield* instancesWhere(transforms, (at) => own.has(spotOf(transforms, at)));
    // Plants that sway, and billboards that turn, are all at their old spots.
    if (old?.steady.length === transforms.length && stayed === transforms && !old.placement.moves) return 'as before';
    const occupied = yield* known();
    const familiar = yield* instancesWhere(transforms, (at) => occupied.has(spotOf(transforms, at)));
    if (Math.max(familiar.length, stayed.length) >= LEAST_KNOWN_SHARE * transforms.length) return transforms;
    now.flew = true;
    return old && !old.flew ? 'as before' : undefined;
  }
}

/** `steady` is absent for a mesh that is in motion. The old placement is kept if nothing about it has changed. */
function* place(
  mesh: object,
  reading: Reading,
  steady: Float32Array | undefined,
  old: Slot | undefined,
  pose: number[],
  around: Surroundings,
): Work<Slot> {
  const { facts, material, geometry } = reading;
  const fault = faultOf(facts.name, geometry, reading.transforms);
  const moves = !steady;
  let transforms = steady ?? reading.transforms;
  let { culling } = old ?? {};
  if (old && steady && !fault && !old.placement.fault && (culling || isInstanced(old) || isInstanced(reading))) {
    // The memory starts at the first change, so that a still forest pays nothing for it.
    culling ??= new CullingMemory(pose);
    transforms = yield* culling.standing(old.steady, steady, around);
  }
  const before = old?.placement;
  const inPlace = !!before && before.moves === moves && (moves || isSameList(before.transforms, transforms));
  const wasVisible = facts.visible || (!!before?.wasVisible && (inPlace || !!culling) && !before.moves);
  const same = inPlace && (moves || before.geometry === geometry) && before.fault === fault && sameFacts(before, facts);
  const placement = same ? before : { ...facts, mesh, material, geometry, transforms, fault, moves, wasVisible };
  return { ...reading, steady: steady ?? NO_INSTANCES, placement, pose, culling };
}
