import type { Look } from '../../core/part.ts';
import { noteWorkerUrl } from '../../core/worker-url.ts';
import { attachEffect } from '../../patch/attach.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { foliageEffect } from '../../scene/effects/foliage.ts';
import type { SceneHost } from '../../scene/host.ts';
import { LookReader } from '../../scene/looks.ts';
import { wetEffect } from '../../scene/effects/wet.ts';
import type { Ktx2Reader } from '../../textures/load.ts';
import { automaticTier } from '../../textures/tier.ts';
import { barkEffect } from './effect.ts';
import { readBarkOptions, type BarkOptions } from './options.ts';
import { loadBarkBase, loadBarkSet } from './sets.ts';

/** A species' name, a packed set's URL, or options together with those that an engine adds. */
export type BarkRequest<EngineOptions> = string | URL | (BarkOptions & EngineOptions);

/** The engine's own options, of which a name or a URL has none. */
export function engineOptionsOf<EngineOptions>(
  request: BarkRequest<EngineOptions> | undefined,
): Partial<EngineOptions> {
  return typeof request === 'object' && !(request instanceof URL) ? request : {};
}

/** How an engine makes the material. Neither `create` nor `copy` is called if anything fails to load. */
export interface BarkMaker<Made> {
  /** A white, rough dielectric. */
  create(name: string): Made;
  copy(material: Made): Made;
  /** Reads the textures of `over`. */
  host(): SceneHost;
}

async function readPlant(patcher: Patcher<object>, material: object, host: SceneHost): Promise<Look> {
  const refusal = patcher.refusal(material);
  if (refusal) throw new TypeError(`barkMaterial: over cannot be shaded, since ${refusal}.`);
  const { look, waitingFor } = await new LookReader(host).readWhenLoaded(material, () => true);
  if (waitingFor.length) throw new Error(`barkMaterial: the textures of over, "${look.name}", have not loaded.`);
  return look;
}

export async function createBark<Material extends object, Made extends Material>(
  patcher: Patcher<Material>,
  request: BarkRequest<object> | undefined,
  ktx2: Ktx2Reader,
  { create, copy, host }: BarkMaker<Made>,
): Promise<Made> {
  const options = readBarkOptions(request);
  noteWorkerUrl(options);
  const tier = options.quality ?? automaticTier();
  const [set, base] = await Promise.all([loadBarkSet(options, tier, ktx2), loadBarkBase(options, tier, ktx2)]).catch(
    (cause: Error) => Promise.reject(new Error(`barkMaterial: ${cause.message}`, { cause })),
  );
  const plant = options.over && (await readPlant(patcher, options.over, host()));
  const material = plant ? copy(options.over as Made) : create(`${options.species ?? 'scanned'} bark`);
  const effects = [barkEffect(set, tier, { ...options, base, withFoliage: !!plant }), wetEffect];
  if (plant) effects.push(foliageEffect(plant));
  attachEffect(patcher, material, ...effects.map((effect) => ({ ...effect, inherent: true })));
  return material;
}
