/** The worker that knows the meshes. */
import type { Geometry, Look } from '../core/part.ts';
import { readBaked, type Baked } from './baked.ts';
import type { GridJob, Handover } from './messages.ts';
import { qualityOf } from './tiers.ts';
import { Windows } from './windows.ts';
import { readWorld, type World } from './world.ts';

/** The cosine of 5°. Scattered light changes slowly with the sun. */
const NEAR_BAKED_SUN = 0.996;

export class GridServer {
  readonly known: Map<number, Geometry | Look> = new Map();
  #world!: World;
  #windows: Windows | undefined;
  #baked: Baked | undefined;

  async run({ tier, scene, sun, focus, baked: bytes }: GridJob, hand: (message: Handover) => void): Promise<void> {
    const { known } = this;
    const quality = qualityOf(tier);
    if (scene) {
      const used = new Set(scene.occluders.flatMap(({ geometry, look }) => [geometry, look]));
      for (const id of known.keys()) if (!used.has(id)) known.delete(id);
      const occluders = scene.occluders.map((part) => ({
        ...part,
        geometry: known.get(part.geometry) as Geometry,
        look: known.get(part.look) as Look,
      }));
      this.#world = readWorld({ ...scene, occluders });
      this.#windows = undefined;
      this.#baked = bytes && (await readBaked(bytes, this.#world));
      if (this.#baked) hand({ baked: this.#baked });
    }
    const bakedSun = this.#baked?.towardsSun ?? [0, 0, 0];
    if (this.#baked && (!sun || sun.reduce((dot, value, i) => dot + value * bakedSun[i], 0) > NEAR_BAKED_SUN)) return;
    this.#baked = undefined;
    if (!this.#windows) hand({ plan: (this.#windows = new Windows(this.#world, quality)).plan });
    for (const update of this.#windows.follow(focus)) hand(update);
  }
}
