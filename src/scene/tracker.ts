/** Notices meshes and materials that come, go and move, without allocating in a frame in which none does. */
import type { SceneHost } from './host.ts';
import { contributions } from './placements.ts';

export interface TrackedMesh {
  readonly mesh: object;
  readonly materials: object[];
  /** The pass in which each material was last seen. */
  readonly seenIn: number[];
  fingerprint: number;
  /** Polls in a row in which it changed. */
  restless: number;
  /** It has changed since it was last read. */
  stale: boolean;
}

export interface TrackerListener {
  materialAdded(material: object): void;
  materialRemoved(material: object): void;
}

export class Tracker {
  readonly meshes: Map<object, TrackedMesh> = new Map();
  /** Something has changed and come to rest. The reader clears it. */
  changed = false;
  readonly #host: SceneHost;
  readonly #listener: TrackerListener;
  readonly #uses = new Map<object, number>();
  #pass = 0;
  #seen = 0;
  #known = 0;

  constructor(host: SceneHost, listener: TrackerListener) {
    this.#host = host;
    this.#listener = listener;
  }

  get materials(): Iterable<object> {
    return this.#uses.keys();
  }

  /** Finds what was added or removed. Cheap enough for every frame. */
  scan(): void {
    this.#pass++;
    this.#seen = 0;
    this.#host.forEachDrawable(this.#visit);
    if (this.#seen < this.#known) this.meshes.forEach(this.#sweep);
  }

  /** Finds what has moved. A change counts once the mesh has been still for one more poll. */
  poll(): void {
    this.meshes.forEach(this.#compare);
  }

  readonly #visit = (mesh: object, material: object): void => {
    let tracked = this.meshes.get(mesh);
    if (!tracked) {
      tracked = {
        mesh,
        materials: [],
        seenIn: [],
        fingerprint: this.#fingerprint(mesh),
        restless: 0,
        stale: true,
      };
      this.meshes.set(mesh, tracked);
    }
    let index = tracked.materials.indexOf(material);
    if (index < 0) {
      index = tracked.materials.push(material) - 1;
      this.changed = tracked.stale = true;
      this.#count(material, 1);
    }
    if (tracked.seenIn[index] !== this.#pass) this.#seen++;
    tracked.seenIn[index] = this.#pass;
  };

  readonly #sweep = (tracked: TrackedMesh): void => {
    for (let i = tracked.materials.length - 1; i >= 0; i--) {
      if (tracked.seenIn[i] === this.#pass) continue;
      tracked.seenIn.splice(i, 1);
      this.changed = tracked.stale = true;
      this.#count(tracked.materials.splice(i, 1)[0], -1);
    }
    if (!tracked.materials.length) this.meshes.delete(tracked.mesh);
  };

  readonly #compare = (tracked: TrackedMesh): void => {
    const fingerprint = this.#fingerprint(tracked.mesh);
    if (fingerprint !== tracked.fingerprint) {
      tracked.fingerprint = fingerprint;
      tracked.stale = true;
      // The second change in a row tells a mover from a thing that was put somewhere else.
      if (++tracked.restless === 2) this.changed = true;
    } else if (tracked.restless) {
      tracked.restless = 0;
      this.changed = true;
    }
  };

  #fingerprint(mesh: object): number {
    return contributions.get(mesh)?.version ?? this.#host.fingerprint(mesh);
  }

  #count(material: object, change: number): void {
    const uses = (this.#uses.get(material) ?? 0) + change;
    this.#known += change;
    if (uses) this.#uses.set(material, uses);
    else this.#uses.delete(material);
    if (!uses) this.#listener.materialRemoved(material);
    else if (uses === 1 && change > 0) this.#listener.materialAdded(material);
  }
}
