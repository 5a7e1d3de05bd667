/** Reads where one mesh stands, and keeps a game's own culling from passing for a change in the forest. */
import type { MeshFacts, SceneHost } from './host.ts';
import { hashNumbers } from '../core/maths.ts';
import type { Geometry } from '../core/part.ts';

/** One geometry of one mesh. */
export interface Placement extends MeshFacts {
  mesh: object;
  material: object;
  geometry: Geometry;
  transforms: Float32Array;
  /** It has been seen in motion. `transforms` is where it last stood still. */
  moves: boolean;
  wasVisible: boolean;
  /** Why it cannot be used, naming the mesh. */
  fault?: string;
  /** It is given for the light field alone, and is too far off for any other work. */
  distant?: boolean;
}

/** What a capability says of a mesh that it culls and refills itself. Surveys take this, and not what is drawn. */
export interface Contribution {
  /** Changes with `placements`. */
  version: number;
  placements: Placement[];
  /** Whether it is in the sun's maps now, whatever the camera draws. */
  casts?(): boolean;
  /** Its vertices stay in place, although its material can move them. */
  still?: boolean;
}

export const contributions: WeakMap<object, Contribution> = new WeakMap();

/** The instances that a mesh has ever had, by a hash of their matrices. */
interface History {
  instances: Map<number, { matrix: Float32Array; lastSeen: number }>;
  reads: number;
  culled: boolean;
}

/** Meshes that oldgrowth adds for show, such as hanging moss. They are lit, but are no part of the forest. */
export const decorations: WeakSet<object> = new WeakSet();

const histories = new WeakMap<Placement, History>();
const finiteGeometries = new WeakSet<Geometry>();

function isFinite(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

function faultOf(name: string, geometry: Geometry, transforms: Float32Array): string | undefined {
  if (!isFinite(transforms)) return `the mesh "${name}" has a NaN or infinite position, rotation or scale`;
  if (!finiteGeometries.has(geometry) && !isFinite(geometry.positions))
    return `the mesh "${name}" has NaN or infinite vertices`;
  finiteGeometries.add(geometry);
  return undefined;
}

/** A felled tree stays gone. Once an instance comes back, the game is culling, and all that it has shown count. */
function withCulledInstances(transforms: Float32Array, history: History): Float32Array {
  history.reads++;
  for (let at = 0; at < transforms.length; at += 16) {
    const matrix = transforms.subarray(at, at + 16);
    const key = hashNumbers(0, matrix) * 1024 + (hashNumbers(0, matrix.subarray(12, 13)) % 1024);
    const known = history.instances.get(key);
    if (known && known.lastSeen < history.reads - 1) history.culled = true;
    if (known) known.lastSeen = history.reads;
    else history.instances.set(key, { matrix: matrix.slice(), lastSeen: history.reads });
  }
  if (!history.culled) return transforms;
  const all = new Float32Array(history.instances.size * 16);
  [...history.instances.values()].forEach(({ matrix }, i) => all.set(matrix, i * 16));
  return all;
}

export function readPlacements(
  host: SceneHost,
  mesh: object,
  materials: readonly object[],
  before: readonly Placement[],
): Placement[] {
  if (contributions.has(mesh)) return contributions.get(mesh)!.placements;
  const facts = host.describeMesh(mesh);
  facts.decoration ||= decorations.has(mesh);
  return materials.flatMap((material) =>
    host.readInstances(mesh, material).map(({ geometry, transforms }) => {
      const old = before.find((other) => other.material === material && other.geometry === geometry);
      const fault = faultOf(facts.name, geometry, transforms);
      const wasVisible = facts.visible || !!old?.wasVisible;
      const placement = { ...facts, mesh, material, geometry, transforms, fault, wasVisible, moves: !!old?.moves };
      const instanced = transforms.length !== 16 || (old && (old.transforms.length !== 16 || histories.has(old)));
      if (old && instanced && !fault && !decorations.has(mesh)) {
        // The history starts at the first change, so that a still forest pays nothing for it.
        const history = histories.get(old) ?? { instances: new Map(), reads: 0, culled: false };
        if (!history.reads) withCulledInstances(old.transforms, history);
        placement.transforms = withCulledInstances(transforms, history);
        histories.set(placement, history);
      }
      return placement;
    }),
  );
}
