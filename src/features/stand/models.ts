/** Reads the user's models, or finds them in the scene, as upright plants with their feet at the origin. */
import { pause, type Work } from '../../core/slices.ts';
import { eachIndex, eachItem, sorted } from '../../core/steps.ts';
import { hashNumbers, placeInstances } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import { LookReader, type ReadLook } from '../../scene/looks.ts';
import { groupByGeometry, mergedPart } from '../../scene/placements.ts';
import { isPlant } from '../../scene/roles/classify.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { Geometry } from '../../core/part.ts';
import { assemble, type Assembled } from './assemble.ts';
import type { StandEngine } from './engine.ts';
import type { Model } from './options.ts';
import { invertLinear, mirrors } from './shape.ts';

/** One geometry of one of the user's meshes. */
export interface Source {
  mesh: object;
  material: object;
  geometry: Geometry;
  /** From the mesh's space to the plant's. */
  transforms: Float32Array;
}

export interface ModelPart extends Assembled {
  mesh: object;
  material: object;
  read: ReadLook;
}

const TEXTURE_PATIENCE_MS = 30_000;

/** Every instance of a model's meshes. With `fromOrigin`, they are measured from where its first node stands. */
export function sourcesOf(engine: StandEngine, model: Model, name: string, fromOrigin: boolean): Source[] {
  const nodes = [model].flat().map((node) => engine.readNode(node));
  if (!nodes.every((node) => !!node))
    throw new TypeError(`plantForest: ${name} must be a mesh, a parent of meshes, or a list of these.`);
  const seen = new Map<object, Set<object>>();
  const sources = nodes
    .flatMap(({ drawables }) => drawables)
    .filter(([mesh, material]) => remember(seen, mesh, () => new Set()).size < seen.get(mesh)!.add(material).size)
    .flatMap(([mesh, material]) =>
      engine.host.readInstances(mesh, material).map((read) => ({ mesh, material, ...read })),
    )
    .filter(({ geometry, transforms, hidden }) => geometry.indices?.length && transforms.length && !hidden);
  if (!sources.length) throw new RangeError(`plantForest: ${name} has no triangles.`);
  for (const { transforms } of fromOrigin ? sources : [])
    for (let i = 0; i < transforms.length; i++)
      if (i % 16 >= 12 && i % 16 < 15) transforms[i] -= nodes[0].origin[i % 4];
  return sources;
}

export class ModelReader {
  readonly #engine: StandEngine;
  readonly #reader: LookReader;
  readonly #looks = new Map<object, Promise<ReadLook>>();

  constructor(engine: StandEngine) {
    this.#engine = engine;
    this.#reader = new LookReader(engine.host);
  }

  /** One part for each material, however many meshes the model has. */
  async read(sources: readonly Source[], name: string): Promise<ModelPart[]> {
    const looks = new Map<object, ReadLook>();
    for (const { material } of sources)
      looks.set(material, await remember(this.#looks, material, () => this.#readLook(material)));
    const pieces = sources.map(({ mesh, material, ...placed }) => {
      const read = looks.get(material)!;
      return {
        ...placed,
        mesh,
        material,
        read,
        look: read.look,
        name: (mesh as { name?: string }).name || name,
        attributes: this.#engine.readAttributes(mesh),
      };
    });
    return assemble(pieces, `plantForest: ${name}`);
  }

  async #readLook(material: object): Promise<ReadLook> {
    const read = await this.#reader.read(material);
    const deadline = performance.now() + TEXTURE_PATIENCE_MS;
    while (!read.waitingFor.every((texture) => this.#engine.host.describeTexture(texture))) {
      if (performance.now() > deadline)
        throw new Error(`plantForest: a texture of the material "${read.look.name}" has not loaded.`);
      await pause(30);
    }
    return read.waitingFor.length ? this.#reader.read(material) : read;
  }
}

export interface Repeated {
  sources: Source[];
  /** Where each copy stands. */
  matrices: Float32Array;
  meshes: object[];
}

/** How nearly one of a matrix's axes points up. */
const uprightnessOf = (m: Float32Array): number =>
  Math.max(...[0, 4, 8].map((at) => Math.abs(m[at + 1]) / Math.hypot(m[at], m[at + 1], m[at + 2])));

/** Plants that stand in a scene more than once. Parts that stand in all the same places are one plant. */
export function* findingRepeated(materials: readonly SurveyedMaterial[]): Work<Repeated[]> {
  const plants = new Map<string, Repeated & { toPlant: Float32Array }>();
  for (const { role, look, material, placements } of materials) {
    if (!isPlant(role)) continue;
    const standing = placements.filter(
      ({ visible, decoration, animated, moves, fault }) => visible && !(decoration || animated || moves || fault),
    );
    for (const group of groupByGeometry(standing).values()) {
      const { geometry, transforms } = mergedPart(look, group);
      const unsorted: Float32Array[] = [];
      yield* eachIndex(transforms.length / 16, (i) => unsorted.push(transforms.subarray(16 * i, 16 * i + 16)));
      if (unsorted.length < 2) continue;
      const copies = yield* sorted(unsorted, (a, b) => a[12] - b[12] || a[14] - b[14] || a[13] - b[13]);
      // The most upright copy's turn, scale and mirror go into the model.
      let [first, most, hash, mirrored] = [copies[0], uprightnessOf(copies[0]), 0, 0];
      yield* eachItem(copies, (m) => {
        const uprightness = uprightnessOf(m);
        if (uprightness > most) [first, most] = [m, uprightness];
        hash = hashNumbers(hash, m);
        mirrored += +mirrors(m);
      });
      if (mirrored % copies.length) continue;
      const key = `${copies.length} ${hash}`;
      if (!plants.has(key)) {
        const [inverse, matrices] = [invertLinear(first), new Float32Array(transforms.length)];
        yield* eachItem(copies, (m, i) => matrices.set(placeInstances(m, inverse, 1), 16 * i));
        plants.set(key, { sources: [], meshes: [], matrices, toPlant: first.slice().fill(0, 12, 15) });
      }
      const plant = plants.get(key)!;
      const meshes = group.map(({ mesh }) => mesh);
      plant.sources.push({ mesh: meshes[0], material, geometry, transforms: plant.toPlant });
      plant.meshes = plant.meshes.concat(meshes);
    }
  }
  return [...plants.values()].filter(({ matrices }) => matrices.every(Number.isFinite));
}
