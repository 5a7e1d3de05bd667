/** From a stock forest to an old one, in seven steps. Every call of oldgrowth that the page makes is here. */
import type { BarkSpecies, Forest, Stand } from 'oldgrowth/babylon';
import { bark as photographedBark } from '../../forest/materials.ts';
import type { Stage } from '../../stage/index.ts';
import type { Planting } from './planting.ts';

export const STEPS = [
  'Stock materials',
  'Repaired bark',
  'The canopy hides the sky',
  'Leaves pass light on',
  'Old bark',
  'Moss',
  'Soft shadows',
  'Hanging moss',
] as const;
const [REPAIR, SKY, LEAVES, BARK, MOSS, SHADOWS, HANGING] = [1, 2, 3, 4, 5, 6, 7];

interface Handle {
  settled(): Promise<void>;
  dispose(): void;
}

export class Steps {
  stand!: Stand;
  readonly #stage: Stage;
  readonly #planting: Planting;
  readonly #status: (message: string) => void;
  /** In the order in which each depends on those before. */
  readonly #running = new Map<string, { variant: unknown; handle: Handle }>();
  readonly #barks = new Map<BarkSpecies, object>();
  #stockBark: object | undefined;

  constructor(stage: Stage, planting: Planting, status: (message: string) => void) {
    this.#stage = stage;
    this.#planting = planting;
    this.#status = status;
  }

  get forest(): Forest | undefined {
    return this.#running.get('lightForest')?.handle as Forest | undefined;
  }

  get castsOwnShadows(): boolean {
    return this.#running.has('softSun');
  }

  /** Switches on every step up to this one, and the rest off. */
  async goTo(step: number): Promise<void> {
    await this.#dress(step);
    const progress = (doing: string) => (share: number) => this.#status(`${doing}… ${Math.round(100 * share)}%`);
    const planting = { ...this.#planting.options, quality: 'auto', onProgress: progress('Planting') };
    this.stand = (await this.#run('plantForest', step >= BARK ? 'old' : 'stock', planting)) as Stand;
    const { sawn } = this.#planting;
    const unsawn = (mesh: object) => (sawn.includes(mesh) ? false : undefined);
    await this.#run('growMoss', step >= MOSS, { age: 0.5, climate: 0.85, color: [0.115, 0.155, 0.024], on: unsawn });
    await this.#run('growMoss', step >= MOSS, { age: 0.18, climate: 0.4, on: sawn }, 'young moss');
    await this.#run('softSun', step >= SHADOWS);
    await this.#run('hangMoss', step >= HANGING, { age: 1, climate: 1, range: 40, on: unsawn });
    let report: ((share: number) => void) | undefined = progress('Lighting');
    // Later solves, as the eye walks on, need no message.
    const lighting = {
      onProgress: (share: number) => report?.(share),
      leaves: step >= LEAVES ? undefined : () => false,
    };
    await this.#run('lightForest', step >= SKY && (step >= LEAVES ? 'leaves' : 'sky'), lighting);
    report = undefined;
    await this.settled();
    this.#status('');
  }

  async settled(): Promise<void> {
    await this.stand.settled();
    for (const { handle } of this.#running.values()) await handle.settled();
  }

  /** Starts, restarts or stops one capability, so that it runs as `variant`. */
  async #run(name: string, variant: unknown, options: object = {}, key = name): Promise<Handle | undefined> {
    if (this.#running.get(key)?.variant !== variant) {
      this.#running.get(key)?.handle.dispose();
      this.#running.delete(key);
      const start = () => this.#stage.call<Handle>(name, { camera: this.#stage.camera, ...options });
      if (variant) this.#running.set(key, { variant, handle: await start() });
    }
    return this.#running.get(key)?.handle;
  }

  async #dress(step: number): Promise<void> {
    const { barkMaterial } = await this.#stage.oldgrowth;
    for (const { mesh, species } of this.#planting.barked) {
      if (step >= BARK && !this.#barks.has(species)) {
        this.#status(`Growing ${species.replaceAll('-', ' ')} bark…`);
        this.#barks.set(species, await barkMaterial(species));
      }
      mesh.material = step >= BARK ? this.#barks.get(species) : await this.#stock(step >= REPAIR);
    }
  }

  /** Before its repair, bark is as many downloaded trees are: half metal, and glossy. */
  async #stock(repaired: boolean): Promise<object> {
    this.#stockBark ??= this.#stage.material(await photographedBark('bark', 'willow', [1, 0.86, 0.68]));
    const metal = this.#stage.family === 'babylon' ? 'metallic' : 'metalness';
    return Object.assign(this.#stockBark, { [metal]: repaired ? 0 : 0.5, roughness: repaired ? 0.85 : 0.35 });
  }
}
