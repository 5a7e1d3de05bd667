/** Reads the user's models, or finds them in the scene, as upright plants with their feet at the origin. */
import { pause } from '../light/copy.ts';
import { placeInstances } from '../patch/maths.ts';
import { remember } from '../patch/remember.ts';
import { LookReader, type ReadLook } from '../scene/looks.ts';
import { mergePlacements, type SurveyedMaterial } from '../scene/survey.ts';
import type { Geometry } from '../tree/part.ts';
import { classifyParts, type Role } from '../tree/roles.ts';
import type { StandEngine } from './engine.ts';
import type { Model } from './options.ts';
import { extentOf, invertLinear, mirrors, transformShape, type PlantPart, type Shape } from './shape.ts';

/** One geometry of one of the user's meshes. */
export interface Source {
  mesh: object;
  material: object;
  geometry: Geometry;
  /** From the mesh's space to the plant's. */
  transforms: Float32Array;
}

export interface ModelPart extends PlantPart {
  name: string;
  mesh: object;
  material: object;
  shape: Shape;
  read: ReadLook;
  role: Role;
  thin: boolean;
}

const TEXTURE_PATIENCE_MS = 30_000;
const MOST_TRIANGLES = 2_000_000;
const UNMOVED = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const unmoved = (): Float32Array => Float32Array.from(UNMOVED);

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
    .filter(({ geometry, transforms }) => geometry.indices?.length && transforms.length);
  if (!sources.length) throw new RangeError(`plantForest: ${name} has no triangles.`);
  for (const { transforms } of fromOrigin ? sources : [])
    for (let i = 0; i < transforms.length; i++)
      if (i % 16 >= 12 && i % 16 < 15) transforms[i] -= nodes[0].origin[i % 4];
  return sources;
}

const concat = <Values extends Float32Array | Uint32Array>(arrays: Values[]): Values => {
  const all = new (arrays[0].constructor as new (length: number) => Values)(
    arrays.reduce((sum, { length }) => sum + length, 0),
  );
  arrays.reduce((at, values) => (all.set(values, at), at + values.length), 0);
  return all;
};

/** Joins shapes that have the same attributes. */
function join(shapes: Shape[]): Shape {
  if (shapes.length === 1) return shapes[0];
  let count = 0;
  const indices = shapes.map(({ attributes, indices: own }) => {
    const first = count;
    count += attributes.position.values.length / 3;
    return own.map((index) => index + first);
  });
  const joined = Object.entries(shapes[0].attributes).map(([name, { size }]) => [
    name,
    { size, values: concat(shapes.map(({ attributes }) => attributes[name].values)) },
  ]);
  return { attributes: Object.fromEntries(joined), indices: concat(indices) };
}

/** Attributes that only the CPU reads. */
const [IMAGE_UVS, LINEAR_COLORS] = ['@uvs', '@colors'];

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
    const triangles = sources.reduce(
      (sum, { geometry, transforms }) => sum + (geometry.indices!.length * transforms.length) / 48,
      0,
    );
    if (triangles > MOST_TRIANGLES)
      throw new RangeError(`plantForest: ${name} has ${triangles} triangles, and the limit is ${MOST_TRIANGLES}.`);
    const groups: { source: Source; layout: string; shapes: Shape[] }[] = [];
    for (const source of sources) {
      const { mesh, material, geometry, transforms } = source;
      const attributes = {
        ...this.#engine.readAttributes(mesh),
        ...(geometry.uvs && { [IMAGE_UVS]: { size: 2, values: geometry.uvs } }),
        ...(geometry.colors && { [LINEAR_COLORS]: { size: 3, values: geometry.colors } }),
      };
      const layout = Object.entries(attributes)
        .map(([key, { size }]) => key + size)
        .sort()
        .join();
      let group = groups.find((other) => other.source.material === material && other.layout === layout);
      if (!group) groups.push((group = { source, layout, shapes: [] }));
      for (let at = 0; at < transforms.length; at += 16)
        group.shapes.push(
          transformShape(
            { attributes, indices: Uint32Array.from(geometry.indices!) },
            transforms.subarray(at, at + 16),
          ),
        );
    }

    const reads = await Promise.all(
      groups.map(({ source }) => remember(this.#looks, source.material, (material) => this.#readLook(material))),
    );
    const parts = groups.map(({ source: { mesh, material }, shapes }, i) => {
      const {
        attributes: { [IMAGE_UVS]: uvs, [LINEAR_COLORS]: colors, ...attributes },
        indices,
      } = join(shapes);
      const geometry = { positions: attributes.position.values, indices, uvs: uvs?.values, colors: colors?.values };
      const own = {
        name: (mesh as { name?: string }).name || name,
        mesh,
        material,
        read: reads[i],
        look: reads[i].look,
        leafy: false,
      };
      return {
        ...own,
        geometry,
        normals: attributes.normal?.values,
        shape: { attributes, indices },
        transforms: unmoved(),
      };
    });
    const { size } = extentOf(parts);
    if (!(size > 0 && size < Infinity))
      throw new RangeError(`plantForest: ${name} has no size, or has NaN or infinite vertices.`);
    const roles = classifyParts(parts);
    return parts.map((part) => {
      const { role, thin } = roles.get(part.look)!;
      return { ...part, role, thin, leafy: role === 'leaf' || role === 'plant' || !!part.look.diffuseTransmission };
    });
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

/** Plants that stand in a scene more than once. Parts that stand in all the same places are one plant. */
export function findRepeated(materials: readonly SurveyedMaterial[]): Repeated[] {
  const plants = new Map<string, Repeated & { toPlant: Float32Array }>();
  for (const { role, look, material, placements } of materials) {
    if (role !== 'leaf' && role !== 'bark' && role !== 'plant') continue;
    const standing = placements.filter(
      ({ visible, decoration, animated, moves, fault }) => visible && !(decoration || animated || moves || fault),
    );
    for (const { geometry, transforms } of mergePlacements(look, standing)) {
      const copies = Array.from({ length: transforms.length / 16 }, (_, i) => transforms.subarray(16 * i, 16 * i + 16));
      copies.sort((a, b) => a[12] - b[12] || a[14] - b[14] || a[13] - b[13]);
      // The most upright copy's turn, scale and mirror go into the model.
      const uprightness = (m: Float32Array): number =>
        Math.max(...[0, 4, 8].map((at) => Math.abs(m[at + 1]) / Math.hypot(m[at], m[at + 1], m[at + 2])));
      const first = copies.length > 1 && copies.reduce((best, m) => (uprightness(m) > uprightness(best) ? m : best));
      if (!first || copies.some((m) => mirrors(m) !== mirrors(first))) continue;
      const plant = remember(plants, copies.join(), () => {
        const inverse = invertLinear(first);
        const matrices = concat(copies.map((m) => placeInstances(m, inverse, 1)));
        return { sources: [], meshes: [], matrices, toPlant: first.slice().fill(0, 12, 15) };
      });
      const meshes = standing.filter((placement) => placement.geometry === geometry).map(({ mesh }) => mesh);
      plant.sources.push({ mesh: meshes[0], material, geometry, transforms: plant.toPlant });
      plant.meshes = plant.meshes.concat(meshes);
    }
  }
  return [...plants.values()].filter(({ matrices }) => matrices.every(Number.isFinite));
}
