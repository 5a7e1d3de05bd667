import type { MeshDescription, Model, Stage } from '../stage/index.ts';
import type { Forest } from './forest.ts';
import { fitOn, kindOf, modelBytes, ROOM } from './own-model.ts';

type Layer = 'ground' | 'tree' | 'undergrowth';

/** What stands on a stage: the generated forest, with any layer replaced by a visitor's model. */
export class Planting {
  readonly #stage: Stage;
  readonly #forest: Forest;
  readonly #removers = new Map<Layer, () => void>();
  /** The material that each generated mesh was made with. */
  readonly #original = new Map<{ material: unknown }, { name: string }>();
  #swaps: ReadonlyMap<string, object> = new Map();
  #ownScene = false;

  constructor(stage: Stage, forest: Forest) {
    this.#stage = stage;
    this.#forest = forest;
    this.#generate();
  }

  /** Whether a visitor's whole scene stands in for the terrain. */
  get ownScene(): boolean {
    return this.#ownScene;
  }

  /** Leaves the forest as it was if the files cannot be read. Returns what was done, in words. */
  async drop(files: File[]): Promise<string> {
    const model = await this.#load(files);
    const kind = kindOf(model.bounds);
    if (kind === 'scene') {
      this.#fill('tree', []);
      this.#fill('undergrowth', []);
      this.#replace('ground', model.remove);
      this.#ownScene = true;
      return 'Shown as a whole scene.';
    }
    if (this.#ownScene) this.#generate();
    const placements = fitOn(this.#forest.spots[kind], model.bounds, ROOM[kind]);
    model.plant(placements);
    this.#replace(kind, model.remove);
    return `Planted ${placements.length} times, as ${kind === 'tree' ? 'trees' : kind}.`;
  }

  /** Dresses the generated meshes in other materials, by the name of their own. */
  swapMaterials(swaps: ReadonlyMap<string, object>): void {
    this.#swaps = swaps;
    for (const [mesh, own] of this.#original) mesh.material = swaps.get(own.name) ?? own;
  }

  async #load(files: File[]): Promise<Model<unknown>> {
    const names = files.map(({ name }) => name).join(', ');
    const model = await this.#stage.addGltf(await modelBytes(files)).catch((cause: Error) => {
      throw new Error(`${names} could not be loaded: ${cause.message}`, { cause });
    });
    const problem = model.meshes.length ? model.problem : 'holds no mesh';
    if (!problem) return model;
    model.remove();
    throw new Error(`${names} ${problem}.`);
  }

  #generate(): void {
    this.#fill('ground', [this.#forest.ground]);
    this.#fill('tree', this.#forest.trees);
    this.#fill('undergrowth', this.#forest.undergrowth);
    this.#ownScene = false;
  }

  #fill(layer: Layer, descriptions: MeshDescription[]): void {
    const meshes = descriptions.map((description) => this.#stage.add(description));
    for (const mesh of meshes) this.#original.set(mesh, mesh.material as { name: string });
    this.swapMaterials(this.#swaps);
    this.#replace(layer, () => {
      for (const mesh of meshes) {
        this.#original.delete(mesh);
        this.#stage.remove(mesh as never);
      }
    });
  }

  #replace(layer: Layer, remove: () => void): void {
    this.#removers.get(layer)?.();
    this.#removers.set(layer, remove);
  }
}
